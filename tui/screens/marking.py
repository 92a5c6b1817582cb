"""What can be done with the pictures on any screen: rate, undo, ask for more, copy and export."""

import os
from asyncio import to_thread
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from picsift.engine.ranking import Hit
from picsift.engine.stars import NEUTRAL, YES
from picsift.tui.screens.export import ExportDialog
from picsift.tui.screens.gallery import TOO_SOON, Gallery

STARS = "Stars: 1-2 no, 3 neutral, 4-5 yes"
USED_UP = "You have seen every picture. Press r for the results, or e to export."
CAUGHT_UP = "You have seen all that is indexed so far. Try again in a moment."


class Marking(Gallery):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("y", "rate(5)", "Yes", id="yes", tooltip="Yes, I want this"),
        Binding("space", "toggle_yes", "Yes, or unmark", id="toggle", show=False),
        Binding("n", "rate(1)", "No", id="no", tooltip="No, not this"),
        *(Binding(f"{n}", f"rate({n})", STARS, id=f"stars.{n}", show=False) for n in range(1, 6)),
        Binding("a", "all_yes", "Yes to all that are unmarked", id="all", show=False),
        Binding("u", "undo", "Undo", id="undo", tooltip="Undo a mark or a page"),
        Binding("m", "more_like", "Yes, and more like this one", id="more", show=False),
        Binding("c", "copy_path", "Copy the path", id="copy", show=False),
        Binding(
            "e", "export", "Export", id="export", tooltip="Export a list, a gallery or a folder"
        ),
    ]

    exports_relevant = False

    class PageTurned(Message):
        """The session has a new page, which belongs on the search screen."""

    class Copied(Message):
        def __init__(self, content: bytes) -> None:
            super().__init__()
            self.content = content

    def action_rate(self, rating: int) -> None:
        if hit := self.grid.current:
            self._rate(lambda: {hit.path: rating} if self.session.rating(hit) != rating else {})

    def action_toggle_yes(self) -> None:
        if hit := self.grid.current:
            self._rate(
                lambda: {hit.path: None if (self.session.rating(hit) or 0) > NEUTRAL else YES}
            )

    def action_all_yes(self) -> None:
        hits = self.grid.hits
        self._rate(lambda: {hit.path: YES for hit in hits if not self.session.rating(hit)})

    def _rate(self, ratings: Callable[[], dict[Path, int | None]]) -> None:
        """`ratings` is called in its turn, when earlier keys have had their effect."""
        if self.is_turning:
            self.messages.say(TOO_SOON)
        else:
            self.messages.clear_news()
            self.perform(lambda: to_thread(self.session.rate, ratings()))

    def action_undo(self) -> None:
        async def work() -> None:
            page, before = self.session.page_number, self._ratings()
            if not await to_thread(self.session.undo):
                self.messages.say("There is nothing to undo.")
            elif self.session.page_number != page:
                self.bench.doubtful_page = 0
                await self.after_page_turned()
            elif changed := [n for n, now in self._ratings().items() if now != before.get(n)]:
                self.grid.cursor = changed[0]
            else:
                await self.after_unseen_undo()

        self.perform(work)

    async def after_unseen_undo(self) -> None:
        self.messages.say("Took back a step that is not on this screen.")

    def _ratings(self) -> dict[int, int | None]:
        return dict(zip(self.grid.on_screen, map(self.session.rating, self.grid.hits), strict=True))

    def action_more_like(self) -> None:
        if hit := self.grid.current:
            self.turn_page(lambda: self.session.more_like(hit.path, unseen=self.bench.unseen))

    def turn_page(self, turn: Callable[[], list[Hit]], *, even_if_empty: bool = False) -> None:
        async def work() -> None:
            hits = await to_thread(turn)
            if hits or even_if_empty:
                await self.after_page_turned()
            if not hits:
                self.messages.say(CAUGHT_UP if self.bench.indexing else USED_UP)

        if self.is_ready:
            self.perform(work, turns=True)

    async def after_page_turned(self) -> None:
        self.post_message(self.PageTurned())

    def action_copy_path(self) -> None:
        if hit := self.grid.current:
            self.post_message(self.Copied(os.fsencode(hit.path)))
            self.messages.say(f"Sent to the clipboard: {hit.path}")

    def action_export(self) -> None:
        async def work() -> None:
            marked = (await to_thread(self.session.summary)).yes
            above = (await to_thread(self.session.cutoff)).count
            if not above:
                self.messages.say("Nothing is marked yes yet. Press y on a picture that you want.")
            elif self.is_active:
                relevant, folder = self.exports_relevant or not marked, self.bench.collection.folder
                dialog = ExportDialog(self.session, folder, marked, above, relevant=relevant)
                self.app.push_screen(dialog, lambda news: self.messages.say(news or ""))

        self.perform(work, opens=True)
