import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from textual.geometry import Size
from textual.strip import Strip

from picsift.tui.terminal.facts import Cell
from picsift.tui.viewport import Viewport
from picsift.tui.widgets.frame import Frame
from picsift.tui.widgets.layout import arrange
from picsift.wording import printable

areas = st.builds(Size, st.integers(80, 400), st.integers(21, 120))
cells = st.builds(Cell, st.integers(6, 20), st.integers(12, 40))
pictures = st.builds(Size, st.integers(1, 20_000), st.integers(1, 20_000))
RATINGS = [None, 1, 2, 3, 4, 5]


@given(areas, cells, st.sampled_from([26, 38]), st.integers(-4, 20))
def test_tiles_lie_inside_the_area_and_never_overlap(area, cell, tile_width, bigger):
    layout = arrange(area, cell, tile_width, bigger)
    tiles = [layout.region(place) for place in range(layout.capacity)]
    assert all(area.region.contains_region(tile) for tile in tiles)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(tiles, 2))
    assert (
        tiles[-1]
        .shrink((0, 1, 1, 1))
        .contains_region(layout.picture_region(len(tiles) - 1, layout.room))
    )


@given(st.text(max_size=60), st.sampled_from(RATINGS), st.integers(10, 60), st.booleans())
def test_a_caption_is_exactly_as_wide_as_its_tile(name, rating, width, is_focused):
    assert Strip(Frame(printable(name), rating, is_focused).caption(width)).cell_length == width


def test_focus_and_ratings_differ_without_colour():
    states = itertools.product(RATINGS, [False, True])
    assert len({Strip(Frame("a", *state).caption(20)).text for state in states}) == 12


def test_a_long_name_keeps_both_ends():
    caption = Strip(Frame("experiment_2024_frame_0042.tif", None, False).caption(20)).text
    assert caption.strip() == "experime…_0042.tif"


@given(
    pictures,
    st.lists(st.tuples(st.integers(-1, 2), st.floats(-2, 2), st.floats(-2, 2)), max_size=9),
)
def test_the_large_view_never_leaves_the_picture(picture, moves):
    viewport, room = Viewport(), Size(1200, 700)
    assert viewport.box(picture, room) == pytest.approx((0, 0, 1, 1))
    for steps, right, down in moves:
        viewport = viewport.zoomed(steps, picture).panned(right, down, picture, room)
        left, top, right, bottom = viewport.box(picture, room)
        assert 0 <= left < right <= 1 + 1e-9
        assert 0 <= top < bottom <= 1 + 1e-9
