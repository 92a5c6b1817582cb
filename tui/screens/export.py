"""Asks where the list of pictures should go, and writes it."""

from asyncio import to_thread
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from picsift.engine.session import Session
from picsift.errors import PicsiftError, TargetExists
from picsift.wording import plural, printable

KEYS = "Enter saves. Esc cancels."


class ExportDialog(ModalScreen[str]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "dismiss", "Cancel")]

    def __init__(self, session: Session, folder: Path, count: int) -> None:
        super().__init__()
        self._session = session
        self._count = count
        self._may_replace: str | None = None
        name = f"{session.name or 'picsift'}.txt".replace("/", "-")
        self._suggestion = f"~/{name}" if Path.cwd().is_relative_to(folder) else name

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = "Export"
            yield Static(f"Save the list of {plural(self._count, 'file')} marked yes as:")
            yield Input(self._suggestion)
            yield Static(KEYS, id="answer", markup=False)

    async def on_input_submitted(self, event: Input.Submitted) -> None:
        target, answer = event.value.strip(), self.query_one("#answer", Static)
        try:
            place = await to_thread(self._session.export, target, force=target == self._may_replace)
        except PicsiftError as error:
            exists = isinstance(error, TargetExists)
            self._may_replace = target if exists else None
            question = (
                f"{target} already exists. Press Enter again to replace it, or change the name."
            )
            answer.update(printable(question if exists else error))
            answer.set_classes("problem")
        else:
            self.dismiss(f"Wrote {plural(self._count, 'path')} to {place}")
