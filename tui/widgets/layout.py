"""Where the tiles of a screenful go."""

from dataclasses import dataclass

from textual.geometry import Region, Size

from picsift.tui.terminal.facts import Cell

PICTURE_SHAPE = 4 / 3
FRAMED_HEIGHT = 9  # a lower tile cannot spare a row for the top of its frame
SMALLEST_TILE = Size(10, 4)


@dataclass(frozen=True)
class Layout:
    """A tile is a picture in a frame, whose bottom edge is the caption."""

    area: Size
    cell: Cell
    columns: int
    rows: int

    @property
    def capacity(self) -> int:
        return self.columns * self.rows

    @property
    def tile(self) -> Size:
        return Size(self.area.width // self.columns, self.area.height // self.rows)

    @property
    def has_top(self) -> bool:
        return self.tile.height >= FRAMED_HEIGHT and self.capacity > 1

    @property
    def room(self) -> Size:
        """The cells that a picture may cover."""
        return Size(max(self.tile.width - 2, 1), max(self.tile.height - 1 - self.has_top, 1))

    @property
    def room_pixels(self) -> Size:
        return Size(self.room.width * self.cell.width, self.room.height * self.cell.height)

    def region(self, place: int) -> Region:
        width, height = self.tile
        row, column = divmod(place, self.columns)
        left = (self.area.width - width * self.columns) // 2
        top = (self.area.height - height * self.rows) // 2
        return Region(left + column * width, top + row * height, width, height)

    def picture_region(self, place: int, picture: Size) -> Region:
        """Among others, a picture stands on its caption, so that it is plain whose that is."""
        tile = self.region(place)
        lift = (self.room.height - picture.height) // 2 if self.capacity == 1 else 0
        left = tile.x + (tile.width - picture.width) // 2
        return Region(left, tile.bottom - 1 - picture.height - lift, *picture)


def arrange(area: Size, cell: Cell, tile_width: int, bigger: int = 0) -> Layout:
    """Tiles about `tile_width` columns wide, with one column fewer for each step `bigger`."""
    usual = max(round(area.width / tile_width), 3)
    columns = max(min(usual - bigger, area.width // SMALLEST_TILE.width), 1)
    tile_height = area.width / columns * cell.width / cell.height / PICTURE_SHAPE + 1
    rows = max(min(round(area.height / tile_height), area.height // SMALLEST_TILE.height), 1)
    return Layout(area, cell, columns, rows)
