"""A dialog that asks for one line, and stays open until that is accepted."""

from asyncio import to_thread
from collections.abc import Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Input, Static

from picsift.errors import PicsiftError
from picsift.tui.screens.closing import Dialog
from picsift.wording import printable


class Prompt(Dialog[str]):
    """Answers with what `accept` returned, or with None if it was cancelled."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(
        self, title: str, question: str, suggestion: str, accept: Callable[[str], str]
    ) -> None:
        super().__init__()
        self._texts = title, printable(question), suggestion
        self._accept = accept

    def compose(self) -> ComposeResult:
        title, question, suggestion = self._texts
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = title
            yield Static(question, markup=False)
            yield Input(suggestion)
            yield Static("Enter accepts. Esc cancels.", id="answer", classes="hint", markup=False)

    async def on_input_submitted(self) -> None:
        await self.submit(self._accept)

    async def submit(self, accept: Callable[[str], str]) -> None:
        if not self.is_active:
            return  # a second Enter, typed while the first was at work
        try:
            self.dismiss(await to_thread(accept, self.query_one(Input).value.strip()))
        except PicsiftError as error:
            answer = self.query_one("#answer", Static)
            answer.update(printable(error))
            answer.set_classes("problem")
