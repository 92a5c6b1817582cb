"""Diverse density (Maron and Lozano-Perez 1998): points that lie near some instance of every
positive bag, and far from all instances of the negative ones.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Integers
from picsift.engine.learning.mil.bags import Bags, Reals

NEAREST, FARTHEST = 1e-3, 30.0  # beyond these, logarithms would overflow or vanish
CELLS_AT_ONCE = 1 << 18
FIRST_STRIDE = 0.05  # for instances whose columns vary by about 1
STIFFNESS = 1.0  # holds the scales near their start; free, they would fit a few bags by heart


class Prototypes(NamedTuple):
    centres: Reals
    scales: Reals

    @classmethod
    def joined(cls, parts: Iterable["Prototypes"]) -> "Prototypes":
        return cls(*(np.concatenate(arrays) for arrays in zip(*parts, strict=True)))

    def distances(self, instances: Reals) -> Reals:
        """Squared, under each prototype's own scales: a row an instance, a column a prototype."""
        weights = self.scales**2
        cross = instances**2 @ weights.T - 2 * instances @ (weights * self.centres).T
        return np.asarray(np.maximum(cross + (weights * self.centres**2).sum(axis=1), 0))

    def where(self, rows: Integers) -> "Prototypes":
        return Prototypes(self.centres[rows], self.scales[rows])


def log_density(
    points: Prototypes, bags: Bags, is_positive: NDArray[np.bool_]
) -> tuple[Reals, Prototypes]:
    """At each point, by the noisy-or model; and its gradient."""
    distances = np.maximum(points.distances(bags.instances), NEAREST)
    nearest = bags.reduce(np.minimum, distances)
    # A far positive bag is moved to the brink and charged for the way, which keeps its pull.
    moved = np.maximum(nearest - FARTHEST / 2, 0) * is_positive[:, None]
    near = np.exp(-np.minimum(distances - bags.spread(moved), FARTHEST))
    misses = bags.reduce(np.add, np.log1p(-near))
    hits = -np.expm1(misses)
    values = np.where(is_positive[:, None], np.log(hits) - moved, misses).sum(axis=0)
    slopes = bags.spread(np.where(is_positive[:, None], 1 - 1 / hits, 1)) * near / (1 - near)
    total, first = slopes.sum(axis=0)[:, None], slopes.T @ bags.instances
    second, (centres, scales) = slopes.T @ bags.instances**2, points
    return values, Prototypes(
        2 * scales**2 * (total * centres - first),
        2 * scales * (second - 2 * centres * first + total * centres**2),
    )


def climb(
    starts: Prototypes, bags: Bags, is_positive: NDArray[np.bool_], stops: Sequence[int]
) -> list[tuple[Prototypes, Reals]]:
    """Where the starts have got to after each of these numbers of steps, and the log densities."""
    rows = np.arange(len(starts.centres))
    batches = np.array_split(
        rows, min(len(rows) * len(bags.instances) // CELLS_AT_ONCE, len(rows) // 16) + 1
    )
    ways = [
        list(islice(_steps(starts.where(some), bags, is_positive), max(stops) + 1))
        for some in batches
    ]
    return [
        (
            Prototypes.joined(way[stop][0] for way in ways),
            np.concatenate([way[stop][1] for way in ways]),
        )
        for stop in stops
    ]


def _steps(
    starts: Prototypes, bags: Bags, is_positive: NDArray[np.bool_]
) -> Iterator[tuple[Prototypes, Reals]]:
    """By Rprop, which needs no line search, so that all starts share each matrix product."""
    state = np.stack([starts.centres, np.zeros_like(starts.centres)])  # then the scales' logs
    strides, last = np.full_like(state, FIRST_STRIDE), np.zeros_like(state)
    while True:
        points = Prototypes(state[0], starts.scales * np.exp(state[1]))
        values, slope = log_density(points, bags, is_positive)
        yield points, values
        signs = np.sign([slope.centres, slope.scales * points.scales - STIFFNESS * state[1]])
        turns = signs * last
        strides[turns < 0] *= 0.5
        strides[turns > 0] *= 1.2
        last = signs * (turns >= 0)
        state = state + np.minimum(strides, 5 * FIRST_STRIDE, out=strides) * last


def distinct(points: Prototypes, values: Reals, apart: float, count: int) -> Integers:
    """The strongest optima, less any within a squared distance of `apart` of a stronger one."""
    gaps = points.distances(points.centres)
    kept: list[int] = []
    for row in np.argsort(-values, kind="stable").tolist():
        if len(kept) < count and not (gaps[row, kept] < apart).any():
            kept.append(row)
    return np.array(kept, np.int64)
