"""Each feature's importance as a bar, whose shaded end is the range that it may lie in."""

from collections.abc import Sequence

from rich.cells import set_cell_size
from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from picsift.engine.comparing import Importance

ROWS, LEAST_WIDTH = 5, 39
NAME_WIDTH, FIGURES_WIDTH = 13, 14


class Chart(Widget):
    features: reactive[Sequence[Importance]] = reactive(())

    def render(self) -> Content:
        columns = max(min(self.size.width // LEAST_WIDTH, -(-len(self.features) // ROWS)), 1)
        shown, width = self.features[: columns * ROWS], self.size.width // columns
        longest = max((feature.high for feature in shown), default=1)
        bars = [_bar(feature, width, longest) for feature in shown]
        return Content("\n").join(Content("").join(bars[row::ROWS]) for row in range(ROWS))


def _bar(feature: Importance, width: int, longest: float) -> Content:
    room = max(width - NAME_WIDTH - FIGURES_WIDTH, 0)
    ends = feature.low, feature.importance, feature.high
    low, best, high = (round(room * end / longest) for end in ends)
    figures = f"{feature.importance:4.0%} {100 * feature.low:.0f}-{100 * feature.high:.0f}"
    return Content.assemble(
        f"{set_cell_size(feature.feature, NAME_WIDTH - 1)} ",
        (("█" * low + "▓" * (best - low) + "░" * (high - best)).ljust(room), "$accent"),
        figures[:4],
        (figures[4:].ljust(FIGURES_WIDTH - 4), "$text-muted"),
    )
