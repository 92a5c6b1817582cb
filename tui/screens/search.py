"""The main screen: mark a page, press Enter, get a better one."""

from asyncio import to_thread
from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.ranking import Hit
from picsift.tui.screens.gallery import Gallery
from picsift.tui.screens.results import ResultsScreen

# While indexing runs, the first page waits for this many pages of pictures to choose from.
PAGES_TO_START = 3

WAITING = "The first page comes as soon as a few pictures are indexed."
FIRST_HINT = "Press y on the pictures you want, then Enter for better ones."
TOUR_HINT = "Nothing you want here? Press Enter to see other kinds."
USED_UP = "You have seen every picture. Press r for the results, or e to export."
CAUGHT_UP = "You have seen all that is indexed so far. Try again in a moment."


class SearchScreen(Gallery):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "enter",
            "next_page",
            "Next page",
            id="next",
            tooltip="Learn and show the next page; unmarked tiles are a weak no",
        ),
        Binding("m", "more_like", "More like it", id="more", tooltip="Yes, and more like this one"),
        Binding("r", "results", "Results", id="results", tooltip="Everything, best first"),
    ]

    def position(self) -> str:
        return f"page {self.session.page_number}"

    def on_mount(self) -> None:
        self.heading.show(self.bench.collection.folder.name, "")
        self.call_after_refresh(self.show_indexing)

    def show_indexing(self) -> None:
        super().show_indexing()
        if not self.grid.tiles and not self.is_turning and self.grid.size:
            self.perform(self._start, turns_page=True)

    async def _start(self) -> None:
        is_indexing = self.bench.indexing is not None
        status = await to_thread(self.bench.collection.status)
        if is_indexing and status.pictures < PAGES_TO_START * self.grid.capacity:
            if self.bench.indexing is None:  # it ended while this waited
                await self._start()
            else:
                self.grid.placeholder = WAITING
            return
        self.session.page_size = self.grid.capacity
        hits = await to_thread(lambda: self.session.page() or self.session.next_page())
        await self._show(hits or await to_thread(self.session.results, self.grid.capacity))
        self.messages.hint(FIRST_HINT if self.session.page_number == 1 else "")

    def action_next_page(self) -> None:
        self._turn(partial(self.session.next_page, pass_over=True))

    def action_more_like(self) -> None:
        if tile := self.grid.current:
            self._turn(partial(self.session.more_like, tile.hit.path))

    def _turn(self, turn: Callable[[], list[Hit]]) -> None:
        async def work() -> None:
            self.session.page_size = self.grid.capacity
            if hits := await to_thread(turn):
                await self._show(hits)
                summary = await to_thread(self.session.summary)
                self.messages.say("" if summary.yes or summary.like else TOUR_HINT, "hint")
            else:
                self.grid.set_ratings(self.session.rating)
                self.messages.say(CAUGHT_UP if self.bench.indexing else USED_UP)

        if self.grid.tiles and not self.is_turning:
            self.perform(work, turns_page=True)

    async def after_undo(self, page_changed: bool) -> None:
        if page_changed:
            await self._show(await to_thread(self.session.page))
        else:
            await super().after_undo(page_changed)

    def action_results(self) -> None:
        page = self.session.page_number

        async def catch_up() -> None:
            if self.session.page_number != page:
                await self.after_undo(page_changed=True)
            self.grid.set_ratings(self.session.rating)

        if self.grid.tiles and not self.is_turning:
            results = ResultsScreen(self.bench, self.session)
            self.app.push_screen(results, lambda _: self.perform(catch_up))

    async def _show(self, hits: Sequence[Hit]) -> None:
        await self.grid.show([self.tile(hit) for hit in hits])
