import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from rich.cells import cell_len
from textual.geometry import Size

from picsift.tui.graphics.base import USUAL_CELL
from picsift.tui.graphics.blocks import Blocks
from picsift.tui.widgets.caption import caption
from picsift.tui.widgets.layout import holding, preferred
from picsift.wording import printable

sizes = st.builds(Size, st.integers(80, 400), st.integers(21, 120))


@given(sizes, st.integers(12, 60), st.integers(1, 60))
def test_tiles_lie_inside_the_area_and_never_overlap(area, tile_width, count):
    layout = holding(count, preferred(area, USUAL_CELL, tile_width), USUAL_CELL)
    regions = [layout.region(place) for place in range(count)]
    assert all(area.region.contains_region(region) and region.height > 1 for region in regions)
    assert not any(a.overlaps(b) for a, b in itertools.combinations(regions, 2))


@given(
    st.text(max_size=60), st.sampled_from([None, 1, 2, 3, 4, 5]), st.integers(1, 60), st.booleans()
)
def test_a_caption_is_exactly_as_wide_as_its_tile(name, rating, width, is_focused):
    assert caption(printable(name), rating, width, is_focused).cell_length == width


def test_focus_and_ratings_differ_without_colour():
    states = itertools.product([None, 1, 2, 3, 4, 5], [False, True])
    assert len({caption("a", rating, 20, focus).text for rating, focus in states}) == 12


@pytest.mark.parametrize(
    ("size", "cells"), [((4, 4), (20, 10)), ((900, 300), (30, 5)), ((1, 900), (1, 10))]
)
def test_a_picture_fills_its_room_and_keeps_its_shape(size, cells):
    drawing = Blocks().draw(Image.new("RGB", size), Size(30, 10))
    assert drawing.size == cells
    assert {cell_len(line.text) for line in drawing.lines} == {cells[0]}


@pytest.mark.parametrize(
    ("box", "glyph"),
    [((0, 6, 8, 8), "▂"), ((0, 0, 3, 8), "▍"), ((4, 0, 8, 4), "▝"), ((0, 0, 0, 0), " ")],
)
def test_a_cell_gets_the_block_that_matches_it(box, glyph):
    image = Image.new("RGB", (8, 8), "blue")
    image.paste("red", box)
    [[segment]] = Blocks(Size(8, 8)).draw(image, Size(1, 1)).lines
    assert segment.text == glyph
    assert np.array_equal(segment.style.bgcolor.triplet, (0, 0, 255))
    assert glyph == " " or np.array_equal(segment.style.color.triplet, (255, 0, 0))
