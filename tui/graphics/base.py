"""What a renderer is, and what it makes."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol
from weakref import WeakValueDictionary

from PIL import Image
from textual.geometry import Size

from picsift.tui.terminal.facts import Cell

# Tokens are characters of a private-use plane, which `printable` keeps out of all other text.
FIRST_TOKEN, TOKENS = 0xF0000, 0xFFFE
_numbers = itertools.count()


def is_token(text: str) -> bool:
    return text >= chr(FIRST_TOKEN)


@dataclass(frozen=True, eq=False)
class Drawing:
    """A picture that is ready to be sent."""

    size: Size
    rows: Sequence[str]
    """What to write at the start of each row of its cells. One write may cover them all."""
    setup: str = ""
    """Sent once, before the picture is first shown."""
    teardown: str = ""
    """Sent when the picture is needed no more."""
    token: str = field(default_factory=lambda: chr(FIRST_TOKEN + next(_numbers) % TOKENS))
    """A widget shows the picture by filling `size` cells with this character."""

    def __post_init__(self) -> None:
        DRAWINGS[self.token] = self


DRAWINGS: WeakValueDictionary[str, Drawing] = WeakValueDictionary()


class Renderer(Protocol):
    tile_width: int
    """How many columns a picture needs to be made out."""
    grain: int
    """About how many of the screen's pixels its finest line is wide."""

    def draw(self, image: Image.Image, room: Size, cell: Cell) -> Drawing:
        """Draw as large as fits in `room` cells, keeping the shape. Any thread may call this."""


def fit(image: Image.Image, room: Size, cell: Cell) -> tuple[Size, Size]:
    """The cells, and the pixels, that the picture covers when scaled up or down to fit the room."""
    scale = min(room.width * cell.width / image.width, room.height * cell.height / image.height)
    width, height = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
    cells = Size(max(round(width / cell.width), 1), max(round(height / cell.height), 1))
    return cells, Size(width, height)


def no_larger(image: Image.Image, pixels: Size) -> Image.Image:
    """For terminals that scale a picture themselves: enlarging it here would only cost bytes."""
    return image.resize(pixels, Image.Resampling.LANCZOS) if pixels.width < image.width else image
