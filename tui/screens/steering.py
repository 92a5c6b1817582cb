"""Other ways to the next page than marks: words, a filter, and the doubtful pictures."""

from asyncio import to_thread
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.message import Message

from picsift.engine.filters import Filter
from picsift.engine.ranking import Hit
from picsift.tui.screens.filter import FilterDialog
from picsift.tui.screens.marking import Marking
from picsift.tui.screens.words import WordsOffer, WordsPrompt

WORDS_WAIT = "Your words will be used once some pictures are ready. Go on meanwhile."
NO_CUTOFF = "There is no cut-off yet. Mark a picture yes, or press / for words."


class Steering(Marking):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "words", "Words", id="words", tooltip="Search by words"),
        Binding("f", "filter", "Filter by path, date or size", id="filter", show=False),
        Binding("d", "doubtful", "Doubtful ones, to sharpen the cut-off", id="doubt", show=False),
    ]

    class TextWanted(Message):
        """The user agreed to have the folder indexed for words."""

    def action_words(self) -> None:
        if not self.is_ready:
            return
        if self.bench.has_words or self.bench.is_adding_words:
            self._ask_for_words()
        else:
            self.offer_words()

    def offer_words(self) -> None:
        def answered(agreed: bool | None) -> None:
            if not agreed:
                self.bench.waiting_words = None
                return
            self.bench.is_adding_words = True
            self.post_message(self.TextWanted())
            if self.bench.waiting_words:
                self.messages.say(WORDS_WAIT)
            else:
                self._ask_for_words()

        self.app.push_screen(WordsOffer(), answered)

    def _ask_for_words(self) -> None:
        def answered(text: str | None) -> None:
            if text and not self.bench.has_words:
                self.bench.waiting_words = text
                self.messages.say(WORDS_WAIT)
            elif text is not None:
                self.search_for(text or None)

        self.app.push_screen(WordsPrompt(self.bench, self.session), answered)

    def search_for(self, text: str | None) -> None:
        self.bench.waiting_words = None
        self.turn_page(lambda: self.session.search_for(text, unseen=self.unmarked()))

    def action_filter(self) -> None:
        def turn(filter: Filter) -> list[Hit]:
            unmarked = self.unmarked()
            self.session.filter = self.bench.filter = filter
            return self.session.next_page(unseen=unmarked)

        def answered(filter: Filter | None) -> None:
            if filter is not None and filter != self.session.filter:
                self.turn_page(lambda: turn(filter), even_if_empty=True)

        if self.is_ready:
            self.app.push_screen(FilterDialog(self.bench.collection, self.session.filter), answered)

    def action_doubtful(self) -> None:
        def turn() -> list[Hit]:
            hits = self.doubtful_page()
            self.bench.doubtful_page = self.session.page_number
            return hits

        async def work() -> None:
            if (await to_thread(self.session.cutoff)).left is None:
                self.messages.say(NO_CUTOFF)
            else:
                self.turn_page(turn)

        if self.is_ready:
            self.perform(work)

    def doubtful_page(self) -> list[Hit]:
        return self.session.next_page(doubtful=True, unseen=self.unmarked())

    def unmarked(self) -> list[Hit]:
        """Those of the session's page. They were never passed over, so they may come again."""
        return [hit for hit in self.session.page() if not self.session.rating(hit)]
