"""What a strategy is, and the way that most of them fill a page."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Codes, Floats, Integers, largest, unit
from picsift.engine.learning.spread import representatives

SPREAD_CROWD = 1000
SPREAD_PICKS = 100  # the rest of a larger page is random, which by then is spread enough


@dataclass(frozen=True)
class Pool:
    """The pictures to choose from, one row each."""

    codes: Codes
    hunches: Floats
    """What the user's words say of each, in deviations above the average. Without words, 0."""

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Integers) -> "Pool":
        is_all = len(rows) == len(self) and bool((np.diff(rows) > 0).all())
        return self if is_all else Pool(self.codes[rows], self.hunches[rows])


@dataclass(frozen=True)
class Feedback:
    """What the user has said, one row a picture."""

    vectors: Floats
    ratings: Integers
    """1 and 2 are no, 4 and 5 are yes. Neutral ratings are left out."""
    trust: Floats
    """1 for a rating, and less for a picture that was only passed over."""
    hunches: Floats
    has_words: bool

    @property
    def is_guiding(self) -> bool:
        """Whether anything says what is wanted."""
        return self.has_words or bool(self.liked.any())

    @property
    def liked(self) -> NDArray[np.bool_]:
        return self.ratings > 3


class Strategy(Protocol):
    """A strategy is pure: it keeps nothing, and its only chance comes from `rng`."""

    description: str
    """One line for users, in their words."""

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        """How much the user wants each row of the pool, from 0 to 1."""

    def pick(
        self,
        pool: Pool,
        feedback: Feedback,
        unseen: Integers,
        count: int,
        rng: np.random.Generator,
    ) -> tuple[Integers, Floats]:
        """The next page: `count` of the `unseen` rows, or all that are left, and their scores."""


class BestFirst(ABC):
    """Shows the highest scores. Until something is sought, it tours the collection instead."""

    @abstractmethod
    def score(self, pool: Pool, feedback: Feedback) -> Floats: ...

    def pick(
        self,
        pool: Pool,
        feedback: Feedback,
        unseen: Integers,
        count: int,
        rng: np.random.Generator,
    ) -> tuple[Integers, Floats]:
        if feedback.is_guiding:
            rows, scores = unseen, self.score(pool, feedback)[unseen]
        else:
            rows = _tour(pool.codes, feedback, unseen, count, rng)
            scores = self.score(pool[rows], feedback)
        best = largest(scores, count)
        return rows[best], scores[best]


def _tour(
    pool: Codes, feedback: Feedback, unseen: Integers, count: int, rng: np.random.Generator
) -> Integers:
    drawn = rng.choice(unseen, min(len(unseen), SPREAD_CROWD + count), replace=False)
    crowd, chosen = drawn[:SPREAD_CROWD], min(count, SPREAD_PICKS)
    candidates = crowd[: max(len(crowd) // 2, chosen)]  # half, so seeds differ in small folders
    seen = np.delete(np.arange(len(pool)), unseen)[:SPREAD_CROWD]
    taken = np.vstack([unit(pool[seen]), feedback.vectors])
    picks = representatives(unit(pool[candidates]), unit(pool[crowd]), taken, chosen)
    return np.concatenate([drawn[picks], np.delete(drawn, picks)])[:count]


def logistic(values: Floats) -> Floats:
    return (0.5 + 0.5 * np.tanh(values / 2)).astype(np.float32, copy=False)
