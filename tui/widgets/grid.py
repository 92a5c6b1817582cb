"""One page of pictures, with a cursor."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar

from PIL import Image
from rich.segment import Segment
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Region
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from picsift.engine.ranking import Hit
from picsift.tui.graphics.base import Drawing, Renderer
from picsift.tui.widgets.caption import PLAIN, caption, frame_top
from picsift.tui.widgets.layout import Layout, holding, preferred

MISSING = Drawing([Strip([Segment("(file is gone)", PLAIN)])])


@dataclass
class Tile:
    hit: Hit
    label: str
    rating: int | None


class Grid(Widget, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1, 0)", "Left", id="left", show=False),
        Binding("down,j", "move(0, 1)", "Down", id="down", show=False),
        Binding("up,k", "move(0, -1)", "Up", id="up", show=False),
        Binding("right,l", "move(1, 0)", "Right", id="right", show=False),
    ]

    placeholder = reactive("")
    """Shown while there are no tiles."""

    class DoubleClicked(Message):
        pass

    def __init__(self, renderer: Renderer, load: Callable[[Hit], Image.Image | None]) -> None:
        super().__init__()
        self.tiles: list[Tile] = []
        self.cursor = 0
        self._renderer = renderer
        self._load = load
        self._drawings: list[Drawing] = []
        self._grid: Layout | None = None
        self._drawing_lock = asyncio.Lock()

    @property
    def capacity(self) -> int:
        return self._usual().capacity

    @property
    def current(self) -> Tile | None:
        return self.tiles[self.cursor] if self.tiles else None

    async def show(self, tiles: Sequence[Tile], cursor: int = 0) -> None:
        """Change to another page. The old one stays up until the new one is wholly drawn."""
        async with self._drawing_lock:
            await self._draw(tiles)
            self.cursor = max(min(cursor, len(tiles) - 1), 0)

    def set_ratings(self, rating_of: Callable[[Hit], int | None]) -> list[int]:
        """Bring the captions up to date, and return the places of those that changed."""
        changed = [n for n, tile in enumerate(self.tiles) if tile.rating != rating_of(tile.hit)]
        for place in changed:
            self.tiles[place].rating = rating_of(self.tiles[place].hit)
            self._refresh_marks(place)
        return changed

    def move_to(self, place: int) -> None:
        if 0 <= place < len(self.tiles) and place != self.cursor:
            self._refresh_marks(self.cursor)
            self.cursor = place
            self._refresh_marks(place)

    def action_move(self, right: int, down: int) -> None:
        if self._grid:
            target = self.cursor + right + down * self._grid.columns
            last = len(self.tiles) - 1
            is_in_last_row = target // self._grid.columns == last // self._grid.columns
            self.move_to(min(target, last) if is_in_last_row else target)

    def on_click(self, event: events.Click) -> None:
        for place in range(len(self.tiles)):
            if self._grid and self._grid.region(place).contains_point(event.offset):
                self.move_to(place)
                if event.chain == 2:
                    self.post_message(self.DoubleClicked())

    def on_resize(self) -> None:
        self.run_worker(self._fit())

    async def _fit(self) -> None:
        async with self._drawing_lock:
            if self._grid != self._layout_for(self.tiles):
                await self._draw(self.tiles)

    async def _draw(self, tiles: Sequence[Tile]) -> None:
        grid = self._layout_for(tiles)

        def drawing(tile: Tile) -> Drawing:
            image = self._load(tile.hit)
            return self._renderer.draw(image, grid.room) if image else MISSING

        self._drawings = await asyncio.to_thread(lambda: [drawing(tile) for tile in tiles])
        self.tiles, self._grid = list(tiles), grid
        self.refresh()

    def _usual(self) -> Layout:
        tile_width = min(self._renderer.tile_width, max(self.size.width, 1) / 3)
        return preferred(self.size, self._renderer.cell, tile_width)

    def _layout_for(self, tiles: Sequence[Tile]) -> Layout:
        return holding(len(tiles), self._usual(), self._renderer.cell)

    def _refresh_marks(self, place: int) -> None:
        """Repaint only rows that hold no picture, so that a key costs few bytes."""
        if self._grid:
            tile = self._grid.region(place)
            rows = (tile.y, tile.bottom - 1) if self._grid.is_framed else (tile.bottom - 1,)
            self.refresh(*(Region(tile.x, y, tile.width, 1) for y in rows))

    def render_line(self, y: int) -> Strip:
        parts, x = [], 0
        if not self.tiles and y == self.size.height // 2:
            parts = [Strip([Segment(self.placeholder.center(self.size.width), PLAIN)])]
        if grid := self._grid:
            for place in range(len(self.tiles)):
                tile = grid.region(place)
                if tile.y <= y < tile.bottom:
                    parts += [Strip.blank(tile.x - x), self._tile_line(grid, place, y)]
                    x = tile.right
        return Strip.join(parts).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _tile_line(self, grid: Layout, place: int, y: int) -> Strip:
        region, tile, drawing = grid.region(place), self.tiles[place], self._drawings[place]
        if y == region.bottom - 1:
            return caption(tile.label, tile.rating, region.width, place == self.cursor)
        if y == region.y and grid.is_framed:
            return frame_top(region.width, place == self.cursor)
        left, top = grid.picture_offset(place, drawing.size)
        line = [Strip.blank(max(left - region.x, 0)), drawing.lines[y - top]] if y >= top else []
        return Strip.join(line).adjust_cell_length(region.width)
