"""Offers earlier searches to resume."""

from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static

from picsift.store.sessions import SessionInfo
from picsift.wording import plural, printable

NEW = ""


class SessionsDialog(ModalScreen[str]):
    """Answers with the name to resume, with `NEW`, or with None if it was closed."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", f"dismiss('{NEW}')", "New search"),
        Binding("escape", "dismiss", "Close"),
        Binding("j", "move(1)", "Down"),
        Binding("k", "move(-1)", "Up"),
        Binding("q", "app.quit", "Quit"),
    ]

    def __init__(self, sessions: Sequence[SessionInfo]) -> None:
        super().__init__()
        self._sessions = sessions

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Searches in this folder"
            yield OptionList(*map(_describe, self._sessions), "Start a new search")
            yield Static("Enter resumes. n starts a new search. Esc closes.", classes="hint")

    def action_move(self, step: int) -> None:
        options = self.query_one(OptionList)
        options.highlighted = (options.highlighted or 0) + step

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss([*(info.name for info in self._sessions), NEW][event.option_index])


def _describe(info: SessionInfo) -> Content:
    counts = f"{info.yes:,} found, {plural(info.pages, 'page')}"
    return Content(f"{printable(info.name):<24} {counts:<22} {info.updated:%Y-%m-%d %H:%M}")
