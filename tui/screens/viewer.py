"""One picture large, from its original file."""

import math
import os
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar

from PIL import Image
from rich.filesize import decimal
from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size

from picsift.engine.imaging.decode import Decoded
from picsift.engine.learning.mil.cells import Box
from picsift.engine.ranking import Hit, Hits
from picsift.engine.session import Session
from picsift.engine.summary import Summary
from picsift.engine.viewing import original, outlined, preview
from picsift.errors import UnreadablePicture
from picsift.tui.screens.marking import Marking
from picsift.tui.viewport import PAN_STEP, Viewport
from picsift.tui.widgets.frame import Frame
from picsift.tui.widgets.layout import Layout
from picsift.tui.workbench import Workbench
from picsift.wording import printable

LONGEST_SIDE = 8192


@dataclass(frozen=True)
class Loaded:
    hit: Hit
    side: int
    """The longest edge that was asked for."""
    decoded: Decoded
    about: str

    @property
    def size(self) -> Size:
        return Size(self.decoded.width, self.decoded.height)


class Viewer(Marking):
    """Answers with the index of the picture that it was left on."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("plus,equals_sign", "zoom(1)", "Zoom", id="in", tooltip="Zoom in; arrows then pan"),
        Binding("minus", "zoom(-1)", "Zoom out", id="out", show=False),
        Binding("0", "zoom(-99)", "Fit the whole picture", id="fit", show=False),
        Binding("enter,pagedown", "step(1)", "Next", id="next", tooltip="The next picture"),
        Binding("backspace,pageup", "step(-1)", "The previous picture", id="previous", show=False),
        Binding("escape,v", "close", "Back", id="back", tooltip="Back to the tiles"),
    ]

    def __init__(self, bench: Workbench, session: Session, source: Hits, index: int) -> None:
        super().__init__(bench, session)
        self._start = source, index
        self._viewport = Viewport()
        self._drawn = self._viewport
        self._loaded: Loaded | None = None

    def on_mount(self) -> None:
        self.grid.placeholder = "Reading the picture…"
        self.call_after_refresh(self.perform, lambda: self.grid.show(*self._start), turns=True)

    def arrangement(self, area: Size) -> Layout:
        return Layout(area, self.bench.terminal.cell, columns=1, rows=1)

    def frame(self, hit: Hit, index: int) -> Frame:
        return Frame(self._loaded.about if self._loaded else "", self.session.rating(hit), False)

    def pixels(self, hit: Hit, room: Size) -> Image.Image | None:
        viewport = self._drawn = self._viewport
        loaded = self._load(hit, min(max(room) * viewport.zoom, LONGEST_SIDE))
        if not loaded:
            return None
        image = loaded.decoded.image
        left, top, right, bottom = viewport.box(loaded.size, room)
        crop = (
            int(left * image.width),
            int(top * image.height),
            math.ceil(right * image.width - 1e-6),
            math.ceil(bottom * image.height - 1e-6),
        )
        box = self.box(hit)
        return outlined(
            image.crop(crop), box and viewport.within(box, loaded.size, room), self.shown_side(room)
        )

    def box(self, hit: Hit) -> Box | None:
        return hit.box

    def _load(self, hit: Hit, side: int) -> Loaded | None:
        loaded = self._loaded
        if loaded and loaded.hit == hit and loaded.side >= min(side, max(loaded.size)):
            return loaded
        try:
            decoded = original(hit, side)
            self._loaded = Loaded(hit, side, decoded, _about(decoded, hit.path.stat()))
        except (OSError, UnreadablePicture) as error:
            small = preview(self.bench.collection.library.thumbnails, hit)
            about = printable(f"Only the thumbnail: {error}")
            self._loaded = Loaded(hit, side, Decoded(small, *small.size), about) if small else None
        return self._loaded

    def show_summary(self, summary: Summary) -> None:
        standing = [
            f"{self.grid.cursor + 1:,} of {len(self.grid.source):,}",
            f"{summary.yes:,} found",
        ]
        if self._viewport.zoom > 1:
            standing.insert(0, f"zoom {self._viewport.zoom}x")
        if hit := self.grid.current:
            name = hit.path.relative_to(self.bench.collection.folder)
            self.heading.show(str(name), " · ".join(standing))

    def action_close(self) -> None:
        self.dismiss(self.grid.cursor if self.grid.hits else None)

    def action_step(self, step: int) -> None:
        if not self.is_turning and 0 <= self.grid.cursor + step < len(self.grid.source):
            self._viewport = Viewport()
            self.go_to(self.grid.cursor + step)

    def action_move(self, right: int, down: int) -> None:
        if self._viewport.zoom == 1:
            self.action_step(right + down)
        else:
            self._pan(right * PAN_STEP, down * PAN_STEP)

    def action_zoom(self, steps: int) -> None:
        if self._loaded and not self.is_turning:
            self._look(self._viewport.zoomed(steps, self._loaded.size))

    def on_mouse_scroll_up(self) -> None:
        self.action_zoom(1)

    def on_mouse_scroll_down(self) -> None:
        self.action_zoom(-1)

    def on_click(self, event: events.Click) -> None:
        if event.widget is self.grid and self._viewport.zoom > 1:
            area = self.grid.region
            self._pan(
                (event.screen_x - area.x) / area.width - 0.5,
                (event.screen_y - area.y) / area.height - 0.5,
            )

    def _pan(self, right: float, down: float) -> None:
        if self._loaded:
            room = self.grid.arrangement.room_pixels
            self._look(self._viewport.panned(right, down, self._loaded.size, room))

    def _look(self, viewport: Viewport) -> None:
        async def redraw() -> None:
            if self._drawn != self._viewport:  # a held key is drawn once, where it has got to
                await self.grid.show(self.grid.source, self.grid.cursor)

        self._viewport = viewport
        self.perform(redraw)


def _about(picture: Decoded, file: os.stat_result) -> str:
    modified = datetime.fromtimestamp(file.st_mtime)
    parts = [
        f"{picture.width} x {picture.height}",
        picture.part,
        f"{picture.format} {decimal(file.st_size)}",
        f"taken {picture.taken:%Y-%m-%d %H:%M}"
        if picture.taken
        else f"modified {modified:%Y-%m-%d}",
        picture.camera,
    ]
    return printable(" · ".join(filter(None, parts)))
