"""Each renderer's output is decoded again, by decoders written from the protocols' descriptions."""

import base64
import io
import re

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from textual.geometry import Size

from picsift.tui.graphics import RENDERERS, kitty, sixel
from picsift.tui.graphics.palette import palettised
from picsift.tui.terminal.facts import USUAL_CELL, Cell, Terminal
from picsift.tui.terminal.tmux import Tmux
from tests.pictures import SAMPLES, difference

PHOTO = Image.open(SAMPLES / "houses/02.jpg").convert("RGB")
ROOM = Size(30, 10)


def draw(name, image=PHOTO, room=ROOM, cell=USUAL_CELL, **facts):
    return RENDERERS[name](Terminal(**{"true_colour": True} | facts)).draw(image, room, cell)


def from_sixel(sequence):
    width, height, body = re.fullmatch(r'\x1bP0;1q"1;1;(\d+);(\d+)(.*)\x1b\\', sequence).groups()
    pixels, palette = np.full((int(height), int(width), 3), -1), {}
    x = y = colour = 0
    for match in re.finditer(r"#(\d+)(?:;2;(\d+);(\d+);(\d+))?|(?:!(\d+))?([?-~])|([$-])", body):
        number, *percents, repeat, character, control = match.groups()
        if number:
            colour = number
            if percents[0]:
                palette[colour] = [round(int(percent) * 2.55) for percent in percents]
        elif character:
            for bit in range(6):
                if ord(character) - 63 >> bit & 1:
                    pixels[y + bit, x : x + int(repeat or 1)] = palette[colour]
            x += int(repeat or 1)
        else:
            x, y = 0, y + 6 * (control == "-")
    return pixels


@pytest.mark.parametrize("name", RENDERERS)
@pytest.mark.parametrize(
    ("size", "cells"), [((4, 4), (20, 10)), ((900, 300), (30, 5)), ((1, 900), (1, 10))]
)
def test_a_picture_fills_its_room_and_keeps_its_shape(name, size, cells):
    assert draw(name, Image.new("RGB", size)).size == cells


@given(st.integers(1, 3), st.integers(1, 130), st.integers(1, 200), st.integers(1, 9))
def test_sixel_encoding_is_exact(bands, width, colours, run):
    rng = np.random.default_rng(0)
    indices = rng.integers(colours, size=(bands * 6, width), dtype=np.uint8).repeat(run, axis=1)
    image = Image.fromarray(indices)
    image.putpalette((rng.integers(6, size=3 * colours) * 51).tolist())
    assert np.array_equal(from_sixel(sixel.encode(image)), image.convert("RGB"))


@pytest.mark.parametrize("cell", [Cell(8, 17), Cell(10, 20)])
def test_sixel_shows_the_picture_and_stays_in_its_cells(cell):
    drawing = draw("sixel", cell=cell)
    pixels = from_sixel(drawing.rows[0])
    height, width, _ = pixels.shape
    assert width == drawing.size.width * cell.width
    assert 0 <= drawing.size.height * cell.height - height < 6
    assert difference(pixels, PHOTO.resize((width, height))) < 6


def test_sixel_keeps_to_the_terminals_limits():
    [sequence] = draw("sixel", sixel_colours=16, sixel_limit=(100, 100)).rows
    assert max(from_sixel(sequence).shape) <= 100
    assert max(map(int, re.findall(r"#(\d+)", sequence))) < 16


def test_iterm_sends_the_picture_for_its_cells():
    drawing = draw("iterm")
    options, data = re.fullmatch(r"\x1b\]1337;File=(.*?):(.*)\a", drawing.rows[0]).groups()
    image = Image.open(io.BytesIO(base64.b64decode(data)))
    assert "width={};height={}".format(*drawing.size) in options
    assert difference(image, PHOTO.resize(image.size)) < 6


def test_kitty_uploads_quietly_in_chunks_and_names_the_picture_in_every_cell():
    drawing = draw("kitty")
    chunks = re.findall(r"\x1b_G(.*?);(.*?)\x1b\\", drawing.setup)
    keys = [dict(pair.split("=") for pair in header.split(",")) for header, _ in chunks]
    assert [(k["q"], k["m"]) for k in keys] == [("2", "1")] * (len(keys) - 1) + [("2", "0")]
    assert max(len(data) for _, data in chunks) == 4096
    image = Image.open(io.BytesIO(base64.b64decode("".join(data for _, data in chunks))))
    assert difference(image.convert("RGB"), PHOTO.resize(image.size)) < 6

    assert (int(keys[0]["c"]), int(keys[0]["r"])) == drawing.size
    assert (len(kitty.MARKS), kitty.MARKS[:3]) == (256, ["\u0305", "\u030d", "\u030e"])
    for y, row in enumerate(drawing.rows):
        colour = int(re.match(r"\x1b\[38;5;(\d+)m", row)[1])
        cells = [tuple(map(kitty.MARKS.index, marks)) for marks in row.split("\U0010eeee")[1:]]
        assert [cell[:2] for cell in cells] == [(y, x) for x in range(drawing.size.width)]
        assert {cell[2] << 24 | colour for cell in cells} == {int(keys[0]["i"])}


def test_in_tmux_uploads_pass_through_but_placeholders_do_not():
    drawing = draw("kitty", tmux=Tmux())
    assert drawing.setup.count("\x1bPtmux;\x1b\x1b_G") == drawing.setup.count("\x1b_G") > 1
    assert "tmux;" not in "".join(drawing.rows)


@pytest.mark.parametrize("true_colour", [True, False])
@pytest.mark.parametrize(
    ("box", "glyph"),
    [((0, 6, 8, 8), "▂"), ((0, 0, 3, 8), "▍"), ((4, 0, 8, 4), "▝"), ((0,) * 4, " ")],
)
def test_a_cell_gets_the_block_that_matches_it(box, glyph, true_colour):
    image = Image.new("RGB", (8, 8), "blue")
    image.paste("red", box)
    screen = pyte.Screen(1, 1)
    [row] = draw("blocks", image, Size(1, 1), Cell(8, 8), true_colour=true_colour).rows
    pyte.Stream(screen).feed(row)
    cell = screen.buffer[0][0]
    assert (cell.data, cell.bg) == (glyph, "0000ff")
    assert glyph == " " or cell.fg == "ff0000"


def test_a_tiny_spot_of_colour_survives_the_palette():
    image = Image.radial_gradient("L").convert("RGB")
    image.paste("red", (100, 100, 102, 102))
    assert palettised(image, 16).convert("RGB").getpixel((100, 100)) == (255, 0, 0)
