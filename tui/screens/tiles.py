"""A screen of many tiles: their size, the mouse, and opening one of them large."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.tui.screens.pointing import PointingViewer
from picsift.tui.screens.steering import Steering
from picsift.tui.widgets.grid import Grid


class Tiles(Steering):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("v", "view", "View", id="view", tooltip="View this picture large"),
        Binding("plus,equals_sign", "resize_tiles(1)", "Bigger tiles", id="bigger", show=False),
        Binding("minus", "resize_tiles(-1)", "Smaller tiles", id="smaller", show=False),
    ]

    def action_view(self) -> None:
        if self.grid.hits and self.is_ready:
            viewer = PointingViewer(self.bench, self.session, self.grid.source, self.grid.cursor)
            self.app.push_screen(viewer, self._follow)

    def _follow(self, index: int | None) -> None:
        if index is not None:
            self.go_to(index)

    def action_resize_tiles(self, step: int) -> None:
        before = self.grid.arrangement
        self.bench.bigger += step
        if self.grid.arrangement == before:
            self.bench.bigger -= step
            self.messages.say(f"The tiles can be no {'bigger' if step > 0 else 'smaller'}.")
        else:
            self.perform(self.grid.refit, turns=True)

    def on_grid_clicked(self, click: Grid.Clicked) -> None:
        self.go_to(click.index)
        if click.is_double:
            self.action_toggle_yes()
