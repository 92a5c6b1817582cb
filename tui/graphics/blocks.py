"""Pictures from block characters, which every terminal has.

A cell shows two colours. Each cell gets the quadrant or eighth block that splits its patch of the
picture into the two most different parts.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from textual.geometry import Size

from picsift.tui.graphics.base import Drawing, fit
from picsift.tui.terminal.facts import Cell, Terminal

Colours = NDArray[np.floating]

SAMPLES = 8
FLAT = 12.0  # a split that removes less squared error than this, per sample, is not worth its bytes


def _shapes() -> dict[str, NDArray[np.bool_]]:
    y, x = np.mgrid[:SAMPLES, :SAMPLES]
    top, left = y < SAMPLES // 2, x < SAMPLES // 2
    return {
        **{glyph: y >= SAMPLES - eighths for eighths, glyph in enumerate("▁▂▃▄▅▆▇", 1)},
        **{glyph: x < eighths for eighths, glyph in enumerate("▏▎▍▌▋▊▉", 1)},
        "▘": top & left,
        "▝": top & ~left,
        "▖": ~top & left,
        "▗": ~top & ~left,
        "▚": top == left,
    }


GLYPHS = np.array(list(_shapes()))
INKED = np.array([shape.ravel() for shape in _shapes().values()], np.float32)


def _fixed_colours() -> Colours:
    """Colours 16 to 255, which unlike the first 16 are the same in every terminal."""
    cube = np.array([0, 95, 135, 175, 215, 255])[np.indices((6, 6, 6)).reshape(3, -1).T]
    return np.vstack([cube, np.arange(8, 248, 10)[:, None].repeat(3, axis=1)]).astype(np.float32)


# Brightness, then two colour differences. With few colours to choose from, brightness matters most.
PERCEIVED = np.array([[0.3, 0.59, 0.11], [0.4, -0.4, 0], [0.15, 0.15, -0.3]], np.float32).T
FIXED = _fixed_colours() @ PERCEIVED


class Blocks:
    tile_width = 38
    grain = 4

    def __init__(self, terminal: Terminal) -> None:
        self._codes = _true_colour if terminal.true_colour else _nearest_fixed

    def draw(self, image: Image.Image, room: Size, cell: Cell) -> Drawing:
        cells, _ = fit(image, room, cell)
        columns, rows = cells
        scaled = image.resize((columns * SAMPLES, rows * SAMPLES), Image.Resampling.BILINEAR)
        patches = np.asarray(scaled, np.float32).reshape(rows, SAMPLES, columns, SAMPLES, 3)
        glyphs, inks, papers = _split(patches.transpose(0, 2, 4, 1, 3).reshape(cells.area, 3, -1))
        coded = list(zip(glyphs, self._codes(inks), self._codes(papers), strict=True))
        return Drawing(cells, [_row(coded[n : n + columns]) for n in range(0, cells.area, columns)])


def _split(patches: Colours) -> tuple[list[str], Colours, Colours]:
    """For patches of shape (cells, 3, samples): each one's glyph, ink colour and paper colour."""
    share = INKED.mean(axis=1)
    mean = patches.mean(axis=2, keepdims=True)
    sums = (patches.reshape(-1, SAMPLES**2) @ INKED.T).reshape(len(patches), 3, -1)
    ink = sums / INKED.sum(axis=1)
    paper = (mean - share * ink) / (1 - share)
    gain = np.square(ink - paper).sum(axis=1) * share * (1 - share)
    cells, best = np.arange(len(patches)), gain.argmax(axis=1)
    is_flat = gain[cells, best, None] < FLAT
    inks, papers = (np.where(is_flat, mean[..., 0], part[cells, :, best]) for part in (ink, paper))
    return GLYPHS[best].tolist(), inks, papers


def _true_colour(colours: Colours) -> list[str]:
    # Steps of 5 look the same, and let more neighbours share one code.
    levels = np.rint(colours / 5).clip(0, 51).astype(int) * 5
    return [f"2;{red};{green};{blue}" for red, green, blue in levels.tolist()]


def _nearest_fixed(colours: Colours) -> list[str]:
    distances = np.square(FIXED).sum(axis=1) - 2 * colours @ PERCEIVED @ FIXED.T
    return [f"5;{16 + number}" for number in distances.argmin(axis=1).tolist()]


def _row(cells: list[tuple[str, str, str]]) -> str:
    output, pen_ink, pen_paper = [], "", ""
    for glyph, ink, paper in cells:
        changes = [f"48;{paper}"] if paper != pen_paper else []
        if ink not in (paper, pen_ink):
            changes.append(f"38;{ink}")
            pen_ink = ink
        pen_paper = paper
        output.append(f"\x1b[{';'.join(changes)}m" if changes else "")
        output.append(" " if ink == paper else glyph)
    return "".join(output)
