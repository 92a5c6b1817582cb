"""The main screen: mark a page, press Enter, get a better one."""

from asyncio import to_thread
from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.ranking import Hit
from picsift.engine.session import Summary
from picsift.tui.screens.lists import BrowseScreen, ListScreen, ResultsScreen
from picsift.tui.screens.tiles import Tiles

# While indexing runs, the first page waits for this many pages of pictures to choose from.
PAGES_TO_START = 2

WAITING = "The first page comes as soon as a few pictures are indexed."
GONE = "The files of this page are gone. Press Enter for the next."
MARK_HINT = "Move with the arrows, and press y on the pictures you want."
ENTER_HINT = "Press Enter for more like those you marked."
TOUR_HINT = "Nothing you want here? Press Enter to see other kinds."


class SearchScreen(Tiles):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "next_page", "Next", id="next", tooltip="Learn, and show the next page"),
        Binding("r", "results", "Results", id="results", tooltip="Results: all, best first"),
        Binding("b", "browse", "Browse the whole folder", id="browse", show=False),
    ]

    _page_shown = 0

    def position(self) -> str:
        is_partial = len(self.grid.hits) < len(self.grid.source)
        return f"page {self.session.page_number}" + (
            f" ({super().position()})" if is_partial else ""
        )

    def show_summary(self, summary: Summary) -> None:
        super().show_summary(summary)
        self.bench.unseen = [hit for hit in self.bench.unseen if hit not in self.grid.hits]
        if self.session.page_number == 1:
            self.messages.hint(
                ENTER_HINT if any(map(self.session.rating, self.grid.hits)) else MARK_HINT
            )
        else:
            self.messages.hint("" if summary.yes or summary.like else TOUR_HINT)

    def on_mount(self) -> None:
        self.heading.show(self.bench.collection.folder.name, "")
        self.call_after_refresh(self.show_indexing)

    def on_screen_resume(self) -> None:
        if self.grid.is_started and self._page_shown != self.session.page_number:
            self.perform(self.after_page_turned, turns=True)

    def show_indexing(self) -> None:
        super().show_indexing()
        if not self.grid.is_started and not self.is_turning and self.grid.size:
            self.perform(self._start, turns=True)

    async def _start(self) -> None:
        self.session.page_size = self.grid.arrangement.capacity
        if self.bench.indexing:
            pictures = await to_thread(self.bench.collection.count)
            if self.bench.indexing and pictures < PAGES_TO_START * self.session.page_size:
                self.grid.placeholder = WAITING
                return
        hits = await to_thread(lambda: self.session.page() or self.session.next_page())
        await self._show(hits or await to_thread(self.session.results, self.session.page_size))

    def action_next_page(self) -> None:
        if self.grid.on_screen.stop < len(self.grid.source):
            self.go_to(self.grid.on_screen.stop)  # nothing is passed over without being seen
        else:
            self.turn_page(lambda: self.session.next_page(pass_over=True))

    def turn_page(self, turn: Callable[[], list[Hit]]) -> None:
        self.session.page_size = self.grid.arrangement.capacity
        super().turn_page(turn)

    async def after_page_turned(self) -> None:
        self.messages.clear_news()
        await self._show(await to_thread(self.session.page))

    async def _show(self, hits: list[Hit]) -> None:
        self._page_shown = self.session.page_number
        await self.grid.show(hits)
        self.grid.placeholder, self.bench.unseen = GONE, hits

    def action_results(self) -> None:
        self._open(ResultsScreen)

    def action_browse(self) -> None:
        self._open(BrowseScreen)

    def _open(self, kind: type[ListScreen]) -> None:
        if self.is_ready:
            self.app.push_screen(kind(self.bench, self.session))
