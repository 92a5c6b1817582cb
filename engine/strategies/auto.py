"""The default strategy: kernel ridge regression on the ratings."""

from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.learning.kernel import Expansion, fit_ridge, held_out
from picsift.engine.strategies.base import BestFirst, Feedback, Pool, logistic

RIDGE = 0.1
# Most pictures are unwanted, so a "no" needs to say no more than 0, which is what an unknown
# picture gets. The dislikes share this much below 0, so that a lone "not this" still repels.
REPULSION = 0.5
WORDS_WEIGHT = 0.1
# A "no" among the words' best matches lies close to many a "yes". So it is trusted less, and the
# marks may undo only half of what the words say.
RIDGE_OF_NO_TO_WORDS, WORDS_REFITTED = 0.5, 0.5


@dataclass(frozen=True)
class Model:
    feedback: Feedback
    targets: Floats
    ridges: Floats
    expansion: Expansion

    def __call__(self, pool: Pool) -> Floats:
        return self.expansion(pool.codes) + WORDS_WEIGHT * pool.hunches

    def held_out(self) -> Floats:
        """What each marked picture would get from the other marks."""
        fitted = held_out(self.feedback.vectors, self.targets, self.ridges)
        return fitted + WORDS_WEIGHT * self.feedback.hunches


def fit(feedback: Feedback) -> Model:
    liked, ratings = feedback.liked, feedback.ratings
    dislike = REPULSION / max(int((~liked).sum()), 1)
    targets = np.where(liked, (ratings - 1) / 4, dislike * (ratings - 3) / 2).astype(np.float32)
    targets -= WORDS_REFITTED * WORDS_WEIGHT * feedback.hunches
    ridges = RIDGE / feedback.trust
    if feedback.has_words:
        ridges[~liked] = RIDGE_OF_NO_TO_WORDS
    return Model(feedback, targets, ridges, fit_ridge(feedback.vectors, targets, ridges))


class Auto(BestFirst):
    description = "The default, which finds the most"

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        return logistic(6 * fit(feedback)(pool) - 2)
