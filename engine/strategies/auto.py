"""The default strategy: kernel ridge regression on the ratings, starting from what the words
and earlier searches say.
"""

from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Chance, Floats, Integers
from picsift.engine.learning.kernel import Expansion, fit_ridge, held_out
from picsift.engine.strategies.base import Feedback, Pool, Strategy, logistic

REMEMBERED = "remembered"
RIDGE = 0.1
# Most pictures are unwanted, so a "no" needs to say no more than 0, which is what an unknown
# picture gets. The dislikes share this much below 0, so that a lone "not this" still repels.
REPULSION = 0.5
WORDS_WEIGHT = 0.1
# A "no" among the words' best matches lies close to many a "yes". So it is trusted less, and the
# marks may undo only half of what the words, or the memory, say.
RIDGE_OF_NO_TO_WORDS, REFITTED = 0.5, 0.5
MEMORY_WEIGHT = 0.7
WORTH_SAYING = 0.5  # from this memory on, a tile says that it was remembered


@dataclass(frozen=True)
class Model:
    feedback: Feedback
    targets: Floats
    ridges: Floats
    expansion: Expansion

    def __call__(self, pool: Pool) -> Floats:
        return self.expansion(pool.codes) + _prior(pool)

    def held_out(self) -> Floats:
        """What each marked picture would get from the other marks."""
        fitted = held_out(self.feedback.vectors, self.targets, self.ridges)
        return fitted + _prior(self.feedback.marked)


def fit(feedback: Feedback) -> Model:
    feedback = feedback.decided()
    liked, ratings = feedback.liked, feedback.ratings
    dislike = REPULSION / max(int((~liked).sum()), 1)
    targets = np.where(liked, (ratings - 1) / 4, dislike * (ratings - 3) / 2).astype(np.float32)
    targets -= REFITTED * _prior(feedback.marked)
    ridges = RIDGE / feedback.trust
    if feedback.has_words:
        ridges[~liked] = RIDGE_OF_NO_TO_WORDS
    return Model(feedback, targets, ridges, fit_ridge(feedback.vectors, targets, ridges))


def _prior(pool: Pool) -> Floats:
    return WORDS_WEIGHT * pool.hunches + MEMORY_WEIGHT * pool.memories


@dataclass(frozen=True)
class Auto(Strategy):
    description = "The default, which finds the most"

    remembers: bool = True

    def with_option(self, option: str) -> "Auto":
        if option != "fresh":
            raise ValueError("only 'fresh', which leaves earlier searches out")
        return Auto(remembers=False)

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        if not self.remembers:
            pool, feedback = pool.forgetful(), feedback.forgetful()
        return logistic(6 * fit(feedback)(pool) - 2)

    def choose(
        self, pool: Pool, feedback: Feedback, unseen: Integers, count: int, rng: Chance
    ) -> tuple[Integers, list[str]]:
        rows, _ = super().choose(pool, feedback, unseen, count, rng)
        is_remembered = self.remembers & (pool.memories[rows] >= WORTH_SAYING)
        return rows, np.where(is_remembered, REMEMBERED, "").tolist()
