"""Reject thresholds for a cascade of classifiers, at a bounded share of errors among the accepted.

Thresholds have a row a stage and a column a class. A stage accepts what reaches the threshold of
the class that it predicts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Doubles, Integers
from picsift.engine.learning import pso

FLIGHTS, STEPS = 4, 80


@dataclass(frozen=True)
class Trial:
    """What each stage (row) made of each input (column)."""

    predicted: Integers
    confidence: Doubles
    wrong: Doubles
    """1 or 0, or the chance of it."""
    classes: int

    def __getitem__(self, inputs: NDArray[np.bool_]) -> "Trial":
        return Trial(
            self.predicted[:, inputs],
            self.confidence[:, inputs],
            self.wrong[:, inputs],
            self.classes,
        )

    def stages(self, chosen: list[int]) -> "Trial":
        return Trial(
            self.predicted[chosen], self.confidence[chosen], self.wrong[chosen], self.classes
        )

    def route(self, thresholds: Doubles) -> Integers:
        return route(thresholds, self.predicted, self.confidence)

    def errors(self, stages: Integers) -> float:
        accepted = np.flatnonzero(stages >= 0)
        return float(self.wrong[stages[accepted], accepted].sum())


def route(thresholds: Doubles, predicted: Integers, confidence: Doubles) -> Integers:
    """Each input's first stage to accept it, or -1."""
    accepts = confidence >= np.take_along_axis(thresholds, predicted, axis=1)
    return np.where(accepts.any(axis=0), accepts.argmax(axis=0), -1)


@dataclass(frozen=True)
class Problem:
    trial: Trial
    max_error: float
    costs: Doubles
    """Of an input settled at each stage, and last, of one that all reject."""

    def loss(self, thresholds: Doubles) -> float:
        """The mean cost. Whatever keeps to the error beats whatever does not."""
        stages = self.trial.route(thresholds)
        excess = self.trial.errors(stages) - self.max_error * (stages >= 0).sum()
        return float(self.costs.max() + excess if excess > 1e-9 else self.costs[stages].mean())

    @cached_property
    def ladders(self) -> list[Doubles]:
        """For each stage and class, the thresholds worth trying, from reject all downwards.

        To accept one more that is right never hurts, so each stops just above a mistake.
        """
        ladders, trial = [], self.trial
        for predicted, confidence, wrong in zip(
            trial.predicted, trial.confidence, trial.wrong, strict=True
        ):
            for own in (predicted == label for label in range(trial.classes)):
                levels, excess = _excess(confidence[own], wrong[own], 0)
                is_last = np.append(excess[1:] > 0, True)[: len(levels)]
                ladders.append(np.append(np.inf, levels[is_last]))
        return ladders


Search = Callable[[Problem, np.random.Generator], Doubles]


def chow(problem: Problem, _: np.random.Generator) -> Doubles:
    """One threshold for all of a stage's classes (Chow 1970)."""
    return _stage_by_stage(problem, _chow)


def fumera(problem: Problem, _: np.random.Generator) -> Doubles:
    """From Chow's, one class's threshold at a time, while that helps (Fumera et al. 2000)."""
    return _stage_by_stage(problem, _fumera)


def swarm(problem: Problem, rng: np.random.Generator) -> Doubles:
    """All thresholds at once (Oliveira et al. 2005). A particle holds places on their ladders,
    finest near the top, since confidences crowd near 1.
    """
    ladders, trial = problem.ladders, problem.trial
    lasts, rungs = np.array([len(ladder) - 1 for ladder in ladders]), np.concatenate(ladders)
    firsts = np.cumsum(lasts + 1) - lasts - 1

    def thresholds(particle: Doubles) -> Doubles:
        return np.reshape(
            rungs[firsts + np.rint(particle**2 * lasts).astype(int)], (-1, trial.classes)
        )

    def particle(bars: Doubles) -> Doubles:
        is_accepted = trial.confidence >= np.take_along_axis(bars, trial.predicted, axis=1)
        least = np.full(bars.shape, np.inf)
        np.minimum.at(
            least,
            (np.nonzero(is_accepted)[0], trial.predicted[is_accepted]),
            trial.confidence[is_accepted],
        )
        places = [
            np.searchsorted(-ladder, -bar) for ladder, bar in zip(ladders, least.flat, strict=True)
        ]
        return np.asarray(np.sqrt(places / np.maximum(lasts, 1)))

    def losses(particles: Doubles) -> Doubles:
        return np.array([problem.loss(thresholds(one)) for one in particles])

    best = np.array([particle(simple(problem, rng)) for simple in (chow, fumera)])
    for _ in range(FLIGHTS):  # a swarm soon settles, and a new one around its best goes further
        best = pso.minimise(losses, best, STEPS, rng)[None]
    return thresholds(best[0])


SEARCHES: dict[str, Search] = {"chow": chow, "fumera": fumera, "pso": swarm}


def _stage_by_stage(problem: Problem, search: Callable[[Trial, float], Doubles]) -> Doubles:
    """Each keeps to the error by itself, on what the earlier ones pass on."""
    trial, rows = problem.trial, []
    for stage in range(len(trial.predicted)):
        rows.append(search(own := trial.stages([stage]), problem.max_error))
        trial = trial[own.route(rows[-1][None]) < 0]
    return np.array(rows)


def _chow(trial: Trial, max_error: float) -> Doubles:
    return np.full(trial.classes, lowest(trial.confidence[0], trial.wrong[0], max_error))


def _fumera(trial: Trial, max_error: float) -> Doubles:
    (predicted,), (confidence,), (wrong,) = trial.predicted, trial.confidence, trial.wrong
    thresholds = _chow(trial, max_error)
    while True:
        accepted = confidence >= thresholds[predicted]
        moves = []
        for label in range(trial.classes):
            own = predicted == label
            spare = (max_error - wrong[accepted & ~own]).sum()
            bar = lowest(confidence[own], wrong[own], max_error, spare)
            moves.append(((confidence[own] >= bar).sum() - accepted[own].sum(), label, bar))
        gain, label, bar = max(moves)
        if gain <= 0:
            return thresholds
        thresholds[label] = bar


def lowest(confidence: Doubles, wrong: Doubles, max_error: float, spare: float = 0) -> float:
    """The threshold that accepts the most, with `spare` errors beyond its own share."""
    levels, excess = _excess(confidence, wrong, max_error)
    fitting = levels[np.cumsum(excess) <= spare + 1e-9]
    return float(fitting[-1]) if len(fitting) else np.inf


def _excess(confidence: Doubles, wrong: Doubles, max_error: float) -> tuple[Doubles, Doubles]:
    """Each level of confidence, from the top, and its errors beyond their share."""
    levels, bins = np.unique(-confidence, return_inverse=True)
    return -levels, np.bincount(bins, wrong - max_error).astype(float)
