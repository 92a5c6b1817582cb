import pyte
from hypothesis import given
from hypothesis import strategies as st
from rich.color import ColorSystem
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip

from picsift.tui.graphics.base import Drawing
from picsift.tui.terminal.painter import Painter

WIDTH, HEIGHT = 12, 3

segments = st.builds(
    Segment,
    st.text("ab é画━", min_size=1, max_size=4),
    st.sampled_from([None, Style.parse("bold #ff0000"), Style.parse("#00ff00 on #0000ff")]),
    st.none(),
)
strips = st.lists(segments, max_size=6).map(lambda row: Strip(row).adjust_cell_length(WIDTH))
frames = st.lists(strips, min_size=HEIGHT, max_size=HEIGHT)


def shown(*sequences):
    screen = pyte.Screen(WIDTH + 1, HEIGHT)
    pyte.Stream(screen).feed("".join(sequences))
    return [[screen.buffer[y][x] for x in range(WIDTH)] for y in range(HEIGHT)]


def frame(*rows):
    return [Strip([Segment(row)]) for row in rows]


@given(st.lists(frames, min_size=1, max_size=4))
def test_painting_only_the_changes_gives_the_last_frame(history):
    painter = Painter(ColorSystem.TRUECOLOR)
    whole = (
        f"\x1b[{y + 1};1H"
        + "".join(style.render(text) if style else text for text, style, _ in strip)
        for y, strip in enumerate(history[-1])
    )
    assert shown(*map(painter.paint, history)) == shown(*whole)
    assert painter.paint(history[-1]) == ""


def test_a_picture_is_sent_when_whole_and_disturbed_and_freed_when_dropped():
    painter = Painter(ColorSystem.TRUECOLOR)
    drawing = Drawing(Size(2, 2), ["<top>", "<bottom>"], "<setup>", "<teardown>")
    cell = drawing.token
    whole, covered = frame(f".{cell * 2}", f".{cell * 2}"), frame(f".{cell * 2}", f".{cell}X")

    assert "<" not in painter.paint(covered)
    assert "<setup>\x1b[1;2H<top>\x1b[2;2H<bottom>" in painter.paint(whole)
    assert "<" not in painter.paint(frame(f"!{cell * 2}", f".{cell * 2}"))
    assert "<" not in painter.paint(covered)
    again = painter.paint(whole)
    assert "<top>" in again
    assert "<setup>" not in again
    del drawing
    assert "<teardown>" in painter.paint(frame("...", "..."))
