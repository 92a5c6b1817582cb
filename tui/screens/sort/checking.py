"""Going through a class to fix the wrong ones, and through an audit's sample."""

from asyncio import to_thread
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType

from picsift.engine.sorting.audit import statement
from picsift.engine.sorting.outcome import Sorting
from picsift.tui.screens.sort.labelling import Desk, Labelling


class Leafing(Labelling):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter,pagedown", "leaf(1)", "Next", id="next", tooltip="The next screenful"),
        Binding("backspace,pageup", "leaf(-1)", "The one before", id="previous", show=False),
    ]


class ReviewScreen(Leafing):
    def __init__(self, desk: Desk, sorting: Sorting, name: str | None) -> None:
        super().__init__(desk)
        self._members, self._title = sorting.members(name), name or "unsure"

    async def load(self) -> None:
        await self.grid.show(self._members)
        self.grid.placeholder = "There are none."
        self.messages.hint("The least sure come first. Give the wrong ones their class.")

    def standing(self) -> str:
        return f"{self._title} {self.position()}"


class AuditScreen(Leafing):
    def __init__(self, desk: Desk, sorting: Sorting) -> None:
        super().__init__(desk)
        self._sorting, self._audit = sorting, desk.sorter.audit(sorting)

    async def load(self) -> None:
        hits = await to_thread(self._audit.sample)
        await self.grid.show(hits, next((n for n, h in enumerate(hits) if not self.known(h)), 0))

    def store(self, labels: Mapping[Path, str]) -> None:
        self.sorter.answer(self._sorting, labels)

    def standing(self) -> str:
        return f"audit {self.position()} · {self._audit.unanswered:,} to check"

    async def take_stock(self) -> None:
        self._audit = audit = await to_thread(self.sorter.audit, self._sorting)
        await super().take_stock()
        if audit.bound is None:
            self.messages.hint("Check all of this random sample: Space if right, or its class.")
        else:
            self.messages.say(statement(self._sorting, audit))
