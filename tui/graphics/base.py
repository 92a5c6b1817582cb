"""What a renderer is."""

from dataclasses import dataclass
from typing import Protocol

from PIL import Image
from textual.geometry import Size
from textual.strip import Strip

USUAL_CELL = Size(8, 16)


@dataclass(frozen=True)
class Drawing:
    """A picture that is ready for the screen."""

    lines: list[Strip]

    @property
    def size(self) -> Size:
        return Size(self.lines[0].cell_length, len(self.lines))


class Renderer(Protocol):
    cell: Size
    """The pixels in one character cell."""
    tile_width: int
    """How many columns a picture needs to be made out."""

    def draw(self, image: Image.Image, room: Size) -> Drawing:
        """Draw as large as fits in `room` cells, keeping the shape. Any thread may call this."""


def fit(image: Image.Image, room: Size, cell: Size) -> Size:
    """The cells that the picture covers when it is scaled, up or down, to fit the room."""
    scale = min(room.width * cell.width / image.width, room.height * cell.height / image.height)
    columns, rows = image.width * scale / cell.width, image.height * scale / cell.height
    return Size(max(round(columns), 1), max(round(rows), 1))
