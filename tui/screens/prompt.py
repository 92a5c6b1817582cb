"""A dialog that asks for one line, and stays open until that is accepted."""

import time
from asyncio import to_thread
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.message import Message
from textual.suggester import SuggestFromList
from textual.widgets import Input, Static

from picsift.engine.progress import Progress
from picsift.errors import InputError, PicsiftError
from picsift.tui.screens.closing import Dialog
from picsift.wording import printable

UPDATE_SECONDS = 0.25


class Prompt(Dialog[str]):
    """Answers with what `accept` returned, or with None if it was cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    suggestions: Sequence[str] = ()
    """What is typed is completed from these by the right arrow."""

    @dataclass
    class Progressed(Message):
        text: str

    def __init__(
        self, title: str, question: str, suggestion: str, accept: Callable[[str], str]
    ) -> None:
        super().__init__()
        self._texts = title, printable(question), suggestion
        self._accept = accept
        self._is_busy = False
        self.is_cancelled = False
        self._last_update = 0.0

    def compose(self) -> ComposeResult:
        title, question, suggestion = self._texts
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = title
            yield from self.preamble()
            yield Static(question, markup=False)
            yield Input(
                suggestion, suggester=SuggestFromList(self.suggestions, case_sensitive=False)
            )
            yield Static("Enter accepts. Esc cancels.", id="answer", classes="hint", markup=False)

    def preamble(self) -> ComposeResult:
        yield from ()

    def on_input_submitted(self) -> None:
        self.submit(self._accept)

    def submit(self, accept: Callable[[str], str]) -> None:
        if self.is_active and not self._is_busy:  # not a second Enter, typed during the first
            self._is_busy = True
            self._try(accept, self.query_one(Input).value.strip())

    @work
    async def _try(self, accept: Callable[[str], str], text: str) -> None:
        try:
            self.dismiss(await to_thread(accept, text))
        except PicsiftError as error:
            self._tell(printable(error), "problem")
        self._is_busy = False

    def report(self, progress: Progress) -> None:
        """For `accept` to call, from its thread."""
        if self.is_cancelled:
            raise InputError("It was cancelled.")
        if time.monotonic() - self._last_update > UPDATE_SECONDS:
            self._last_update = time.monotonic()
            self.post_message(self.Progressed(f"{progress.figures()}. Esc stops it."))

    def on_prompt_progressed(self, message: Progressed) -> None:
        if self._is_busy:
            self._tell(message.text, "hint")

    def on_unmount(self) -> None:
        self.is_cancelled = True

    def _tell(self, text: str, tone: str) -> None:
        answer = self.query_one("#answer", Static)
        answer.update(text)
        answer.set_classes(tone)
