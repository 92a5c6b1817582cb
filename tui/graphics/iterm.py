"""iTerm2's inline images, which WezTerm, mlterm and mintty show too."""

import io
from base64 import b64encode

from PIL import Image
from textual.geometry import Size

from picsift.tui.graphics.base import Drawing, fit, no_larger
from picsift.tui.terminal.facts import Cell, Terminal


class Iterm:
    tile_width = 26
    grain = 1

    def __init__(self, terminal: Terminal) -> None:
        self._terminal = terminal

    def draw(self, image: Image.Image, room: Size, cell: Cell) -> Drawing:
        cells, pixels = fit(image, room, cell)
        jpeg = io.BytesIO()
        no_larger(image, pixels).save(jpeg, "JPEG", quality=85, comment="")
        options = f"size={jpeg.tell()};width={cells.width};height={cells.height}"
        data = b64encode(jpeg.getvalue()).decode()
        sequence = f"\x1b]1337;File=inline=1;{options};preserveAspectRatio=0:{data}\a"
        return Drawing(cells, [self._terminal.outward(sequence)])
