"""A session's log of steps, and what it adds up to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from picsift.engine.boxes import checked_box
from picsift.engine.learning.mil.cells import Box
from picsift.engine.stars import NEUTRAL
from picsift.errors import InputError
from picsift.store.sessions import PICTURELESS, Event, SessionInfo, SessionStore, Setting


class Origin(NamedTuple):
    page: int
    """On which a picture was shown, or else after which it was first rated."""
    reason: str


class History:
    def __init__(
        self, steps: Mapping[int, Sequence[Event]], kin: Mapping[int, Sequence[int]]
    ) -> None:
        self.kin = kin
        """Other versions of a picture that look the same. What is said of one holds for all."""
        self.steps: dict[int, Sequence[Event]] = {}
        self.ratings: dict[int, int] = {}
        """By picture, in the order in which they were first rated. Examples are among them."""
        self.passed: set[int] = set()
        self.paths: dict[int, bytes] = {}
        """Every picture that was shown, given or rated, and where it was then."""
        self.pages: list[list[int]] = []
        self.origins: dict[int, Origin] = {}
        self.boxes: dict[int, Box] = {}
        """The regions that were pointed at, in pictures rated yes."""
        self.words = ""
        self.cut: float | None = None
        """The log-odds at which the user has put the cut-off."""
        for number, events in steps.items():
            self.add(number, events)

    def add(self, number: int, events: Sequence[Event]) -> None:
        self.steps[number] = events
        for event in events:
            if event.kind == "words":
                self.words = event.value
            elif event.kind == "cut":
                self.cut = float(event.value) if event.value else None
        events = [
            event._replace(picture=version)
            for event in events
            if event.kind not in PICTURELESS
            for version in self.kin.get(event.picture, [event.picture])
        ]
        for kind, picture, rating, path, value in events:
            self.paths[picture] = path
            if kind == "shown":
                self.origins[picture] = Origin(len(self.pages) + 1, value)
            else:
                self.origins.setdefault(picture, Origin(len(self.pages), ""))
            if kind == "rated" and value:
                self.boxes[picture] = checked_box(value)
            elif kind == "rated" and rating <= NEUTRAL:
                self.boxes.pop(picture, None)
            if kind == "returned":
                if picture not in self.ratings and picture not in self.passed:
                    del self.paths[picture]
            elif kind == "passed":
                self.passed.add(picture)
            elif rating:
                self.ratings[picture] = rating
            elif kind == "rated":
                self.ratings.pop(picture, None)
        if page := [event.picture for event in events if event.kind == "shown"]:
            self.pages.append(page)

    @property
    def liked_examples(self) -> list[bytes]:
        events = (event for step in self.steps.values() for event in step)
        return [
            event.path for event in events if event.kind == "example" and event.rating > NEUTRAL
        ]

    def seen_after(self, events: Sequence[Event]) -> list[int]:
        """The pictures that no page may show, once these events have happened too."""
        returned = {event.picture for event in events if event.kind == "returned"}
        rated = (event.picture for event in events if event.kind == "rated")
        return [*(self.paths.keys() - returned), *self.ratings, *self.passed, *rated]

    def undoable_step(self) -> int | None:
        """The last step, unless it is part of the start: words, examples or the first page."""
        if not self.steps:
            return None
        number = next(reversed(self.steps))
        kinds = {event.kind for event in self.steps[number]}
        is_opening = not self.pages and kinds <= {"words", "example"}
        is_first_page = len(self.pages) == 1 and kinds - {"words"} == {"shown"}
        return None if is_opening or is_first_page else number


class Journal:
    """Keeps a history and its stored copy in step. The store is always written first."""

    def __init__(self, store: SessionStore, source: SessionInfo | None, *, save: bool) -> None:
        self.history = History(store.steps(source.id) if source else {}, {})
        self.source_name = source.name if source else None
        self._store = store
        self._target = source if save else None

    @property
    def name(self) -> str | None:
        return self._target.name if self._target else None

    def record(self, events: Sequence[Event]) -> None:
        if not events:
            return
        if self._target:
            step = self._store.append(self._target.id, events)
        else:
            step = max(self.history.steps, default=0) + 1
        self.history.add(step, events)

    def undo(self) -> bool:
        last = self.history.undoable_step()
        if last is None:
            return False
        if self._target:
            self._store.retract(self._target.id, last)
        steps = self.history.steps
        self.history = History(
            {number: steps[number] for number in steps if number != last}, self.history.kin
        )
        return True

    def relate(self, kin: Mapping[int, Sequence[int]]) -> None:
        if kin != self.history.kin:
            self.history = History(self.history.steps, kin)

    def configure(self, setting: Setting, to: str) -> None:
        if self._target:
            self._store.configure(self._target.id, setting, to)

    def rename(self, name: str) -> None:
        if not self._target:
            raise InputError("This session is not stored, so it has no name. Use save=True.")
        self._store.rename(self._target.name, name)
        self._target = replace(self._target, name=name)
        self.source_name = name

    def discard_if_unrated(self) -> None:
        if self._target and self._store.delete_if_unrated(self._target.id):
            self._target = None
