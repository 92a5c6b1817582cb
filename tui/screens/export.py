"""Asks where the list of pictures should go, and writes it."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.session import Session
from picsift.errors import TargetExists
from picsift.tui.screens.prompt import Prompt
from picsift.wording import plural


class ExportDialog(Prompt):
    # A key of its own, so that an Enter pressed twice cannot cost a file.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+r", "replace", "Replace")]

    def __init__(self, session: Session, folder: Path, count: int) -> None:
        name = f"{session.name or 'picsift'}.txt".replace("/", "-")
        suggestion = f"~/{name}" if Path.cwd().is_relative_to(folder) else name
        question = f"Save the list of {plural(count, 'file')} marked yes as:"
        super().__init__("Export", question, suggestion, self._export)
        self._session = session
        self._count = count

    async def action_replace(self) -> None:
        await self.submit(partial(self._export, force=True))

    def _export(self, target: str, force: bool = False) -> str:
        try:
            place = self._session.export(target, force=force)
        except TargetExists as error:
            advice = "Change the name, or press Ctrl-R to replace it."
            raise TargetExists(f"{target} already exists. {advice}") from error
        return f"Wrote {plural(self._count, 'path')} to {place}"
