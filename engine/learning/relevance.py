"""From scores to chances: which pictures are probably wanted, and about how many.

Marks come from the top of a ranking, so alone they say little of its depths. The shape of the
scores says more: a kind ends where pictures thin out, before the crowd of unrelated ones.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Doubles, Floats

# By logistic regression on simulated searches; docs/methods.md says which.
COEFFICIENTS = {
    "constant": -5.0,
    "score": 1.5,
    "above_crowd": 1.4,
    "share_of_top": 6.7,
    "crowding": -1.35,
    "marks": 0.72,
    "shortfall": -100.0,
}
TYPICAL_EDGE = 0.3
MARKS_MEAN, MARKS_VARIANCE, MARK_WEIGHT = np.array([-1.0, 12.0]), np.array([1.5, 9.0]), 0.5
LASTING_DOUBT = 0.9  # in log-odds: what no number of marks removes
OPEN_END = 3.0
KNOTS = 512
LEAST_CHANCE = 0.07


@dataclass(frozen=True)
class Evidence:
    scores: Floats
    """Of the pictures that nothing was said about."""
    held_out: Floats
    """Each marked picture's score, had it not been marked."""
    liked: NDArray[np.bool_]
    shortfall: float = 0.0
    """By how much the best pictures miss a good match with the words, if there are words."""


@dataclass(frozen=True)
class Odds:
    """A rising curve from score to the log-odds of being wanted."""

    scores: Doubles
    log_odds: Doubles
    doubt: float
    """By how much the whole curve may be off."""

    def __call__(self, scores: Floats) -> Doubles:
        return np.interp(scores, self.scores, self.log_odds)


def fit_odds(evidence: Evidence) -> Odds:
    crowd = np.sort(np.concatenate([evidence.scores, evidence.held_out]).astype(np.float64))
    crowd = crowd if len(crowd) else np.zeros(1)
    knots = np.linspace(crowd[0], crowd[-1] + 1e-6, KNOTS)
    level, doubt = _level_of_marks(evidence)
    terms = _terms(knots, crowd) | {
        "marks": level,
        "shortfall": evidence.shortfall / (1 + evidence.liked.sum()),
    }
    log_odds = sum(COEFFICIENTS[name] * term for name, term in terms.items())
    return Odds(
        knots, np.maximum.accumulate(log_odds) + 1e-3 * knots, math.hypot(doubt, LASTING_DOUBT)
    )


def best_count(log_odds: Doubles) -> int:
    """Where to cut a falling sequence for the best expected F1, leaving out all long shots."""
    chances = chance(log_odds)
    likely = chances[chances >= LEAST_CHANCE]
    f1 = np.cumsum(likely) / (np.arange(1, len(likely) + 1) + chances.sum())
    return int(f1.argmax()) + 1 if len(likely) else 0


def count_range(log_odds: Doubles, doubt: float, liked: NDArray[np.bool_]) -> tuple[int, int]:
    """How many are wanted: the curve may lie lower or higher, and chance does the rest."""
    # Where nearly every mark is a yes, the end of the kind has not come into sight.
    open_end = OPEN_END * (liked.sum() / (len(liked) + 1)) ** 4
    low, high = (chance(log_odds + shift).sum() for shift in (-doubt, doubt + open_end))
    return max(int(low - np.sqrt(low)), 0), min(round(high + np.sqrt(high)), len(log_odds))


def chance(log_odds: Doubles) -> Doubles:
    return np.asarray(0.5 + 0.5 * np.tanh(log_odds / 2))


def _terms(scores: Doubles, crowd: Doubles) -> dict[str, Doubles | float]:
    def log_rank(values: Doubles) -> Doubles:
        return np.asarray(np.log(len(crowd) - np.searchsorted(crowd, values) + 3.0))

    middle, top = np.median(crowd), crowd[-min(12, len(crowd))]
    spread = middle - np.quantile(crowd, 0.16) + 1e-3  # of the lower side, where none is wanted
    lead = np.maximum(scores - middle, 0)
    return {
        "constant": 1.0,
        "score": np.arcsinh(5 * scores),
        "above_crowd": np.arcsinh((scores - middle) / spread / 3),
        "share_of_top": np.minimum(lead / max(top - middle, 0.02), 1.5),
        "crowding": log_rank(middle + lead / 2) - log_rank(scores),
    }


def _level_of_marks(evidence: Evidence) -> tuple[float, float]:
    """The log-odds at a typical edge, and its deviation, by Bayesian logistic regression."""
    rows = np.column_stack([np.ones(len(evidence.liked)), evidence.held_out - TYPICAL_EDGE])
    line = MARKS_MEAN.copy()
    for _ in range(25):
        chances = chance(rows @ line)
        slope = MARK_WEIGHT * rows.T @ (evidence.liked - chances)
        curvature = MARK_WEIGHT * rows.T * (chances * (1 - chances)) @ rows
        curvature += np.diag(1 / MARKS_VARIANCE)
        step = np.linalg.solve(curvature, slope - (line - MARKS_MEAN) / MARKS_VARIANCE)
        line += step / max(1, np.sqrt(step @ curvature @ step) / 3)
    return float(line[0]), float(np.sqrt(np.linalg.inv(curvature)[0, 0]))
