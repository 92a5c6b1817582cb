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

STEPS = 300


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
        """For each stage and class, the thresholds that differ in effect."""
        return [
            np.append(np.unique(confidence[predicted == label]), np.inf)
            for predicted, confidence in zip(
                self.trial.predicted, self.trial.confidence, strict=True
            )
            for label in range(self.trial.classes)
        ]


Search = Callable[[Problem, np.random.Generator], Doubles]


def chow(problem: Problem, _: np.random.Generator) -> Doubles:
    """One threshold for all of a stage's classes (Chow 1970)."""
    return _stage_by_stage(problem, _chow)


def fumera(problem: Problem, _: np.random.Generator) -> Doubles:
    """From Chow's, one class's threshold at a time, while that helps (Fumera et al. 2000)."""
    return _stage_by_stage(problem, _fumera)


def swarm(problem: Problem, rng: np.random.Generator) -> Doubles:
    """All thresholds at once (Oliveira et al. 2005). A particle holds their ranks, since
    confidences crowd near 1.
    """
    ladders, shape = problem.ladders, (len(problem.trial.predicted), problem.trial.classes)
    tops, rungs = np.array([len(ladder) - 1 for ladder in ladders]), np.concatenate(ladders)
    firsts = np.cumsum(tops + 1) - tops - 1

    def thresholds(particle: Doubles) -> Doubles:
        return np.reshape(rungs[firsts + np.rint(particle * tops).astype(int)], shape)

    seeds = [
        list(map(np.searchsorted, ladders, simple(problem, rng).ravel()))
        for simple in (chow, fumera)
    ]
    best = pso.minimise(
        lambda particles: np.array([problem.loss(thresholds(one)) for one in particles]),
        np.array(seeds) / np.maximum(tops, 1),
        STEPS,
        rng,
    )
    return thresholds(best)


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
    levels, bins = np.unique(-confidence, return_inverse=True)
    excess = np.cumsum(np.bincount(bins, wrong - max_error))
    fitting = levels[excess <= spare + 1e-9]
    return float(-fitting[-1]) if len(fitting) else np.inf
