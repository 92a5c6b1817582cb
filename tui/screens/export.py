"""Asks where the list of pictures should go, and writes it."""

from pathlib import Path

from picsift.engine.session import Session
from picsift.errors import TargetExists
from picsift.tui.screens.prompt import Prompt
from picsift.wording import plural


class ExportDialog(Prompt):
    def __init__(self, session: Session, folder: Path, count: int) -> None:
        name = f"{session.name or 'picsift'}.txt".replace("/", "-")
        suggestion = f"~/{name}" if Path.cwd().is_relative_to(folder) else name
        question = f"Save the list of {plural(count, 'file')} marked yes as:"
        super().__init__("Export", question, suggestion, self._export)
        self._session = session
        self._count = count
        self._may_replace: str | None = None

    def _export(self, target: str) -> str:
        force, self._may_replace = target == self._may_replace, None
        try:
            place = self._session.export(target, force=force)
        except TargetExists as error:
            self._may_replace = target
            advice = "Press Enter again to replace it, or change the name."
            raise TargetExists(f"{target} already exists. {advice}") from error
        return f"Wrote {plural(self._count, 'path')} to {place}"
