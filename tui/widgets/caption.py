"""The rows above and below a tile's picture, which show its focus, rating and name.

Each state has its own signs as well as its own colour.
"""

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

FOCUS = Style.parse("bold #000000 on #ffd75f")
FOCUS_LINE = Style.parse("bold #ffd75f")
PLAIN = Style.parse("#9e9e9e")
YES = Style.parse("bold #000000 on #5fd787")
NO = Style.parse("bold #ffffff on #af0000")
NEUTRAL = Style.parse("bold #ffffff on #585858")

BADGES = {
    1: ("✗ NO", NO),
    2: ("✗ ★★", NO),
    3: ("★★★", NEUTRAL),
    4: ("✓ ★★★★", YES),
    5: ("✓ YES", YES),
}


def frame_top(width: int, is_focused: bool) -> Strip:
    if not is_focused or width < 2:
        return Strip.blank(width)
    return Strip([Segment(f"┏{'━' * (width - 2)}┓", FOCUS_LINE)], width)


def caption(label: str, rating: int | None, width: int, is_focused: bool) -> Strip:
    badge, rated = BADGES[rating] if rating else ("", PLAIN)
    badge = f" {badge} " if badge else ""
    left, right = ("▲", "▲") if is_focused else (" ", " ")
    room = max(width - 2 - cell_len(badge), 0)
    if cell_len(label) > room:
        label = set_cell_size(label, max(room - 1, 0)) + "…"
    name = set_cell_size(" " * ((room - cell_len(label)) // 2) + label, room)
    ends, middle = (FOCUS, FOCUS) if is_focused else (None, rated + Style(bold=False))
    segments = (
        Segment(left, ends),
        Segment(badge, rated),
        Segment(name, middle),
        Segment(right, ends),
    )
    return Strip(segments).adjust_cell_length(width)
