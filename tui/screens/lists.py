"""The whole folder, a screenful at a time."""

from asyncio import to_thread
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.ranking import Hit, Ranking
from picsift.tui.screens.tiles import Tiles
from picsift.wording import printable


class ListScreen(Tiles):
    """The order is fixed on opening, so that tiles do not jump about as they are rated."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,pagedown", "leaf(1)", "Next", id="next", tooltip="The next screenful"),
        Binding(
            "backspace,pageup", "leaf(-1)", "The previous screenful", id="previous", show=False
        ),
        Binding("home,g", "jump(False)", "The first picture", id="first", show=False),
        Binding("end,G", "jump(True)", "The last picture", id="last", show=False),
        Binding("escape,r,b", "dismiss", "Back", id="back", tooltip="Back to the search"),
    ]

    def fetch(self) -> Ranking:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.call_after_refresh(self.perform, self.load, turns=True)

    async def load(self) -> None:
        await self.grid.show(await to_thread(self.fetch))

    def action_jump(self, to_end: bool) -> None:
        self.go_to(len(self.grid.source) if to_end else 0)

    def on_mouse_scroll_down(self) -> None:
        self.action_leaf(1)

    def on_mouse_scroll_up(self) -> None:
        self.action_leaf(-1)


class BrowseScreen(ListScreen):
    def fetch(self) -> Ranking:
        return self.bench.collection.browse(self.session.filter)

    def label(self, hit: Hit, index: int) -> str:
        return printable(hit.path.relative_to(self.bench.collection.folder))

    def position(self) -> str:
        return f"by path {self.span()}"
