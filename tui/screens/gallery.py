"""A screen of pictures: its parts, moving about in it, and doing work off the UI thread."""

from asyncio import sleep, to_thread
from collections.abc import Awaitable, Callable
from typing import ClassVar

from PIL import Image
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.widgets import Footer

from picsift.engine.ranking import Hit
from picsift.engine.session import Session
from picsift.engine.summary import Summary
from picsift.engine.viewing import outlined, preview
from picsift.errors import PicsiftError
from picsift.tui.keys import OPENING
from picsift.tui.screens.closing import ClosesOnce
from picsift.tui.widgets.frame import Frame
from picsift.tui.widgets.grid import Grid
from picsift.tui.widgets.layout import Layout, arrange
from picsift.tui.widgets.lines import Heading, MessageLine
from picsift.tui.workbench import Workbench
from picsift.wording import printable

TOO_SOON = "That mark was typed before the pictures came, so it was not made."


class Gallery(ClosesOnce[int]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "move(-1, 0)", "Move", id="move.left", show=False),
        Binding("down,j", "move(0, 1)", "Move", id="move.down", show=False),
        Binding("up,k", "move(0, -1)", "Move", id="move.up", show=False),
        Binding("right,l", "move(1, 0)", "Move", id="move.right", show=False),
    ]
    INTRODUCTION: ClassVar[str] = (
        "Mark the pictures you want and press Enter. Those you leave unmarked count as a weak no. "
        "Nothing needs saving."
    )

    class RegionsWanted(Message):
        pass

    def __init__(self, bench: Workbench, session: Session) -> None:
        super().__init__()
        self.bench = bench
        self.session = session
        self.grid = Grid(bench.renderer, self)
        self.heading = Heading()
        self.messages = MessageLine()
        self._turns_pending = 0

    def compose(self) -> ComposeResult:
        yield self.heading
        yield self.grid
        yield self.messages
        yield Footer(compact=True, show_command_palette=False)

    def arrangement(self, area: Size) -> Layout:
        bench = self.bench
        return arrange(area, bench.terminal.cell, bench.renderer.tile_width, bench.bigger)

    def pixels(self, hit: Hit, room: Size) -> Image.Image | None:
        image = preview(self.bench.collection.library.thumbnails, hit, max(room))
        return outlined(image, hit.box, self.shown_side(room))

    def shown_side(self, room: Size) -> int:
        return max(room) // self.bench.renderer.grain

    def frame(self, hit: Hit, index: int) -> Frame:
        # A session knows of a rating only once it is on disk, so no tile shows one sooner.
        return Frame(self.label(hit, index), self.session.rating(hit), index == self.grid.cursor)

    def label(self, hit: Hit, index: int) -> str:
        return printable(hit.path.name)

    def position(self) -> str:
        """Where in its list this screen is, for the heading."""
        return f"{self.span()} of {len(self.grid.source):,}"

    def span(self) -> str:
        shown = self.grid.on_screen
        return f"{shown.start + 1:,}-{shown.stop:,}"

    @property
    def is_turning(self) -> bool:
        """Whether other pictures are on their way. Keys typed meanwhile were not meant for them."""
        return self._turns_pending > 0

    @property
    def is_ready(self) -> bool:
        """Whether keys may lead away from the pictures that are up now."""
        return self.grid.is_started and self.is_active and not self.is_turning

    def perform(
        self, work: Callable[[], Awaitable[None]], *, turns: bool = False, opens: bool = False
    ) -> None:
        """Do a key's work after that of earlier keys, without holding up the screen.

        If it `opens` a dialog, later keys wait for that.
        """

        async def in_turn() -> None:
            async with self.bench.turn:
                try:
                    try:
                        await work()
                    finally:
                        self._turns_pending -= turns
                        self.grid.refresh()
                    if self.grid.is_started:
                        await self.take_stock()
                except PicsiftError as error:
                    self.messages.say(str(error), "problem")

        self._turns_pending += turns
        self.run_worker(in_turn(), group=OPENING if opens else "default")

    async def see_to_regions(self) -> None:
        """Have them indexed in the background, the first time that a strategy needs them."""
        if self.session.needs_regions and not self.bench.has_asked_for_regions:
            await to_thread(self.bench.collection.regions.subscribe)
            self.bench.has_asked_for_regions = True
            self.app.post_message(self.RegionsWanted())

    def go_to(self, index: int) -> None:
        index = max(min(index, len(self.grid.source) - 1), 0)
        if self.is_turning or not self.grid.hits:
            return
        if index in self.grid.on_screen:
            self.grid.cursor = index
        else:
            self.perform(lambda: self.grid.show(self.grid.source, index), turns=True)

    def action_leaf(self, step: int) -> None:
        self.go_to(self.grid.on_screen.start + step * self.grid.arrangement.capacity)

    def action_move(self, right: int, down: int) -> None:
        columns = self.grid.arrangement.columns
        target = self.grid.cursor + right + down * columns
        if 0 <= target // columns <= (len(self.grid.source) - 1) // columns:
            self.go_to(target)

    def show_summary(self, summary: Summary) -> None:
        sought = [self.bench.collection.folder.name, self.session.name or ""]
        if self.session.text:
            sought.append(f"“{self.session.text}”")
        if summary.like:
            sought.append(f"like {', '.join(path.name for path in summary.like)}")
        sought += [str(self.session.filter), self.session.weights or ""]
        if self.session.strategy != "auto":
            sought.append(self.session.strategy)
        standing = [self.position(), f"{summary.yes:,} found", *self.prospects(summary)]
        for what, lacking in (
            ("words", summary.without_text),
            ("regions", summary.without_regions),
            ("weights", summary.without_weights),
        ):
            if lacking:
                share = 100 * (summary.pictures - lacking) // summary.pictures
                standing.append(f"{what} cover {share}%")
        if summary.advice and not self.bench.indexing:
            standing.append("no model")
        self.heading.show(" · ".join(filter(None, sought)), " · ".join(standing))

    def prospects(self, summary: Summary) -> list[str]:
        return [f"{summary.seen:,} of {summary.pictures:,} seen"]

    async def take_stock(self) -> None:
        """Called after a key's work, when its pictures are up."""
        self.show_summary(await to_thread(self.session.summary))

    def update_heading(self) -> None:
        self.perform(lambda: sleep(0))

    def show_indexing(self) -> None:
        self.messages.show_progress(self.bench.indexing)
        if self.bench.alert:
            self.messages.say(self.bench.alert, "problem")
            self.bench.alert = ""
        if not self.bench.indexing:
            self.update_heading()

    def on_screen_resume(self) -> None:
        self.show_indexing()
        self.perform(self.grid.refit)

    def on_grid_refitted(self) -> None:
        self.update_heading()
