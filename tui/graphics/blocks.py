"""Pictures from block characters, which every terminal has.

A cell shows two colours. Each cell gets the quadrant or eighth block that splits its patch of the
picture into the two most different parts.
"""

from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from rich.color import Color
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size
from textual.strip import Strip

from picsift.tui.graphics.base import USUAL_CELL, Drawing, fit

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


class Blocks:
    tile_width = 38

    def __init__(self, cell: Size = USUAL_CELL) -> None:
        self.cell = cell

    def draw(self, image: Image.Image, room: Size) -> Drawing:
        columns, rows = fit(image, room, self.cell)
        scaled = image.resize((columns * SAMPLES, rows * SAMPLES), Image.Resampling.BILINEAR)
        patches = np.asarray(scaled, np.float32).reshape(rows, SAMPLES, columns, SAMPLES, 3)
        patches = patches.transpose(0, 2, 4, 1, 3).reshape(rows * columns, 3, SAMPLES**2)
        glyphs, inks, papers = _split(patches)
        cells = list(zip(glyphs.tolist(), inks.tolist(), papers.tolist(), strict=True))
        return Drawing([_line(cells[n : n + columns]) for n in range(0, len(cells), columns)])


def _split(
    patches: NDArray[np.float32],
) -> tuple[NDArray[np.str_], NDArray[np.int64], NDArray[np.int64]]:
    """For patches of shape (cells, 3, samples): each one's glyph, ink colour and paper colour."""
    share = INKED.mean(axis=1)
    mean = patches.mean(axis=2, keepdims=True)
    ink = (patches.reshape(-1, SAMPLES**2) @ INKED.T).reshape(len(patches), 3, -1) / INKED.sum(
        axis=1
    )
    paper = (mean - share * ink) / (1 - share)
    gain = np.square(ink - paper).sum(axis=1) * share * (1 - share)
    cells, best = np.arange(len(patches)), gain.argmax(axis=1)
    is_flat = gain[cells, best] < FLAT
    return (
        np.where(is_flat, " ", GLYPHS[best]),
        np.where(is_flat, -1, _packed(ink[cells, :, best])),
        np.where(is_flat, _packed(mean[..., 0]), _packed(paper[cells, :, best])),
    )


def _packed(colours: NDArray[np.floating]) -> NDArray[np.int64]:
    # Steps of 5 look the same, and let more neighbours share one colour code.
    levels = np.rint(colours / 5).clip(0, 51).astype(np.int64) * 5
    return levels[:, 0] << 16 | levels[:, 1] << 8 | levels[:, 2]


def _line(cells: list[tuple[str, int, int]]) -> Strip:
    runs = groupby(cells, key=lambda cell: cell[1:])
    segments = [
        Segment("".join(cell[0] for cell in run), _style(*colours)) for colours, run in runs
    ]
    return Strip(segments, len(cells))


def _style(ink: int, paper: int) -> Style:
    return Style.from_color(_colour(ink) if ink >= 0 else None, _colour(paper))


@lru_cache(maxsize=16384)
def _colour(packed: int) -> Color:
    return Color.from_rgb(*packed.to_bytes(3))
