"""Asking for words, and, once, for leave to index the folder for them."""

from asyncio import to_thread
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.events import Key
from textual.widgets import Static

from picsift.engine.features.models import WORD_MODEL
from picsift.engine.query import parse
from picsift.engine.session import Session
from picsift.tui.screens.closing import Dialog
from picsift.tui.screens.prompt import Prompt
from picsift.tui.workbench import Workbench

DOWNLOAD = f"It needs a model of {WORD_MODEL.megabytes} MB, downloaded once from huggingface.co."
NO_DOWNLOAD = "Its model is on this machine already, so nothing is downloaded."
WORK = (
    "Each picture is then described again, which takes about three times as long as indexing did. "
    "You can go on working meanwhile."
)


class WordsOffer(Dialog[bool]):
    # Any other letter closes it too, so that words typed blindly seldom start a download.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "dismiss(True)", "Yes"),
        Binding("n,escape", "dismiss(False)", "No"),
    ]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Search by words"
            yield Static("Add search by words to this folder?", classes="note")
            yield Static(f"{DOWNLOAD} {WORK}", id="cost", classes="note")
            yield Static("y adds it · n or Esc does not", classes="hint")

    @work
    async def on_mount(self) -> None:
        if await to_thread(WORD_MODEL.is_here):
            self.query_one("#cost", Static).update(f"{NO_DOWNLOAD} {WORK}")

    def on_key(self, key: Key) -> None:
        if key.is_printable and key.key not in ("y", "n"):
            self.dismiss(False)


class WordsPrompt(Prompt):
    """Answers with the words, or with "" to drop those that the search has."""

    def __init__(self, bench: Workbench, session: Session) -> None:
        question = "What do the pictures show? For example: a beach, not people"
        if session.text:
            question += ". An empty line drops the words."
        current = bench.waiting_words or session.text or ""
        super().__init__("Search by words", question, current, self._check)
        self._bench = bench
        self._session = session

    def _check(self, text: str) -> str:
        if text or not self._session.text:
            check = self._bench.collection.words.check if self._bench.has_words else parse
            check(text)
        return text
