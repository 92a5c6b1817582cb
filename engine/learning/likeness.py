"""From pairs with a level of likeness to weights on features, and how far those can be trusted."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Doubles, Floats, Integers, mid_ranks

PRIOR = 60.0  # equal weights count as much as so many pairs of pure noise would
PAIRS_AT_ONCE = 4096
LEAST_TRAINED = 0.125  # of the pairs


@dataclass(frozen=True)
class Judged:
    parts: Sequence[Floats]
    """For each feature, a unit row a picture, or a zero row where it is missing."""
    spreads: Doubles
    """How much each feature's distance varies between pictures at large."""
    pairs: Integers
    distances: Doubles
    levels: Doubles
    """As ranks, with mean 0 and variance 1."""
    trust: Doubles

    @classmethod
    def of(
        cls, parts: Sequence[Floats], spreads: Doubles, pairs: Integers, levels: Doubles
    ) -> Self:
        between = distances(parts, pairs)
        return cls(
            parts, spreads, pairs, between, _standard(mid_ranks(levels)), np.ones(len(pairs))
        )

    @property
    def pictures(self) -> int:
        return len(self.parts[0])


Fit = Callable[[Judged, np.random.Generator | None], Doubles]
"""Weights that sum to 1. Given a generator, it also draws whatever the learner only assumes."""


class Learner(NamedTuple):
    fit: Fit
    draws: int
    groups: int


def distances(parts: Sequence[Floats], pairs: Integers) -> Doubles:
    """One less the cosine. Parts are centred, so a missing one lies at the mean distance."""
    values = np.empty((len(pairs), len(parts)))
    for start in range(0, len(pairs), PAIRS_AT_ONCE):
        first, second = pairs[start : start + PAIRS_AT_ONCE].T
        cosines = [np.einsum("ij,ij->i", part[first], part[second]) for part in parts]
        values[start : start + PAIRS_AT_ONCE] = 1 - np.column_stack(cosines)
    return values


def least_squares(judged: Judged, rng: np.random.Generator | None = None) -> Doubles:
    """Non-negative, and drawn towards equal importance as far as the levels look like noise."""
    from scipy.optimize import nnls

    trust, width = judged.trust, len(judged.spreads)
    table = np.column_stack([judged.distances / judged.spreads, -judged.levels])
    table -= trust @ table / max(trust.sum(), 1e-9)
    moments = table.T * trust @ table
    gram, gain = moments[:-1, :-1], moments[:-1, -1]
    unexplained = moments[-1, -1] - gain @ np.linalg.solve(gram + 1e-6 * np.eye(width), gain)
    noise = (max(unexplained, 0) + 2) / (max(trust.sum() - width - 1, 0) + 2)
    pull = PRIOR * noise * (np.eye(width) - 0.99 / width)
    centre = 1 / width + (rng.normal(0, PRIOR**-0.5, width) if rng else np.zeros(width))
    root = np.linalg.cholesky(gram + pull)
    weights = nnls(root.T, np.linalg.solve(root, gain + pull @ centre))[0]
    return _shares((weights if weights.any() else np.ones(width)) / judged.spreads)


def features_rank(judged: Judged, _: np.random.Generator | None = None) -> Doubles:
    from picsift.engine.learning.featuresrank import FeaturesRank

    used = judged.trust > 0
    if len(np.unique(judged.levels[used])) < 2:
        return _shares(1 / judged.spreads)
    features = {
        str(number): np.where(part.any(axis=1, keepdims=True), part, np.nan)
        for number, part in enumerate(judged.parts)
    }
    fitted = FeaturesRank(metric="cosine").fit(
        features, judged.pairs[used], judged.levels[used], judged.trust[used]
    )
    return _shares(np.array([fitted.weights_[n] / (fitted.scales_[n] or 1) for n in features]))


LEARNERS = {
    "least-squares": Learner(least_squares, draws=60, groups=10),
    "featuresrank": Learner(features_rank, draws=12, groups=4),
}


def importances(weights: Doubles, spreads: Doubles) -> Doubles:
    """Each feature's share in how the distance varies."""
    return _shares(weights * spreads)


def resampled(judged: Judged, learner: Learner) -> Iterator[Doubles]:
    """Weights from a Bayesian bootstrap of the pictures, since pairs that share one err alike."""
    rng = np.random.default_rng(0)
    for _ in range(learner.draws):
        counts = rng.gamma(2, 0.5, judged.pictures)  # so a product of two varies by about 1
        yield learner.fit(replace(judged, trust=counts[judged.pairs].prod(axis=1)), rng)


def held_out(judged: Judged, learner: Learner) -> Iterator[tuple[NDArray[np.bool_], Doubles]]:
    """Sets of pairs, each with its distances by weights that saw neither of their pictures.

    Where that leaves too little, as when all are compared with one, only the pairs are unseen.
    """
    groups = np.random.default_rng(0).permutation(judged.pictures) % learner.groups
    ends = np.sort(groups[judged.pairs])
    for both in combinations_with_replacement(range(learner.groups), 2):
        tested, apart = (ends == both).all(axis=1), ~np.isin(ends, both).any(axis=1)
        trained = apart if apart.mean() >= LEAST_TRAINED else ~tested
        if tested.any():
            weights = learner.fit(replace(judged, trust=trained.astype(float)), None)
            yield tested, _standard(judged.distances @ weights)[tested]


def agreement(distances: Doubles, levels: Doubles) -> float:
    """Spearman's correlation of nearness with the levels."""
    return float(-(_standard(mid_ranks(distances)) * _standard(mid_ranks(levels))).mean())


def most_telling(candidates: Doubles, draws: Doubles) -> int:
    """The pair on whose distance the plausible weights disagree most."""
    guesses = (candidates - 1) @ draws.T
    return int((guesses / (guesses.std(axis=0) + 1e-9)).var(axis=1).argmax())


def _standard(values: Doubles) -> Doubles:
    return (values - values.mean()) / (values.std() or 1) if len(values) else values


def _shares(values: Doubles) -> Doubles:
    return np.asarray(values / values.sum(axis=-1, keepdims=True))
