"""The ways from a search to the screens that teach picsift something else, and back."""

from asyncio import to_thread
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.comparing import FEWEST_PAIRS
from picsift.store.names import valid_name
from picsift.tui.screens.compare import CompareScreen
from picsift.tui.screens.prompt import Prompt
from picsift.tui.screens.tiles import Tiles


class Teaching(Tiles):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "p", "compare", "Compare pairs, to teach what similar means", id="pairs", show=False
        ),
        Binding("o", "sort", "Sort the whole folder into classes", id="sort", show=False),
    ]

    def action_sort(self) -> None:
        collection = self.bench.collection

        async def ask() -> None:
            known = await to_thread(collection.library.sorters.all)
            names = [info.name for info in known if info.folder == collection.folder]
            question = "What shall this sort be called?"
            question += f" To go on with an earlier one: {', '.join(names)}." if names else ""
            usual = names[0] if names else (await to_thread(collection.sorter)).name
            self.app.push_screen(Prompt("Sort", question, usual, valid_name), begin)

        def begin(name: str | None) -> None:
            if name:
                self.perform(lambda: self._sort(name), opens=True)

        if self.is_ready:
            self.perform(ask, opens=True)

    async def _sort(self, name: str) -> None:
        sorter = await to_thread(self.bench.collection.sorter, name)
        await to_thread(sorter.settle_here)
        # Only now, as they bring scipy.
        from picsift.tui.screens.sort.labelling import Desk
        from picsift.tui.screens.sort.suggestions import SortScreen

        self.app.push_screen(SortScreen(Desk(self.bench, self.session, sorter)))

    def action_compare(self) -> None:
        async def ask() -> None:
            names = await self.bench.read_weights()
            question = "What shall these weights be called?"
            question += f" To go on with earlier ones: {', '.join(names)}." if names else ""
            usual = self.session.weights if self.session.weights in names else None
            suggestion = usual or next(iter(names), "similar")
            self.app.push_screen(Prompt("Compare pairs", question, suggestion, valid_name), begin)

        def begin(name: str | None) -> None:
            if name:
                self.perform(lambda: self._compare(name), opens=True)

        if self.is_ready:
            self.perform(ask, opens=True)

    async def _compare(self, name: str) -> None:
        if await to_thread(self.bench.collection.count) < 3:
            self.messages.say("Comparing needs three pictures or more.")
            return
        comparison = await to_thread(self.bench.collection.comparison, name)

        async def adopt() -> None:
            await self.bench.read_weights()
            if len(comparison) >= FEWEST_PAIRS:
                await to_thread(self.session.compare_by, name)
                self.messages.say(f"The next pages compare by '{name}'. Ctrl-P changes that.")
            elif len(comparison):
                self.messages.say(f"Searches can use '{name}' once it has {FEWEST_PAIRS} pairs.")

        screen = CompareScreen(self.bench, self.session, comparison)
        self.app.push_screen(screen, lambda _: self.perform(adopt))
