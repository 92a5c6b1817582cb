"""The default strategy: kernel ridge regression on the ratings."""

import numpy as np

from picsift.engine.arrays import Codes, Floats
from picsift.engine.learning.kernel import fit_ridge
from picsift.engine.strategies.base import BestFirst, Feedback, logistic

RIDGE = 0.1
# Most pictures are unwanted, so a "no" needs to say no more than 0, which is what an unknown
# picture gets. The dislikes share this much below 0, so that a lone "not this" still repels.
REPULSION = 0.5


class Auto(BestFirst):
    description = "The default, which finds the most"

    def score(self, pool: Codes, feedback: Feedback) -> Floats:
        liked, ratings = feedback.liked, feedback.ratings
        dislike = REPULSION / max(int((~liked).sum()), 1)
        targets = np.where(liked, (ratings - 1) / 4, dislike * (ratings - 3) / 2)
        model = fit_ridge(feedback.vectors, targets.astype(np.float32), RIDGE / feedback.trust)
        return logistic(6 * model(pool) - 2)
