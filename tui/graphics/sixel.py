"""DEC's sixel graphics.

A picture is sent in bands six pixels high. Each band is gone over once for each of its colours,
with one character for each column's six pixels.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from textual.geometry import Size

from picsift.tui.graphics.base import Drawing, fit
from picsift.tui.graphics.palette import palettised
from picsift.tui.terminal.facts import Cell, Terminal

BAND = 6
# Every colour costs another pass over each band, so tiles get few. The large view gets more.
TILE_COLOURS, LARGE_COLOURS = 40, 160
LARGE_PIXELS = 200_000

Bytes = NDArray[np.uint8]


class Sixel:
    tile_width = 26
    grain = 1

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal

    def draw(self, image: Image.Image, room: Size, cell: Cell) -> Drawing:
        widest, highest = self._terminal.sixel_limit
        most = Size(max(widest // cell.width, 1), max(highest // cell.height, 1))
        cells, pixels = fit(image, Size(*map(min, room, most)), cell)
        # Whole bands, none of which may spill into the row below.
        height = max(cells.height * cell.height // BAND, 1) * BAND
        scaled = image.resize((cells.width * cell.width, height), Image.Resampling.BICUBIC)
        colours = LARGE_COLOURS if pixels.area > LARGE_PIXELS else TILE_COLOURS
        sequence = encode(palettised(scaled, min(colours, self._terminal.sixel_colours)))
        return Drawing(cells, [self._terminal.outward(sequence)])


def encode(image: Image.Image) -> str:
    """A palette picture whose height is a whole number of bands."""
    indices = np.asarray(image)
    count = int(indices.max()) + 1
    palette = np.rint(np.reshape(image.getpalette() or [], (-1, 3))[:count] / 2.55).astype(int)
    colours = "".join(f"#{n};2;{r};{g};{b}" for n, (r, g, b) in enumerate(palette.tolist()))
    return f'\x1bP0;1q"1;1;{image.width};{image.height}{colours}{_bands(indices, count)}\x1b\\'


def _bands(indices: Bytes, colours: int) -> str:
    height, width = indices.shape
    sixels = np.zeros((height // BAND, colours, width), np.uint8)
    bands, columns = np.ogrid[: height // BAND, :width]
    for bit in range(BAND):
        sixels[bands, indices[bit::BAND], columns] |= 1 << bit
    band, colour = np.nonzero(sixels.any(axis=2))
    passes = sixels[band, colour]

    begins_run = np.ones(passes.shape, bool)
    begins_run[:, 1:] = passes[:, 1:] != passes[:, :-1]
    starts = np.flatnonzero(begins_run)
    lengths = np.diff(starts, append=passes.size)
    values = passes.ravel()[starts]
    is_needed = (values > 0) | ((starts + lengths) % width > 0)  # a pass may stop at its last ink
    starts, lengths, values = starts[is_needed], lengths[is_needed], values[is_needed]

    # Each run is spelled in a row of this table, and the padding is then squeezed out.
    table = np.zeros((len(starts), 11), np.uint8)
    begins_band = (np.diff(band, prepend=0) > 0).tolist()
    heads = [
        f"{'-' if is_new else '$'}#{n}"
        for is_new, n in zip(begins_band, colour.tolist(), strict=True)
    ]
    table[starts % width == 0, :5] = _padded(heads)
    table[:, 5:10] = _padded([f"!{length}" for length in range(width + 1)])[lengths]
    characters = values + np.uint8(63)
    is_short = lengths <= 3
    table[is_short, 5:7] = (characters[:, None] * (lengths[:, None] > [1, 2]))[is_short]
    table[:, 10] = characters
    return table.tobytes().translate(None, b"\0").decode()


def _padded(words: list[str]) -> Bytes:
    return np.array(words, "S5").view(np.uint8).reshape(-1, 5)
