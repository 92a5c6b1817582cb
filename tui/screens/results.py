"""Everything in the folder, best first, a screenful at a time."""

from asyncio import to_thread
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.ranking import Ranking
from picsift.tui.screens.gallery import Gallery


class ResultsScreen(Gallery):
    """The order is fixed on opening, so that tiles do not jump about as they are rated."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,pagedown", "forward", "Next", id="forward", tooltip="The next screenful"),
        Binding("b,pageup", "back", "Previous", id="back", tooltip="The previous screenful"),
        Binding("escape,r", "dismiss", "Back to search", id="close"),
    ]

    _ranking: Ranking | None = None
    _first = 0

    def position(self) -> str:
        return f"results {self._first + 1:,}-{self._first + len(self.grid.tiles):,}"

    def on_mount(self) -> None:
        self.call_after_refresh(self._go_to, 0)

    def action_forward(self) -> None:
        self._go_to(self._first + len(self.grid.tiles))

    def action_back(self) -> None:
        if self._first:
            self._go_to(max(self._first - self.grid.capacity, 0))

    def _go_to(self, first: int) -> None:
        async def work() -> None:
            ranking = self._ranking = self._ranking or await to_thread(self.session.ranking)
            ranks = slice(first, first + self.grid.capacity)
            if hits := await to_thread(lambda: ranking[ranks]):
                await self.grid.show(
                    [self.tile(h, f"{n}. ") for n, h in enumerate(hits, first + 1)]
                )
                self._first = first
            self.messages.say("" if hits else "That is the end of the results.")

        if not self.is_turning:
            self.perform(work, turns_page=True)
