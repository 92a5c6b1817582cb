"""The whole folder, best first, with the cut-off drawn."""

from asyncio import to_thread
from collections.abc import Callable
from dataclasses import replace
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.cutoff import Cutoff
from picsift.engine.ranking import Hit, Ranking
from picsift.engine.stars import NEUTRAL
from picsift.engine.summary import Summary
from picsift.tui.screens.lists import ListScreen
from picsift.tui.screens.steering import NO_CUTOFF
from picsift.tui.widgets.frame import Frame
from picsift.wording import about

LOOKED_BACK = 1000
HINT = "t goes to the cut-off · x moves it after this picture · d sharpens it"


class ResultsScreen(ListScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("t", "to_cutoff", "Go to the cut-off", id="cutoff.go", show=False),
        Binding("x", "cut", "Move the cut-off after this one", id="cutoff.move", show=False),
        Binding("X", "uncut", "Put the cut-off back", id="cutoff.reset", show=False),
    ]

    exports_relevant = True
    _cutoff = Cutoff(0, None)

    def fetch(self) -> Ranking:
        self._cutoff = self.session.cutoff()
        return self.session.ranking()

    def label(self, hit: Hit, index: int) -> str:
        return f"{index + 1}. {super().label(hit, index)}"

    def frame(self, hit: Hit, index: int) -> Frame:
        frame = super().frame(hit, index)
        return (
            replace(frame, past_cutoff=index - self._cutoff.count) if self._cutoff.left else frame
        )

    def position(self) -> str:
        return f"results {self.span()}"

    def prospects(self, summary: Summary) -> list[str]:
        if not (left := self._cutoff.left):
            return super().prospects(summary)
        self.messages.hint(HINT)
        whose = "your " if self._cutoff.is_moved else ""
        return [f"{whose}cut-off after {self._cutoff.count:,}", f"{about(*left)} left"]

    def action_to_cutoff(self) -> None:
        self.go_to(self._cutoff.count)

    def action_cut(self) -> None:
        if self.grid.current:
            self._move_cutoff(self._count_up_to_cursor)

    def action_uncut(self) -> None:
        if self._cutoff.is_moved:
            self._move_cutoff(lambda: None)

    def _count_up_to_cursor(self) -> int:
        """Less those just marked no, which have gone to the end since this order was drawn."""
        end = self.grid.cursor + 1
        before = self.grid.source[max(end - LOOKED_BACK, 0) : end]
        return end - sum((self.session.rating(hit) or NEUTRAL) < NEUTRAL for hit in before)

    def _move_cutoff(self, count: Callable[[], int | None]) -> None:
        async def work() -> None:
            await to_thread(lambda: self.session.move_cutoff(count()))
            await self._reload()

        if not self._cutoff.left:
            self.messages.say(NO_CUTOFF)
        elif self.is_ready:
            self.perform(work, turns=True)

    async def after_unseen_undo(self) -> None:
        await self._reload()

    async def _reload(self) -> None:
        current, ranking = self.grid.current, await to_thread(self.fetch)
        await self.grid.show(ranking, await to_thread(ranking.index, current) if current else 0)
