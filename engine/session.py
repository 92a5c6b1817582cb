"""One search: its start, its pages and its ratings."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import TypeVar

import numpy as np

from picsift.engine.arrays import Codes, Floats, locate
from picsift.engine.checks import whole_number
from picsift.engine.contents import Contents, StrPath, absolute
from picsift.engine.examples import Examples
from picsift.engine.export import export
from picsift.engine.features import models
from picsift.engine.history import History, Journal
from picsift.engine.ranking import Hit, Ranking, as_hits
from picsift.engine.space import Space
from picsift.engine.strategies import strategy_named
from picsift.engine.strategies.base import Feedback
from picsift.errors import InputError
from picsift.store.sessions import Event

YES, NEUTRAL, NO = 5, 3, 1
PASSED_RATING, PASSED_TRUST = 2, 0.3

AnyPath = TypeVar("AnyPath", bound=StrPath)


@dataclass(frozen=True)
class Summary:
    """Where a search stands. The counts are of pictures in the folder."""

    like: list[Path]
    yes: int
    no: int
    seen: int
    pictures: int
    advice: str | None
    """What to do about pictures that lack the model's features, if any do."""


class Session:
    """Made by `Collection.session`. Every change is stored before its method returns."""

    def __init__(
        self,
        contents: Contents,
        examples: Examples,
        journal: Journal,
        *,
        strategy: str,
        seed: int,
        page_size: int,
    ) -> None:
        self.strategy = strategy
        self.seed = seed
        self.page_size = page_size
        self._contents = contents
        self._examples = examples
        self._journal = journal
        self._related_in: Space | None = None

    @property
    def name(self) -> str | None:
        """What the session is stored under, or None if it is not stored."""
        return self._journal.name

    @property
    def page_number(self) -> int:
        return len(self._history.pages)

    @property
    def _history(self) -> History:
        return self._journal.history

    def rating(self, hit: Hit) -> int | None:
        return self._history.ratings.get(hit.picture)

    def summary(self) -> Summary:
        history, space = self._history, self._contents.space(fresh=False)
        ratings, pictures = history.ratings, space.pictures
        here = locate(pictures, list(ratings)) >= 0
        stars = np.array(list(ratings.values()))[here]
        return Summary(
            like=[Path(os.fsdecode(path)) for path in history.liked_examples],
            yes=int((stars > NEUTRAL).sum()),
            no=int((stars < NEUTRAL).sum()),
            seen=int((locate(pictures, list(history.paths)) >= 0).sum()),
            pictures=len(pictures),
            advice=None if space.uses_model and space.is_complete else models.advice(),
        )

    def next_page(self, *, pass_over: bool = False) -> list[Hit]:
        """Learn from the ratings and show pictures not yet seen; none, once all have been.

        With `pass_over`, the current page's unrated pictures count as a weak "no".
        """
        space, history = self._space(), self._history
        page = history.pages[-1] if pass_over and history.pages else []
        unrated = [
            key
            for key in page
            if key in history.paths and key not in history.ratings and key not in history.passed
        ]
        passed = [Event("passed", key, 0, history.paths[key]) for key in unrated]
        return self._turn_page(space, passed, history.ratings, {*history.passed, *unrated})

    def more_like(self, path: StrPath, *, unseen: Iterable[Hit] = ()) -> list[Hit]:
        """Rate a picture yes, and show the unseen pictures that are most like that one.

        `unseen` are hits of the current page that the user never got to, for later pages.
        """
        [event] = self._rating_events({path: YES})
        returned = [Event("returned", hit.picture, 0, os.fsencode(hit.path)) for hit in unseen]
        return self._turn_page(self._space(), [*returned, event], {event.picture: YES}, set())

    def page(self) -> list[Hit]:
        """The current page again, less any picture that has left the folder."""
        if not self._history.pages:
            return []
        space = self._space()
        rows = locate(space.pictures, self._history.pages[-1])
        rows = rows[rows >= 0]
        return as_hits(self._contents, space.pictures[rows], self._score(space, space.codes[rows]))

    def rate(self, ratings: Mapping[AnyPath, int | None]) -> None:
        """Rate pictures by path: 1 and 2 are no, 3 is neutral, 4 and 5 are yes; None unrates."""
        self._journal.record(self._rating_events(ratings))

    def undo(self) -> bool:
        """Take back the last rating or page. False if there is nothing to take back."""
        return self._journal.undo()

    def results(self, n: int | None = None) -> list[Hit]:
        """The best `n` pictures, or all: those rated yes first, and those rated no last."""
        return self.ranking()[: None if n is None else whole_number("n", n, 0)]

    def ranking(self) -> Ranking:
        """The whole collection, best first, for reading in slices."""
        space = self._space()
        scores = self._score(space, space.codes)
        ratings = self._history.ratings
        rows = locate(space.pictures, list(ratings))
        stars = np.array(list(ratings.values()), np.float32)
        scores[rows[rows >= 0]] += stars[rows >= 0] - NEUTRAL
        return Ranking(self._contents, space.pictures, scores)

    def marked(self) -> list[Path]:
        """Every path in the folder of the pictures rated yes: most stars first, then as rated."""
        self._relate()
        ratings = self._history.ratings
        liked = sorted(
            (key for key in ratings if ratings[key] > NEUTRAL), key=lambda k: -ratings[k]
        )
        paths = self._contents.paths(liked)
        return [path for key in liked for path in paths.get(key, [])]

    def export(self, target: StrPath, *, force: bool = False) -> Path:
        """Write `marked()` to a .txt file outside the folder, and return the file's full path."""
        return export(self.marked(), Path(target), self._contents.folder, force=force)

    def use(self, strategy: str) -> None:
        """Go on with another strategy, which learns from all the ratings so far."""
        strategy_named(strategy)
        self._journal.set_strategy(strategy)
        self.strategy = strategy

    def rename(self, name: str) -> None:
        self._journal.rename(name)

    def discard_if_unrated(self) -> None:
        """Delete the stored session if it holds no example and no rating."""
        self._journal.discard_if_unrated()

    def _space(self) -> Space:
        """The folder as it is now, with the history carried over to files that were edited."""
        space = self._contents.space()
        if space is not self._related_in:
            self._relate()
            self._related_in = space
        return space

    def _relate(self) -> None:
        self._journal.relate(self._contents.library.lineage.kin(list(self._history.paths)))

    def _turn_page(
        self, space: Space, events: list[Event], ratings: Mapping[int, int], passed: set[int]
    ) -> list[Hit]:
        seen = locate(space.pictures, [*self._history.paths, *(e.picture for e in events)])
        unseen = np.delete(np.arange(len(space.pictures)), seen[seen >= 0])
        feedback = self._feedback(space, ratings, passed)
        rng = np.random.default_rng([self.seed, self.page_number])
        count = whole_number("page_size", self.page_size, 1)
        rows, scores = strategy_named(self.strategy).pick(space.codes, feedback, unseen, count, rng)
        hits = as_hits(self._contents, space.pictures[rows], scores)
        self._journal.record(
            events + [Event("shown", h.picture, 0, os.fsencode(h.path)) for h in hits]
        )
        return hits

    def _score(self, space: Space, pool: Codes) -> Floats:
        feedback = self._feedback(space, self._history.ratings, self._history.passed)
        return strategy_named(self.strategy).score(pool, feedback)

    def _feedback(self, space: Space, ratings: Mapping[int, int], passed: set[int]) -> Feedback:
        said = dict.fromkeys(passed, PASSED_RATING) | dict(ratings)
        pictures = sorted(key for key, rating in said.items() if rating != NEUTRAL)
        vectors = self._examples.vectors(space, np.array(pictures, np.int64), self._history.paths)
        stars = np.array([said[key] for key in pictures], np.int64)
        trust = np.array([1 if key in ratings else PASSED_TRUST for key in pictures], np.float32)
        usable = vectors.any(axis=1)
        return Feedback(vectors[usable], stars[usable], trust[usable])

    def _rating_events(self, ratings: Mapping[AnyPath, int | None]) -> list[Event]:
        for path, rating in ratings.items():
            is_number = isinstance(rating, Real) and not isinstance(rating, bool)
            if rating is not None and not (is_number and rating in (1, 2, 3, 4, 5)):
                raise InputError(f"The rating of {path} is {rating!r}. Use 1 (no) to 5 (yes).")
        pictures = self._contents.pictures_at(list(ratings))
        return [
            Event("rated", picture, int(rating or 0), os.fsencode(absolute(path)))
            for picture, (path, rating) in zip(pictures, ratings.items(), strict=True)
        ]
