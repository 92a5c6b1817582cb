"""How a sort stands: its counts, its error against coverage, and a class to review."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.widgets import OptionList, Static

from picsift.engine.sorting.outcome import Sorting
from picsift.tui.screens.closing import Dialog

BARS = " ▁▂▃▄▅▆▇█"
ROWS = 3


class Overview(Dialog[int]):
    """Answers with the number of a class, or one more for the unsure pictures."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,r", "dismiss", "Close")]

    def __init__(self, sorting: Sorting, statement: str) -> None:
        super().__init__()
        self._sorting, self._statement = sorting, statement

    def compose(self) -> ComposeResult:
        rows = [
            f"{row['given']:>6,}{row['accepted']:>10,}{row['unsure']:>8,}  {name}"
            for name, row in self._sorting.counts().items()
        ]
        rows.append(f"{self._sorting.totals()['unsure']:>24,}  (all that are unsure)")
        with Vertical(classes="dialog", id="overview") as dialog:
            dialog.border_title, dialog.border_subtitle = "Classes", "Enter reviews · Esc closes"
            yield Static(_plot(self._sorting.curve()), classes="news")
            yield Static(self._statement, classes="note", markup=False)
            yield Static("  given  accepted  unsure", classes="hint")
            yield OptionList(*map(Content, rows))

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        self.dismiss(event.option_index)


def _plot(curve: list[tuple[float, float]]) -> str:
    top = max((error for _, error in curve), default=0) or 1
    heights = [round(error / top * 8 * ROWS) for _, error in curve]
    lines = [
        ("", [f" {BARS[min(max(height - 8 * row, 0), 8)] * 4}" for height in heights])
        for row in reversed(range(ROWS))
    ]
    lines.append(("estimated error", [f"{error:5.0%}" for _, error in curve]))
    lines.append(("of the surest", [f"{share:5.0%}" for share, _ in curve]))
    return "\n".join(f"{title:<16}{''.join(cells)}" for title, cells in lines)
