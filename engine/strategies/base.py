"""What a strategy is given, and what it gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Chance, Floats, Integers, Rows, largest, unit
from picsift.engine.learning.mil.cells import Box, Regions
from picsift.engine.learning.qlearning import QLearning
from picsift.engine.learning.spread import tour
from picsift.engine.stars import NEUTRAL


@dataclass(frozen=True)
class Pool:
    """Pictures, one row each."""

    codes: Rows
    hunches: Floats
    """What the user's words say of each, in deviations above the average. Without words, 0."""
    memories: Floats
    """What earlier searches for the same thing say of each, up to about 1."""
    facets: Callable[[], Mapping[str, Floats]] = dict
    """For each feature, the matrix that takes a row back to that feature alone."""
    regions: Regions | None = None

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Integers) -> "Pool":
        if len(rows) == len(self) and (np.diff(rows) > 0).all():
            return self
        regions = None if self.regions is None else self.regions[rows]
        return Pool(self.codes[rows], self.hunches[rows], self.memories[rows], self.facets, regions)

    def forgetful(self) -> "Pool":
        return replace(self, memories=np.zeros_like(self.memories))


class Policy(NamedTuple):
    """What stored searches have taught about motives."""

    centres: Floats
    """A picture is in the state of the nearest."""
    values: Mapping[str, Floats]
    """By motive, for each state."""


@dataclass(frozen=True, eq=False)
class Feedback:
    """What the user has said, one row a picture, page by page."""

    marked: Pool
    ratings: Integers
    trust: Floats
    """1 for a rating, and less for a picture that was only passed over."""
    pages: Integers
    """On which each was shown, or after which it was rated."""
    reasons: NDArray[Any]
    """Why it was shown, if its strategy said."""
    has_words: bool = False
    policy: Callable[[QLearning], Policy | None] = lambda _: None
    boxes: NDArray[Any] = field(default_factory=lambda: np.empty(0))
    """The region that was pointed at in each, or None. Like `crowd`, only where regions are."""
    crowd: Regions | None = None
    """A random sample of the collection, less what was marked."""

    @property
    def is_guiding(self) -> bool:
        """Whether anything says what is wanted."""
        return self.has_words or bool(self.liked.any())

    @property
    def liked(self) -> NDArray[np.bool_]:
        return self.ratings > NEUTRAL

    @cached_property
    def vectors(self) -> Floats:
        return unit(self.marked.codes[:])

    def decided(self) -> "Feedback":
        """Without the neutral ratings."""
        return self.where(self.ratings != NEUTRAL)

    def where(self, is_kept: NDArray[np.bool_]) -> "Feedback":
        rows = np.flatnonzero(is_kept)
        columns = ["marked", "ratings", "trust", "pages", "reasons"]
        columns += ["boxes"] if self.crowd else []
        return replace(self, **{name: getattr(self, name)[rows] for name in columns})

    def forgetful(self) -> "Feedback":
        return replace(self, marked=self.marked.forgetful())


class Picks(NamedTuple):
    rows: Integers
    scores: Floats
    reasons: list[str]
    """For each, a word for where it came from, or ""."""


class Strategy(ABC):
    """A strategy is pure: it keeps nothing, and its only chance comes from `rng`."""

    description: ClassVar[str]
    """One line for users, in their words."""
    needs_regions: ClassVar[bool] = False

    def with_option(self, option: str) -> "Strategy":
        """For the name `NAME:option`. A `ValueError` says what it takes."""
        raise ValueError("no option")

    @abstractmethod
    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        """How much the user wants each row of the pool, from 0 to 1."""

    def pick(
        self, pool: Pool, feedback: Feedback, unseen: Integers, count: int, rng: Chance
    ) -> Picks:
        """The next page, best first: `count` of the `unseen` rows, or all that are left.

        Until something is sought, it tours the collection.
        """
        count = min(count, len(unseen))
        if self.can_choose(feedback) and count:
            rows, reasons = self.choose(pool, feedback, unseen, count, rng)
        else:
            rows, reasons = tour(pool.codes, feedback.vectors, unseen, count, rng), [""] * count
        scores = self.score(pool[rows], feedback)
        order = largest(scores, count)
        return Picks(rows[order], scores[order], [reasons[place] for place in order])

    def boxes(self, pool: Pool, feedback: Feedback) -> list[Box | None]:
        """The part of each that matches, if not the whole."""
        return [None] * len(pool)

    def can_choose(self, feedback: Feedback) -> bool:
        return feedback.is_guiding

    def choose(
        self, pool: Pool, feedback: Feedback, unseen: Integers, count: int, rng: Chance
    ) -> tuple[Integers, list[str]]:
        """The rows of a page, and their reasons."""
        return unseen[largest(self.score(pool, feedback)[unseen], count)], [""] * count


def logistic(values: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(values / 2)).astype(np.float32, copy=False)
