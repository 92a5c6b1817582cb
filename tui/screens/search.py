"""The main screen: mark a page, press Enter, get a better one."""

from asyncio import to_thread
from collections.abc import Callable
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.cutoff import Cutoff
from picsift.engine.filters import Filter
from picsift.engine.query import tidy
from picsift.engine.ranking import Hit
from picsift.engine.summary import Summary
from picsift.tui.screens.insight import insight, is_evolving
from picsift.tui.screens.lists import BrowseScreen, ListScreen
from picsift.tui.screens.results import ResultsScreen
from picsift.tui.screens.teaching import Teaching
from picsift.wording import about, printable

# While indexing runs, the first page waits for this many pages of pictures to choose from.
PAGES_TO_START = 2

WAITING = "The first page comes as soon as a few pictures are indexed."
GONE = "The files of this page are gone, or filtered out. Press Enter for the next."
MARK_HINT = "Move with the arrows, and press y on the pictures you want."
ENTER_HINT = "Press Enter for more like those you marked."
TOUR_HINT = "Nothing you want here? Press Enter to see other kinds."
DRY_HINT = "More pages are unlikely to pay. Press r for the results, or e to export."
DOUBT_HINT = "These lie near the cut-off. Mark those you want, then press d or Enter."
SMALL_HINT = "Is it a small part of the pictures? Ctrl-P has the strategy regions."
WORDS_READY = "Your words can be used now. Press Enter."
ROOMY = 110  # columns, from which the heading also says how many were seen


class SearchScreen(Teaching):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "next_page", "Next", id="next", tooltip="Learn, and show the next page"),
        Binding("r", "results", "Results", id="results", tooltip="Results: all, best first"),
        Binding("b", "browse", "Browse the whole folder", id="browse", show=False),
    ]

    _page_shown: tuple[int, Filter] | None = None
    _cutoff: Cutoff | None = None
    """As it stood when the page came: it takes a pass over all pictures, too much for each mark."""
    _found_then = 0
    _insight = ""
    _might_be_small = False

    def position(self) -> str:
        is_partial = len(self.grid.hits) < len(self.grid.source)
        word = "generation" if is_evolving(self.session) else "page"
        return f"{word} {self.session.page_number}" + (
            f" ({super().position()})" if is_partial else ""
        )

    def label(self, hit: Hit, index: int) -> str:
        name = super().label(hit, index)
        return f"{printable(hit.reason)} · {name}" if hit.reason else name

    def show_summary(self, summary: Summary) -> None:
        super().show_summary(summary)
        self.bench.unseen = [hit for hit in self.bench.unseen if hit not in self.grid.hits]
        is_settled = summary.yes == self._found_then and not self.bench.indexing
        if self.bench.doubtful_page == self.session.page_number:
            self.messages.hint(DOUBT_HINT)
        elif self._insight:
            self.messages.hint(self._insight)
        elif self._might_be_small and not self.session.needs_regions:
            self.messages.hint(SMALL_HINT)
        elif self.session.page_number == 1:
            self.messages.hint(
                ENTER_HINT if any(map(self.session.rating, self.grid.hits)) else MARK_HINT
            )
        elif self._cutoff and self._cutoff.is_dry and is_settled:
            self.messages.hint(DRY_HINT)
        else:
            self.messages.hint(
                "" if summary.yes or summary.like or self.session.text else TOUR_HINT
            )

    def prospects(self, summary: Summary) -> list[str]:
        seen = super().prospects(summary)
        if not self._cutoff or not self._cutoff.left:
            return seen
        left = about(*(max(end - summary.yes + self._found_then, 0) for end in self._cutoff.left))
        return [f"{left} left", *(seen if self.size.width >= ROOMY else [])]

    async def take_stock(self) -> None:
        summary = await to_thread(self.session.summary)
        if not self._cutoff:
            self._cutoff = await to_thread(self.session.cutoff, rough=True)
            self._found_then = summary.yes
            self._might_be_small = await to_thread(self.session.might_be_in_regions)
        self._insight = await to_thread(insight, self.session)
        self.show_summary(summary)

    def on_mount(self) -> None:
        self.heading.show(self.bench.collection.folder.name, "")
        self.call_after_refresh(self.show_indexing)

    def on_screen_resume(self) -> None:
        state = self.session.page_number, self.session.filter
        if self.grid.is_started and self._page_shown != state:
            self.perform(self.after_page_turned, turns=True)

    def show_indexing(self) -> None:
        super().show_indexing()
        if not self.grid.is_started and not self.is_turning and self.grid.size:
            self.perform(self._start, turns=True)
        if self.grid.is_started and self.bench.waiting_words and self.bench.has_words:
            self.messages.say(WORDS_READY)
        if not self.bench.indexing:
            self._cutoff = None

    async def _start(self) -> None:
        await self.see_to_regions()
        self.session.page_size = self.grid.arrangement.capacity
        if self.bench.indexing:
            pictures = await to_thread(self.bench.collection.count)
            if self.bench.indexing and pictures < PAGES_TO_START * self.session.page_size:
                self.grid.placeholder = WAITING
                return
        hits = await to_thread(self._first_page)
        await self._show(hits or await to_thread(self.session.results, self.session.page_size))
        if self.bench.waiting_words and not self.bench.is_adding_words and self.is_active:
            self.offer_words()

    def _first_page(self) -> list[Hit]:
        bench = self.bench
        bench.has_words = bench.collection.words.is_ready()
        if bench.has_words and (text := bench.waiting_words):
            bench.waiting_words = None
            if tidy(text) != self.session.text:
                return self.session.search_for(text, unseen=self.unmarked())
        return self.session.page() or self.session.next_page()

    def action_next_page(self) -> None:
        if self.bench.waiting_words and self.bench.has_words and self.is_ready:
            self.search_for(self.bench.waiting_words)
        elif self.grid.on_screen.stop < len(self.grid.source):
            self.go_to(self.grid.on_screen.stop)  # nothing is passed over without being seen
        else:
            self.turn_page(lambda: self.session.next_page(pass_over=True))

    def doubtful_page(self) -> list[Hit]:
        """From a page, d counts as an Enter."""
        return self.session.next_page(pass_over=True, doubtful=True, unseen=self.bench.unseen)

    def turn_page(self, turn: Callable[[], list[Hit]], *, even_if_empty: bool = False) -> None:
        self.session.page_size = self.grid.arrangement.capacity
        super().turn_page(turn, even_if_empty=even_if_empty)

    async def after_page_turned(self) -> None:
        self.messages.clear_news()
        await self._show(await to_thread(self.session.page))

    async def _show(self, hits: list[Hit]) -> None:
        self._page_shown, self._cutoff = (self.session.page_number, self.session.filter), None
        await self.grid.show(hits)
        self.grid.placeholder, self.bench.unseen = GONE, hits

    def action_results(self) -> None:
        self._open(ResultsScreen)

    def action_browse(self) -> None:
        self._open(BrowseScreen)

    def _open(self, kind: type[ListScreen]) -> None:
        if self.is_ready:
            self.app.push_screen(kind(self.bench, self.session))
