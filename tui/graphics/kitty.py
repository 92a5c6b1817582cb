"""kitty's graphics protocol, with Unicode placeholders.

The picture is uploaded once, and then shown by text that names it. tmux keeps and moves that text
like any other, which is why this is the one protocol that works well through it.
"""

import io
import itertools
import random
from base64 import b64encode

from PIL import Image
from textual.geometry import Size

from picsift.tui.graphics.base import Drawing, fit, no_larger
from picsift.tui.graphics.palette import palettised
from picsift.tui.terminal.facts import Cell, Terminal

PLACEHOLDER = "\U0010eeee"
CHUNK = 4096
PALETTE_PIXELS = 200_000  # a larger picture is being studied, and gets all its colours

# The marks that stand for 0, 1, 2 and so on: the first 256 of kitty's rowcolumn-diacritics.txt.
MARK_RANGES = """
    305 30D-30E 310 312 33D-33F 346 34A-34C 350-352 357 35B 363-36F 483-487 592-595 597-599
    59C-5A1 5A8-5A9 5AB-5AC 5AF 5C4 610-617 657-65B 65D-65E 6D6-6DC 6DF-6E2 6E4 6E7-6E8 6EB-6EC
    730 732-733 735-736 73A 73D 73F-741 743 745 747 749-74A 7EB-7F1 7F3 816-819 81B-823 825-827
    829-82D 951 953-954 F82-F83 F86-F87 135D-135F 17DD 193A 1A17 1A75-1A7C 1B6B 1B6D-1B73
    1CD0-1CD2 1CDA-1CDB 1CE0 1DC0-1DC1 1DC3-1DC9 1DCB-1DCC 1DD1-1DE6 1DFE 20D0-20D1 20D4-20D7
    20DB-20DC 20E1 20E7 20E9 20F0 2CEF-2CF1 2DE0-2DFF A66F A67C-A67D A6F0-A6F1 A8E0-A8E5
"""
MARKS = [
    chr(point)
    for span in MARK_RANGES.split()
    for point in range(int(span.split("-")[0], 16), int(span.split("-")[-1], 16) + 1)
]


class Kitty:
    tile_width = 26
    grain = 1

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal
        # From a random start, so that two panes of one terminal do not name their pictures alike.
        self._numbers = itertools.count(random.randrange(1 << 16))

    def draw(self, image: Image.Image, room: Size, cell: Cell) -> Drawing:
        room = Size(min(room.width, len(MARKS)), min(room.height, len(MARKS)))
        cells, pixels = fit(image, room, cell)
        # An id's low byte is a colour of the 256, and its high byte a mark. So it survives where
        # true colour does not. The first 16 colours are avoided, since tmux rewrites them.
        high, low = divmod(next(self._numbers) % (100 * 240), 240)
        colour = 16 + low
        image_id = high << 24 | colour
        rows = [
            f"\x1b[38;5;{colour}m"
            + "".join(PLACEHOLDER + row + column + MARKS[high] for column in MARKS[: cells.width])
            for row in MARKS[: cells.height]
        ]
        header = f"a=T,U=1,f=100,i={image_id},c={cells.width},r={cells.height},"
        setup = self._upload(header, _png(no_larger(image, pixels)))
        return Drawing(cells, rows, setup, teardown=self._command(f"a=d,d=I,i={image_id},q=2"))

    def _upload(self, header: str, png: bytes) -> str:
        data = b64encode(png).decode()
        return "".join(
            self._command(
                f"{'' if start else header}q=2,m={start + CHUNK < len(data):d};"
                + data[start : start + CHUNK]
            )
            for start in range(0, len(data), CHUNK)
        )

    def _command(self, body: str) -> str:
        return self._terminal.outward(f"\x1b_G{body}\x1b\\")


def _png(image: Image.Image) -> bytes:
    if image.width * image.height <= PALETTE_PIXELS:
        image = palettised(image, 96)
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=3, icc_profile=None)
    return buffer.getvalue()
