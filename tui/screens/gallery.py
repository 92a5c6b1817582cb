"""What every screen of pictures can do: move, rate, undo and export."""

from asyncio import sleep, to_thread
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from picsift.engine.ranking import Hit
from picsift.engine.session import NEUTRAL, YES, Session, Summary
from picsift.errors import PicsiftError
from picsift.tui.screens.export import ExportDialog
from picsift.tui.widgets.grid import Grid, Tile
from picsift.tui.widgets.lines import Heading, MessageLine
from picsift.tui.workbench import Workbench
from picsift.wording import printable


class Gallery(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "rate(5)", "Yes", id="yes", tooltip="This is a picture I want"),
        Binding("space", "toggle_yes", "Yes, or unmark", id="toggle", show=False),
        Binding("n", "rate(1)", "No", id="no", tooltip="Not this"),
        *(
            Binding(
                str(stars),
                f"rate({stars})",
                "Stars: 1-2 no, 3 neutral, 4-5 yes",
                id=f"stars{stars}",
                show=False,
            )
            for stars in range(1, 6)
        ),
        Binding("a", "all_yes", "Yes to all that are unmarked", id="all", show=False),
        Binding("u", "undo", "Undo", id="undo", tooltip="Take back a mark or an Enter"),
        Binding(
            "e", "export", "Export", id="export", tooltip="Save the list of pictures marked yes"
        ),
    ]

    def __init__(self, bench: Workbench, session: Session) -> None:
        super().__init__()
        self.bench = bench
        self.session = session
        self.grid = Grid(bench.renderer, bench.thumbnail)
        self.heading = Heading()
        self.messages = MessageLine()
        self._turns_pending = 0

    def compose(self) -> ComposeResult:
        yield self.heading
        yield self.grid
        yield self.messages
        yield Footer(compact=True, show_command_palette=False)

    def position(self) -> str:
        """Where in the search this screen is, for the heading."""
        raise NotImplementedError

    async def after_undo(self, page_changed: bool) -> None:
        if changed := self.grid.set_ratings(self.session.rating):
            self.grid.move_to(changed[0])

    @property
    def is_turning(self) -> bool:
        """Whether another page is on its way. Keys typed meanwhile were not meant for it."""
        return self._turns_pending > 0

    def perform(self, work: Callable[[], Awaitable[None]], *, turns_page: bool = False) -> None:
        """Do a key's work after that of earlier keys, without holding up the screen."""

        async def in_turn() -> None:
            async with self.bench.turn:
                try:
                    await work()
                    if self.grid.tiles:
                        self.show_summary(await to_thread(self.session.summary))
                except PicsiftError as error:
                    self.messages.say(str(error), "problem")
                finally:
                    self._turns_pending -= turns_page

        self._turns_pending += turns_page
        self.run_worker(in_turn())

    def tile(self, hit: Hit, prefix: str = "") -> Tile:
        return Tile(hit, prefix + printable(hit.path.name), self.session.rating(hit))

    def show_summary(self, summary: Summary) -> None:
        sought = [self.bench.collection.folder.name, self.session.name or ""]
        if summary.like:
            sought.append(f"like {', '.join(path.name for path in summary.like)}")
        standing = [self.position(), f"{summary.yes:,} found"]
        standing.append(f"{summary.seen:,} of {summary.pictures:,} seen")
        if summary.advice and not self.bench.indexing:
            standing.append("no model")
        self.heading.show(" · ".join(filter(None, sought)), " · ".join(standing))

    def show_indexing(self) -> None:
        self.messages.show_progress(self.bench.indexing)
        if self.bench.alert:
            self.messages.say(self.bench.alert, "problem")
            self.bench.alert = ""
        if not self.bench.indexing:
            self.perform(lambda: sleep(0))  # for the heading's new counts

    def on_screen_resume(self) -> None:
        self.show_indexing()

    def on_grid_double_clicked(self) -> None:
        self.action_toggle_yes()

    def action_rate(self, rating: int) -> None:
        if tile := self.grid.current:
            self._rate(lambda: {tile.hit.path: rating} if tile.rating != rating else {})

    def action_toggle_yes(self) -> None:
        if tile := self.grid.current:
            self._rate(lambda: {tile.hit.path: None if (tile.rating or 0) > NEUTRAL else YES})

    def action_all_yes(self) -> None:
        self._rate(lambda: {tile.hit.path: YES for tile in self.grid.tiles if not tile.rating})

    def _rate(self, ratings: Callable[[], dict[Path, int | None]]) -> None:
        """`ratings` is called in its turn, when the tiles show what earlier keys did."""

        async def work() -> None:
            await to_thread(self.session.rate, ratings())
            self.grid.set_ratings(self.session.rating)  # only now, when it is on disk

        if not self.is_turning:
            self.perform(work)

    def action_undo(self) -> None:
        async def work() -> None:
            page = self.session.page_number
            if await to_thread(self.session.undo):
                await self.after_undo(self.session.page_number != page)
            else:
                self.messages.say("There is nothing to undo.")

        self.perform(work)

    def action_export(self) -> None:
        async def work() -> None:
            if count := len(await to_thread(self.session.marked)):
                dialog = ExportDialog(self.session, self.bench.collection.folder, count)
                self.app.push_screen(dialog, lambda news: self.messages.say(news or ""))
            else:
                self.messages.say("Nothing is marked yes yet. Press y on a picture that you want.")

        self.perform(work)
