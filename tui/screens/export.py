"""Asks what should go where, and writes it."""

from functools import partial
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import Static

from picsift.engine.session import Session
from picsift.errors import TargetExists
from picsift.tui.screens.prompt import Prompt
from picsift.wording import plural

ENDINGS = (
    "End it in .txt, .csv, .jsonl or .parquet for a list, .html for a gallery, .png for a contact "
    "sheet, or / for a folder."
)


class ExportDialog(Prompt):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "switch", "Marked, or above the cut-off", priority=True),
        Binding("ctrl+t", "link", "Copies, or links"),
        # A key of its own, so that an Enter pressed twice cannot cost a file.
        Binding("ctrl+r", "replace", "Replace"),
    ]

    def __init__(
        self, session: Session, folder: Path, marked: int, above: int, *, relevant: bool
    ) -> None:
        name = f"{session.name or 'picsift'}.txt".replace("/", "-")
        suggestion = f"~/{name}" if Path.cwd().is_relative_to(folder) else name
        super().__init__("Export", ENDINGS, suggestion, self._export)
        self._session = session
        self._counts = marked, above
        self._relevant, self._link = relevant, False

    def preamble(self) -> ComposeResult:
        yield Static(self._choices(), id="choices", classes="note")

    def action_switch(self) -> None:
        self._relevant = not self._relevant
        self.query_one("#choices", Static).update(self._choices())

    def action_link(self) -> None:
        self._link = not self._link
        self.query_one("#choices", Static).update(self._choices())

    def action_replace(self) -> None:
        self.submit(partial(self._export, force=True))

    def _choices(self) -> str:
        def either(first: str, second: str, is_second: bool) -> str:
            pair = ((first, not is_second), (second, is_second))
            return "   ".join(f"[b]● {text}[/]" if on else f"[dim]○ {text}[/]" for text, on in pair)

        marked, above = self._counts
        what = either(f"{marked:,} marked yes", f"{above:,} above the cut-off", self._relevant)
        how = either("copies in a folder", "links", self._link)
        return f"[$accent]Tab[/]     {what}\n[$accent]Ctrl-T[/]  {how}"

    def _export(self, target: str, force: bool = False) -> str:
        options = {"relevant": self._relevant, "link": self._link, "force": force}
        try:
            place, files = self._session.export(target, progress=self.report, **options)
        except TargetExists as error:
            advice = "Change the name, or press Ctrl-R to replace it."
            raise TargetExists(f"{target} already exists. {advice}") from error
        return f"Exported {plural(files, 'file')} to {place}"
