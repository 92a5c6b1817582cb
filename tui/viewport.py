"""Which part of a picture the large view shows."""

from dataclasses import dataclass, replace
from typing import Self

from textual.geometry import Size

from picsift.engine.learning.mil.cells import Box

ZOOM_STEP = 2
PAN_STEP = 0.3
FEWEST_PIXELS = 16  # across the view, at the highest zoom


@dataclass(frozen=True)
class Viewport:
    zoom: int = 1
    """1 fits the whole picture in."""
    x: float = 0.5
    """The centre of the view, as a fraction of the picture's width; `y` likewise."""
    y: float = 0.5

    def scale(self, picture: Size, room: Size) -> float:
        """Screen pixels to one of the picture's."""
        return self.zoom * min(room.width / picture.width, room.height / picture.height)

    def box(self, picture: Size, room: Size) -> Box:
        """The visible part, as fractions: left, top, right, bottom."""
        width, height = self._extent(picture, room)
        left = min(max(self.x - width / 2, 0), 1 - width)
        top = min(max(self.y - height / 2, 0), 1 - height)
        return left, top, left + width, top + height

    def within(self, part: Box, picture: Size, room: Size) -> Box:
        """From fractions of the picture to fractions of the view."""
        left, top, right, bottom = self.box(picture, room)
        across, down = right - left, bottom - top
        return (
            (part[0] - left) / across,
            (part[1] - top) / down,
            (part[2] - left) / across,
            (part[3] - top) / down,
        )

    def zoomed(self, steps: int, picture: Size) -> Self:
        zoom = max(int(self.zoom * ZOOM_STEP**steps), 1)
        return (
            self if steps > 0 and max(picture) / zoom < FEWEST_PIXELS else replace(self, zoom=zoom)
        )

    def panned(self, right: float, down: float, picture: Size, room: Size) -> Self:
        """Moved by these shares of the view, but not past the picture's edges."""
        width, height = self._extent(picture, room)
        left, top, _, _ = self.box(picture, room)
        x = min(max(left + right * width, 0), 1 - width) + width / 2
        y = min(max(top + down * height, 0), 1 - height) + height / 2
        return replace(self, x=x, y=y)

    def _extent(self, picture: Size, room: Size) -> tuple[float, float]:
        scale = self.scale(picture, room)
        return min(room.width / scale / picture.width, 1), min(
            room.height / scale / picture.height, 1
        )
