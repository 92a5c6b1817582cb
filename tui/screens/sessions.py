"""The searches in this folder, to resume, rename or delete."""

from asyncio import to_thread
from collections.abc import Sequence
from typing import ClassVar

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from picsift.engine.collection import Collection
from picsift.engine.session import Session
from picsift.errors import InputError
from picsift.store.sessions import SessionInfo
from picsift.tui.screens.closing import Dialog
from picsift.tui.screens.prompt import Prompt
from picsift.wording import plural, printable

NEW = ""
KEYS = "Enter resumes · n new search · r rename · d delete · Esc closes"


class SessionsDialog(Dialog[str]):
    """Answers with the name to resume, with `NEW`, or with None if it was closed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", f"dismiss('{NEW}')", "New search"),
        Binding("r", "rename", "Rename"),
        Binding("d,delete", "delete", "Delete"),
        Binding("escape,s", "dismiss", "Close"),
        Binding("j", "move(1)", "Down"),
        Binding("k", "move(-1)", "Up"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(
        self, collection: Collection, sessions: Sequence[SessionInfo], current: Session | None
    ) -> None:
        super().__init__()
        self._collection = collection
        self._sessions = sessions
        self._current = current
        self._options = OptionList(*self._rows())

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Searches in this folder"
            yield self._options
            yield Static(KEYS, classes="hint")

    def _rows(self) -> list[Content]:
        rows = []
        for info in self._sessions:
            name = f"{info.name}{' (open)' if self._is_open(info.name) else ''}"
            words = f"  {printable(info.words)}" if info.words else ""
            counts = f"{info.yes:,} found, {plural(info.pages, 'page')}"
            rows.append(
                Content(f"{printable(name):<20} {counts:<20} {info.updated:%Y-%m-%d %H:%M}{words}")
            )
        return [*rows, Content("Start a new search")]

    def _is_open(self, name: str) -> bool:
        return self._current is not None and self._current.name == name

    def _chosen(self) -> str:
        return [*(info.name for info in self._sessions), NEW][self._options.highlighted or 0]

    def action_move(self, step: int) -> None:
        self._options.highlighted = (self._options.highlighted or 0) + step

    def on_option_list_option_selected(self) -> None:
        self.dismiss(None if self._is_open(self._chosen()) else self._chosen())

    def action_rename(self) -> None:
        def rename(new_name: str) -> str:
            if self._current and self._is_open(name):
                self._current.rename(new_name)
            else:
                self._collection.library.sessions.rename(name, new_name)
            return new_name

        if name := self._chosen():
            self._ask(Prompt("Rename", f"A new name for '{name}':", name, rename))

    def action_delete(self) -> None:
        def delete(answer: str) -> str:
            if self._is_open(name):
                raise InputError("This search is open. Switch to another one first.")
            if answer.lower() not in ("y", "yes"):
                raise InputError("Type yes to delete it, or press Esc to keep it.")
            self._collection.library.sessions.delete(name)
            return name

        if name := self._chosen():
            self._ask(Prompt("Delete", f"Type yes to delete '{name}' and its marks:", "", delete))

    @work
    async def _ask(self, prompt: Prompt) -> None:
        answer = await self.app.push_screen_wait(prompt) if self.is_active else None
        if answer:
            place = self._options.highlighted
            self._sessions = await to_thread(self._collection.sessions)
            self._options.set_options(self._rows()).highlighted = place
