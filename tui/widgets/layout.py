"""Where the tiles of a page go."""

import math
from dataclasses import dataclass

from textual.geometry import Offset, Region, Size

PICTURE_SHAPE = 4 / 3
GAP = 2
FRAMED_HEIGHT = 9  # a lower tile cannot spare a row for the top of its frame


@dataclass(frozen=True)
class Layout:
    """A tile is a picture above a caption row, and below a frame row if there is room for one."""

    area: Size
    columns: int
    rows: int

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    @property
    def tile(self) -> Size:
        return Size(self.area.width // self.columns, self.area.height // self.rows)

    @property
    def is_framed(self) -> bool:
        return self.tile.height >= FRAMED_HEIGHT

    @property
    def room(self) -> Size:
        """The cells that a picture may cover."""
        return Size(max(self.tile.width - GAP, 1), max(self.tile.height - 1 - self.is_framed, 1))

    def region(self, place: int) -> Region:
        width, height = self.tile
        row, column = divmod(place, self.columns)
        left = (self.area.width - width * self.columns) // 2
        top = (self.area.height - height * self.rows) // 2
        return Region(left + column * width, top + row * height, width, height)

    def picture_offset(self, place: int, picture: Size) -> Offset:
        """Centred, and standing on its caption, so that it is plain whose caption that is."""
        tile = self.region(place)
        return Offset(tile.x + (tile.width - picture.width) // 2, tile.bottom - 1 - picture.height)


def preferred(area: Size, cell: Size, tile_width: float) -> Layout:
    """The grid whose tiles are about `tile_width` columns wide."""
    columns = max(round(area.width / tile_width), 1)
    tile_height = area.width / columns * cell.width / cell.height / PICTURE_SHAPE + 1
    return Layout(area, columns, max(round(area.height / tile_height), 1))


def holding(count: int, usual: Layout, cell: Size) -> Layout:
    """The usual grid if `count` tiles fit in it, or else the one that shows them largest."""
    if count <= usual.capacity:
        return usual

    def picture_width(layout: Layout) -> float:
        width, height = layout.room
        return min(width * cell.width, height * cell.height * PICTURE_SHAPE)

    grids = (Layout(usual.area, n, math.ceil(count / n)) for n in range(1, count + 1))
    return max(grids, key=lambda grid: (grid.tile.height > 1, picture_width(grid), -grid.capacity))
