"""The large view, in which a region can be chosen and searched for."""

from asyncio import to_thread
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType

from picsift.engine.learning.mil.cells import GRID, Box
from picsift.engine.ranking import Hit
from picsift.tui.screens.viewer import Viewer
from picsift.tui.viewport import Viewport

STEP, SMALLEST = 0.5 / GRID, 1 / GRID
MIDDLE = 0.375, 0.375, 0.625, 0.625
HINT = "Arrows move it, + - or Shift-arrows size it, or drag. Enter searches, Esc cancels."
SHIFTED = {"left,H": "-1, 0", "down,J": "0, 1", "up,K": "0, -1", "right,L": "1, 0"}


class PointingViewer(Viewer):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("x", "point", "Region", id="region", tooltip="Choose a region to search for"),
        *(Binding(f"shift+{keys}", f"stretch({way})", show=False) for keys, way in SHIFTED.items()),
    ]

    _chosen: Box | None = None
    _drawn_box: Box | None = None
    _anchor: tuple[float, float] | None = None

    def box(self, hit: Hit) -> Box | None:
        self._drawn_box = self._chosen
        return self._chosen or hit.box

    def action_point(self) -> None:
        if (hit := self.grid.current) and not self.is_turning:
            self._choose(None if self._chosen else hit.box or MIDDLE)

    def action_move(self, right: int, down: int) -> None:
        if not self._chosen:
            return super().action_move(right, down)
        left, top, far, bottom = self._chosen
        x, y = min(max(right * STEP, -left), 1 - far), min(max(down * STEP, -top), 1 - bottom)
        return self._choose((left + x, top + y, far + x, bottom + y))

    def action_stretch(self, right: int, down: int) -> None:
        if box := self._chosen:
            self._choose(_sound(*box[:2], box[2] + right * STEP, box[3] + down * STEP))

    def action_zoom(self, steps: int) -> None:
        if not self._chosen:
            return super().action_zoom(steps)
        (left, top, right, bottom), by = self._chosen, STEP if steps > 0 else -STEP
        return self._choose(_sound(left - by, top - by, right + by, bottom + by))

    def action_step(self, step: int) -> None:
        if not self._chosen:
            super().action_step(step)
        elif step > 0 and (hit := self.grid.current) and self.is_ready:
            self._search(hit, self._chosen)

    def action_close(self) -> None:
        return self._choose(None) if self._chosen else super().action_close()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        is_whole = self._viewport.zoom == 1 and not self.is_turning
        self._anchor = self.grid.fraction_at(event.screen_offset) if is_whole else None

    def on_mouse_up(self, event: events.MouseUp) -> None:
        start, end, self._anchor = self._anchor, self.grid.fraction_at(event.screen_offset), None
        if start and end and (start != end or self._chosen):
            (left, right), (top, bottom) = map(sorted, zip(start, end, strict=True))
            self._choose(_sound(left, top, right, bottom))

    def _choose(self, box: Box | None) -> None:
        async def redraw() -> None:
            if (self._drawn_box, self._drawn) != (self._chosen, self._viewport):
                await self.grid.show(self.grid.source, self.grid.cursor)

        self._chosen, self._viewport = box, Viewport()
        self.messages.say(HINT if box else "", "hint")
        self.perform(redraw)

    def _search(self, hit: Hit, box: Box) -> None:
        async def work() -> None:
            await to_thread(self.session.point_at, hit.path, box)
            await self.see_to_regions()
            await to_thread(self.session.more_like, hit.path, unseen=self.bench.unseen)
            await self.after_page_turned()

        self.perform(work, turns=True)


def _sound(left: float, top: float, right: float, bottom: float) -> Box:
    """Inside the picture, and no smaller than a cell."""
    left, top = (min(max(edge, 0), 1 - SMALLEST) for edge in (left, top))
    return left, top, min(max(right, left + SMALLEST), 1), min(max(bottom, top + SMALLEST), 1)
