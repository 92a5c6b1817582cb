"""A list of pictures of any length, shown a screenful at a time, with a cursor."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Protocol

from PIL import Image
from rich.segment import Segment
from textual import events, work
from textual.geometry import Offset, Size
from textual.message import Message
from textual.reactive import reactive
from textual.strip import Strip
from textual.widget import Widget

from picsift.engine.ranking import Hit, Hits
from picsift.tui.graphics.base import Drawing, Renderer
from picsift.tui.widgets.frame import PLAIN, Frame
from picsift.tui.widgets.layout import Layout

SETTLE_SECONDS = 0.1  # a window that is being dragged is redrawn only when it rests
SIDE_ROWS = 7  # a tall frame has sides only near its corners, so that a key stays cheap
DRAWING_THREADS = 3
MISSING = "(file is gone)"


class Curator(Protocol):
    """Decides how a grid presents its pictures."""

    def arrangement(self, area: Size) -> Layout: ...

    def pixels(self, hit: Hit, room: Size) -> Image.Image | None:
        """What to show in a room of so many pixels. Called on a thread."""

    def frame(self, hit: Hit, index: int) -> Frame: ...


@dataclass(frozen=True)
class Screenful:
    layout: Layout
    first: int
    hits: list[Hit]
    drawings: list[Drawing | None]


class Grid(Widget):
    ALLOW_SELECT = False

    placeholder = reactive("")
    """Shown while there are no pictures."""
    cursor = reactive(0)
    """An index into `source`."""

    @dataclass
    class Clicked(Message):
        index: int
        is_double: bool

    class Refitted(Message):
        pass

    def __init__(self, renderer: Renderer, curator: Curator) -> None:
        super().__init__()
        self.source: Hits = []
        self._renderer = renderer
        self._curator = curator
        self._shown: Screenful | None = None
        self._drawing_lock = asyncio.Lock()

    @property
    def arrangement(self) -> Layout:
        return self._curator.arrangement(self.size)

    @property
    def is_started(self) -> bool:
        return self._shown is not None

    @property
    def hits(self) -> list[Hit]:
        return self._shown.hits if self._shown else []

    @property
    def on_screen(self) -> range:
        return (
            range(self._shown.first, self._shown.first + len(self.hits))
            if self._shown
            else range(0)
        )

    @property
    def current(self) -> Hit | None:
        return self.hits[self.cursor - self.on_screen.start] if self.hits else None

    async def show(self, source: Hits, cursor: int = 0) -> None:
        """Show the screenful that holds `cursor`. The old one stays until the new is drawn."""
        async with self._drawing_lock:
            await self._draw(source, cursor)

    async def refit(self) -> None:
        async with self._drawing_lock:
            if self._shown and self._shown.layout != self.arrangement:
                await self._draw(self.source, None)
                self.post_message(self.Refitted())

    async def _draw(self, source: Hits, cursor: int | None) -> None:
        layout = self.arrangement
        wanted = max(min(self.cursor if cursor is None else cursor, len(source) - 1), 0)
        first = wanted - wanted % layout.capacity

        def drawing(hit: Hit) -> Drawing | None:
            image = self._curator.pixels(hit, layout.room_pixels)
            return self._renderer.draw(image, layout.room, layout.cell) if image else None

        def screenful() -> Screenful:
            hits = source[first : first + layout.capacity]
            with ThreadPoolExecutor(DRAWING_THREADS) as threads:
                return Screenful(layout, first, hits, list(threads.map(drawing, hits)))

        self._shown, self.source = await asyncio.to_thread(screenful), source
        self.cursor = max(min(wanted, self.on_screen.stop - 1), first)
        self.refresh()

    def on_resize(self) -> None:
        self._refit_at_rest()

    @work(exclusive=True)
    async def _refit_at_rest(self) -> None:
        await asyncio.sleep(SETTLE_SECONDS if self._shown else 0)
        await self.refit()

    def on_click(self, event: events.Click) -> None:
        for place, index in enumerate(self.on_screen):
            if self._shown and self._shown.layout.region(place).contains_point(event.offset):
                self.post_message(self.Clicked(index, event.chain == 2))

    def fraction_at(self, cell: Offset) -> tuple[float, float] | None:
        """Where in the first picture a cell of the screen lies."""
        if not self._shown or not self.hits or not (drawing := self._shown.drawings[0]):
            return None
        area = self._shown.layout.picture_region(0, drawing.size).translate(self.region.offset)
        return (cell.x + 0.5 - area.x) / area.width, (cell.y + 0.5 - area.y) / area.height

    def render_line(self, y: int) -> Strip:
        shown, segments, x = self._shown, [], 0
        if not self.hits and y == self.size.height // 2:
            segments = [Segment(self.placeholder.center(self.size.width), PLAIN)]
        elif shown and shown.layout.area == self.size:
            row = (y - shown.layout.region(0).y) // max(shown.layout.tile.height, 1)
            start = row * shown.layout.columns
            for place in range(max(start, 0), min(start + shown.layout.columns, len(shown.hits))):
                tile = shown.layout.region(place)
                segments += [Segment(" " * (tile.x - x)), *self._tile_line(shown, place, y)]
                x = tile.right
        return Strip(segments).adjust_cell_length(self.size.width).apply_style(self.rich_style)

    def _tile_line(self, shown: Screenful, place: int, y: int) -> list[Segment]:
        layout, drawing = shown.layout, shown.drawings[place]
        tile = layout.region(place)
        frame = self._curator.frame(shown.hits[place], shown.first + place)
        if y == tile.bottom - 1:
            return frame.caption(tile.width)
        if y == tile.y and layout.has_top:
            return frame.top(tile.width)
        text = drawing.token * drawing.size.width if drawing else MISSING[: layout.room.width]
        picture = layout.picture_region(place, drawing.size if drawing else Size(len(text), 1))
        text = text if picture.y <= y < picture.bottom else " " * len(text)
        has_sides = layout.capacity > 1 and min(y - tile.y, tile.bottom - 1 - y) <= SIDE_ROWS
        first, last = (frame.side(is_left=s) if has_sides else Segment(" ") for s in (True, False))
        left, right = " " * (picture.x - tile.x - 1), " " * (tile.right - picture.right - 1)
        return [first, Segment(left), Segment(text, PLAIN), Segment(right), last]
