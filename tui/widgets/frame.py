"""The frame around a tile, which shows its focus, rating and name.

Each state has its own signs as well as its own colour. The colours are among the fixed 256.
"""

from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

PLAIN = Style.parse("#9e9e9e")
FOCUS = Style.parse("bold #000000 on #ffd75f")
YES = Style.parse("bold #000000 on #5fd787")
NO = Style.parse("bold #ffffff on #af0000")
NEUTRAL = Style.parse("bold #ffffff on #585858")
ABOVE = Style.parse("#ffffff on #005f5f")
CUTOFF = Style.parse("bold #000000 on #ff87ff")

BADGES = {
    1: ("✗ NO", NO),
    2: ("✗ ★★", NO),
    3: ("★★★", NEUTRAL),
    4: ("✓ ★★★★", YES),
    5: ("✓ YES", YES),
}


@dataclass(frozen=True)
class Frame:
    label: str
    rating: int | None
    is_focused: bool
    past_cutoff: int | None = None
    """In results: 0 for the first tile below the cut-off, and negative above it."""
    verdict: str = ""
    """Words for the badge, in place of those of the rating."""

    def top(self, width: int) -> list[Segment]:
        left, line, right, _, style = self._lines()
        return [Segment(left + line * (width - 2) + right, style)]

    def side(self, *, is_left: bool) -> Segment:
        if is_left and self.past_cutoff == 0:
            return Segment("┋", CUTOFF)
        *_, line, style = self._lines()
        return Segment(line, style)

    def caption(self, width: int) -> list[Segment]:
        badge, rated = BADGES[self.rating] if self.rating else ("", self._unrated())
        badge = self.verdict or badge
        badge, marked = ("◂ CUT-OFF", CUTOFF) if self.past_cutoff == 0 else (badge, rated)
        end = "▲" if self.is_focused else " "
        badge = set_cell_size(f" {badge} ", min(cell_len(badge) + 2, width - 2)) if badge else ""
        room = max(width - 2 - cell_len(badge), 0)
        name = self.label if cell_len(self.label) <= room else _shortened(self.label, room)
        name = set_cell_size(" " * ((room - cell_len(name)) // 2) + name, room)
        bar = FOCUS if self.is_focused else rated + Style(bold=False)
        return [Segment(end, bar), Segment(badge, marked), Segment(name + end, bar)]

    def _unrated(self) -> Style:
        return ABOVE if self.past_cutoff is not None and self.past_cutoff < 0 else PLAIN

    def _lines(self) -> tuple[str, str, str, str, Style | None]:
        if self.is_focused:
            return "┏", "━", "┓", "┃", Style(color=FOCUS.bgcolor)
        if self.rating and BADGES[self.rating][1] is YES:
            return "┌", "─", "┐", "│", Style(color=YES.bgcolor)
        return " ", " ", " ", " ", None


def _shortened(label: str, room: int) -> str:
    """Cut in the middle: names from one camera differ at their ends."""
    tail = label[len(label) - room // 2 :]
    while cell_len(tail) > room // 2:
        tail = tail[1:]
    return set_cell_size(label, max(room - cell_len(tail) - 1, 0)) + "…" + tail
