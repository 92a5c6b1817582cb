"""An interactive genetic algorithm, helped by an SVM that learns the user's taste."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Chance, Floats, Integers, largest, unit
from picsift.engine.learning.ga import GeneticAlgorithm
from picsift.engine.learning.kernel import Expansion, kernel
from picsift.engine.strategies.base import Feedback, Pool, Strategy, logistic

GENES = 48  # the leading components of a picture's vector
ELITES = 2
COST, TOLERANCE = 1.0, 0.05
WORDS_WEIGHT = 0.1


@dataclass(frozen=True)
class Evolve(Strategy):
    description = "From nothing but a taste: give each page stars, and it breeds the next"

    share: float = 2 / 3
    """Of each generation, how much the SVM puts in. 0 is the plain interactive GA."""

    def with_option(self, option: str) -> "Evolve":
        with suppress(ValueError):
            if 0 <= float(option) <= 1:
                return Evolve(float(option))
        raise ValueError("the share of a page that its SVM suggests, from 0 to 1")

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        return logistic(4 * (_taste(feedback)(pool.codes) + WORDS_WEIGHT * pool.hunches) - 2)

    def can_choose(self, feedback: Feedback) -> bool:
        """A plain GA breeds whatever it has. With no good parent, a tour finds one far sooner."""
        return feedback.is_guiding or (not self.share and len(feedback.ratings) > 0)

    def choose(
        self, pool: Pool, feedback: Feedback, unseen: Integers, count: int, rng: Chance
    ) -> tuple[Integers, list[str]]:
        suggested = round(self.share * count) if len(feedback.ratings) else count
        rows = unseen[:0]
        if suggested:
            rows, _ = super().choose(pool, feedback, unseen, suggested, rng)
        if suggested == count:
            return rows, ["suggested"] * count
        left = unseen[~np.isin(unseen, rows)]
        genes, parents = unit(pool.codes[left][:, :GENES]), _parents(feedback)
        brood = GeneticAlgorithm().breed(
            unit(feedback.vectors[parents, :GENES]),
            feedback.ratings[parents].astype(np.float32),
            count - suggested,
            genes[:1000].std(axis=0),
            rng,
        )
        children = left[_nearest(genes, brood.genes)]
        return np.concatenate([rows, children]), ["suggested"] * suggested + brood.origins


def _parents(feedback: Feedback) -> Integers:
    """The last generation, and the best of all so far. Newest first, which settles ties."""
    newest = np.arange(len(feedback.ratings))[::-1]
    is_parent = feedback.pages[newest] == feedback.pages.max()
    is_parent[largest(feedback.ratings[newest].astype(np.float32), ELITES)] = True
    return np.compress(is_parent, newest)


def _nearest(pictures: Floats, children: Floats) -> list[int]:
    """Each child becomes the nearest picture that no other has become."""
    rows: list[int] = []
    for child in children:
        likeness = pictures @ child
        likeness[rows] = -np.inf
        rows.append(int(likeness.argmax()))
    return rows


def _taste(feedback: Feedback) -> Expansion:
    """Support vector regression on the stars, from 0 for one star to 1 for five."""
    if not len(feedback.ratings):
        return Expansion(feedback.vectors, feedback.trust)
    from sklearn.svm import SVR  # slow to import, and a first page never needs it

    # The zero vector is a picture like no other. Giving it two stars keeps ratings that are all
    # alike from fitting a constant.
    vectors = np.vstack([feedback.vectors, np.zeros_like(feedback.vectors[:1])])
    stars, trust = np.append(feedback.ratings, 2), np.append(feedback.trust, 1)
    machine = SVR(kernel="precomputed", C=COST, epsilon=TOLERANCE)
    machine.fit(kernel(vectors, vectors), (stars - 1) / 4, sample_weight=trust)
    coefficients = machine.dual_coef_[0].astype(np.float32)
    return Expansion(vectors[machine.support_], coefficients, machine.intercept_[0])
