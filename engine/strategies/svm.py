"""Classic relevance feedback: a class-balanced support vector machine on the ratings."""

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.learning.kernel import Expansion, kernel
from picsift.engine.strategies.base import Feedback, Pool, Strategy, logistic

COST = 3.0
WORDS_WEIGHT = 0.25


class Svm(Strategy):
    description = "Draw a line between yes and no"

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        feedback = feedback.decided()
        liked = feedback.liked
        has_both = liked.any() and not liked.all()
        margins = (_boundary if has_both else _closeness)(feedback)(pool.codes)
        return logistic(2 * (margins + WORDS_WEIGHT * pool.hunches))


def _boundary(feedback: Feedback) -> Expansion:
    from sklearn.svm import SVC  # slow to import, and a first page never needs it

    vectors = feedback.vectors
    machine = SVC(C=COST, kernel="precomputed", class_weight="balanced")
    machine.fit(kernel(vectors, vectors), feedback.liked, sample_weight=feedback.trust)
    coefficients = machine.dual_coef_[0].astype(np.float32)
    return Expansion(vectors[machine.support_], coefficients, machine.intercept_[0])


def _closeness(feedback: Feedback) -> Expansion:
    """One class has no boundary: rank by nearness to the liked, or distance from the disliked."""
    votes = np.where(feedback.liked, 1, -1) * feedback.trust / max(len(feedback.trust), 1)
    return Expansion(feedback.vectors, votes.astype(np.float32))
