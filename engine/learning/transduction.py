"""Classes for all from labels on a few, with the help of how the unlabelled ones lie."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from picsift.engine.arrays import Floats, Integers, unit
from picsift.engine.learning.kernel import kernel
from picsift.engine.learning.spread import representatives

NEIGHBOURS, STEPS, PULL = 10, 6, 0.85
RIDGE = 0.3
KEPT_OF_THE_REST = 0.3  # of the directions in which the classes' means do not differ
FAR = 0.6
CANDIDATES, ROUNDS = 1500, 10
# Log-odds that a picture's class is among the labelled ones, and that the guess is then right.
# They were fitted on simulated sorts; docs/sorting.md says which.
KNOWN = {
    "constant": -2.33,
    "sameness": 1.23,
    "nearness": 2.51,
    "cover": -5.49,
    "lead": 1.15,
    "margin": 1.65,
}
RIGHT = {"constant": 1.01, "margin": 1.58, "record": 1.72}


class Guesses(NamedTuple):
    classes: Integers
    confidence: Floats
    """An estimate of the chance that each is right."""

    def at(self, rows: Integers) -> "Guesses":
        return Guesses(self.classes[rows], self.confidence[rows])


@dataclass(frozen=True)
class Neighbourhood:
    vectors: Floats

    @cached_property
    def graph(self) -> Any:
        """Each row takes a weighted mean of its neighbours, in either direction."""
        count = min(NEIGHBOURS, max(len(self.vectors) // 10, 1))
        columns, weights = [], []
        for start in range(0, len(self.vectors), 512):
            cosines = self.vectors[start : start + 512] @ self.vectors.T
            np.fill_diagonal(cosines[:, start:], -1)
            columns.append(np.argpartition(cosines, -count, axis=1)[:, -count:].copy())
            weights.append(np.take_along_axis(cosines, columns[-1], axis=1).clip(0) ** 3)
        rows = np.arange(len(self.vectors)).repeat(count)
        edges = np.vstack(weights).ravel(), (rows, np.vstack(columns).ravel())
        graph = sparse.csr_array(edges, shape=(len(self.vectors),) * 2)
        return sparse.diags_array(1 / ((graph + graph.T).sum(axis=1) + 1e-9)) @ (graph + graph.T)

    @cached_property
    def smoothed(self) -> Floats:
        """Drawn towards their neighbours, so that a cluster shrinks to nearly a point."""
        vectors = self.vectors
        for _ in range(STEPS):
            vectors = PULL * (self.graph @ vectors) + (1 - PULL) * self.vectors
        return unit(vectors)


def classify(pictures: Neighbourhood, rows: Integers, labels: Integers) -> Guesses:
    """A first guess shows which directions part the classes, and a second is made along those."""
    targets = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    near, inverse = _regression(pictures.smoothed, rows)
    first = near @ (inverse @ targets)
    leads = np.minimum(margins(first), 1)
    first[rows], leads[rows] = targets, 5
    parted = Neighbourhood(_discriminant(pictures.vectors, first.argmax(axis=1), leads))
    again, its_inverse = _regression(parted.smoothed, rows)
    scores = (again @ (its_inverse @ targets)).clip(0)
    classes, best = scores.argmax(axis=1), scores.max(axis=1)

    held_out = targets - inverse @ targets / np.diag(inverse)[:, None]
    right = (held_out.argmax(axis=1) == labels)[np.bincount(labels)[labels] > 1]
    nearest = np.where(classes[:, None] == labels, near, 0).max(axis=1).clip(0.01, 1)
    signs = {
        "constant": 1.0,
        "sameness": -np.log(1.02 - nearest),
        "nearness": np.log(nearest),
        "cover": np.log(nearest) * nearest.mean(),
        "lead": np.log(best.clip(0.01) / (scores.sum(axis=1) - best + 0.05)),
        "margin": leads * (first.argmax(axis=1) == classes),
        "record": np.log((right.sum() + 3) / ((~right).sum() + 1)).clip(0.3, 3),
    }
    known, sure = (
        expit(sum(c * signs[name] for name, c in some.items())) for some in (KNOWN, RIGHT)
    )
    # A class that nobody named often leads clearly, but lies further from the labels than most.
    usual = np.median(nearest[known >= np.quantile(known, 0.6)])
    confidence = (known * sure * np.minimum(nearest / (FAR * usual), 1) ** 2).astype(np.float32)
    classes[rows], confidence[rows] = labels, 1
    return Guesses(classes, confidence)


def telling(pictures: Neighbourhood, taken: Integers, doubt: Floats, count: int) -> Integers:
    """Rows at the centres of clusters, mostly where there is `doubt`, and away from the `taken`."""
    vectors, rng = pictures.smoothed, np.random.default_rng(0)
    free = np.delete(np.arange(len(vectors)), taken)
    if count >= len(free):
        return free
    candidates = rng.permutation(free)[: max(CANDIDATES, count)]
    weights = doubt.astype(float) + 0.02
    crowd = vectors[rng.choice(len(vectors), CANDIDATES, p=weights / weights.sum())]
    centres = vectors[
        candidates[representatives(vectors[candidates], crowd, vectors[taken], count)]
    ]
    served = (vectors @ vectors[taken].T).max(axis=1, initial=-1)
    for _ in range(ROUNDS):
        cosines = vectors @ centres.T
        pulls = (
            weights * (cosines.max(axis=1) > served),
            (cosines.argmax(axis=1), np.arange(len(vectors))),
        )
        centres = unit(sparse.csr_array(pulls, shape=cosines.T.shape) @ vectors + 1e-6 * centres)
    picks: list[int] = []
    for cosines in centres @ vectors[free].T:
        cosines[picks] = -2
        picks.append(int(cosines.argmax()))
    return np.take(free, picks)


def _regression(vectors: Floats, rows: Integers) -> tuple[Floats, Floats]:
    near = kernel(vectors, vectors[rows])
    return near, np.linalg.inv(near[rows] + RIDGE * np.eye(len(rows))).astype(np.float32)


def margins(scores: Floats) -> Floats:
    second, best = np.partition(scores, -2, axis=1)[:, -2:].T.clip(0)
    return np.asarray(best - second)


def _discriminant(vectors: Floats, classes: Integers, weights: Floats) -> Floats:
    members = np.eye(classes.max() + 1, dtype=np.float32)[classes] * weights[:, None]
    means = members.T @ vectors / (members.sum(axis=0)[:, None] + 1e-6)
    within = (vectors - means[classes]) * np.sqrt(weights / weights.sum())[:, None]
    variances, axes = np.linalg.eigh(within.T @ within)
    turn = axes / np.sqrt(variances.clip(0) + variances.mean() + 1e-6)
    between = np.linalg.svd(means @ turn, full_matrices=False)[2]
    kept = (1 - KEPT_OF_THE_REST) * turn @ between.T @ between + KEPT_OF_THE_REST * turn
    return unit(vectors @ kept)
