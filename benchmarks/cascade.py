"""The paper's experiment: a cascade of classifiers on growing feature sets, for digits."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
from scipy.ndimage import affine_transform
from sklearn.base import BaseEstimator
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import scale

import picsift
from benchmarks import common
from benchmarks.exact import exact
from picsift.engine.arrays import Doubles, Integers
from picsift.engine.learning.thresholds import SEARCHES, Problem, Trial

RESAMPLES = 200


class Recorded(BaseEstimator):  # type: ignore[misc]
    """A trained classifier's answers, by the row number that it is given."""

    def __init__(self, chances: Doubles) -> None:
        self.chances = chances

    def __sklearn_clone__(self) -> "Recorded":
        return self

    def fit(self, *_: object) -> "Recorded":
        return self

    def predict_proba(self, rows: Integers) -> Doubles:
        return self.chances[rows]


def upright(digit: Doubles) -> Doubles:
    """Centred, and sheared until it no longer leans."""
    places, weights = np.indices(digit.shape).reshape(2, -1), digit.ravel()
    spread = np.cov(places, aweights=weights)
    shear = np.array([[1, 0], [spread[0, 1] / spread[0, 0], 1]])
    offset = np.average(places, axis=1, weights=weights) - shear @ [13.5, 13.5]
    return np.asarray(affine_transform(digit, shear, offset, order=1))


def pooled(digits: Doubles, side: int) -> Doubles:
    step = 28 // side
    return np.asarray(digits.reshape(-1, side, step, side, step).mean(axis=(2, 4))).reshape(
        len(digits), -1
    )


def trained(features: Doubles, labels: Integers, count: int) -> Recorded:
    """On the first `count` rows."""
    network = MLPClassifier((256, 128), alpha=0.01, early_stopping=count > 5000, random_state=0)
    return Recorded(network.fit(features[:count], labels[:count]).predict_proba(features))


def trial(stages: Sequence[Recorded], labels: Integers, rows: Integers) -> Trial:
    chances = np.array([stage.chances[rows] for stage in stages], float)
    predicted = chances.argmax(axis=2)
    return Trial(predicted, chances.max(axis=2), (predicted != labels[rows]).astype(float), 10)


def share_and_error(some: Trial, thresholds: Doubles) -> tuple[float, float]:
    stages = some.route(thresholds)
    return float((stages >= 0).mean()), some.errors(stages) / max(int((stages >= 0).sum()), 1)


def experiment(
    sets: list[Doubles], labels: Integers, edges: tuple[int, int], max_error: float
) -> dict[str, dict[str, float]]:
    """The `edges` part the rows for training, for tuning and certifying, and for the test."""
    stages = [trained(features, labels, edges[0]) for features in sets]
    held, test = np.arange(*edges), np.arange(edges[1], len(labels))
    costs, rows = np.cumsum([features.shape[1] for features in sets]), {}
    tuning = trial(stages[:1], labels, held)
    for name, search in (SEARCHES | {"exact": exact}).items():
        bars = search(Problem(tuning, max_error, np.array([0, 1.0])), np.random.default_rng(0))
        figures = (
            *share_and_error(tuning, bars),
            *share_and_error(trial(stages[:1], labels, test), bars),
        )
        titles = "tuning: settled %", "tuning: error %", "test: settled %", "test: error %"
        rows[f"first stage, {name}"] = dict(zip(titles, np.multiply(100, figures), strict=True))

    def fitted(search: str, some: Integers, seed: int = 0) -> Any:
        cascade = picsift.RejectCascade(
            stages, list(costs), max_error, search, held_out=0.97, random_state=seed
        )
        with warnings.catch_warnings(action="ignore"):
            return cascade.fit(some, labels[some])

    for name in SEARCHES:
        cascade = fitted(name, held)
        routes, is_wrong = cascade.route(test), cascade.predict(test) != labels[test]
        rows[f"cascade, {name}"] = {
            "saved %": 100 * (1 - costs[routes].mean() / sets[-1].shape[1]),
            "at stage one %": 100 * (routes == 0).mean(),
            "rejected %": 100 * (routes < 0).mean(),
            "error %": 100 * is_wrong[routes >= 0].mean(),
            "certified %": 100 * cascade.certified_error_,
            "accuracy %": 100 * (1 - is_wrong.mean()),
            "of the last alone %": 100 * (1 - trial(stages[-1:], labels, test).wrong.mean()),
        }
    every, rng, outcomes = np.append(held, test), np.random.default_rng(0), []
    for seed in range(RESAMPLES):
        cascade = fitted("pso", rng.choice(every, len(held)), seed)
        _, error = share_and_error(trial(stages, labels, every), cascade.thresholds_)
        outcomes.append((error <= cascade.certified_error_, cascade.is_certified_))
    rows["resamples"] = dict(
        zip(("bound holds", "certified"), np.mean(outcomes, axis=0), strict=True)
    )
    return rows


def mnist(data: Path) -> tuple[list[Doubles], Integers, tuple[int, int], float]:
    file = np.load(data / "digits/mnist.npz")
    digits, labels = (np.concatenate([file[f"{n}_train"], file[f"{n}_test"]]) for n in "xy")
    digits = np.array([upright(digit / np.float32(255)) for digit in digits])
    sets = [pooled(digits, side) for side in (7, 14, 28)]
    return sets, labels.astype(int), (36_000, 60_000), 0.005


def mfeat(data: Path) -> tuple[list[Doubles], Integers, tuple[int, int], float]:
    file, order = np.load(data / "digits/mfeat.npz"), np.random.default_rng(0).permutation(2000)
    blocks = [scale(file[name][order]) for name in ("mor", "kar", "zer", "fou", "fac", "pix")]
    sets = [np.hstack(blocks[:count]) for count in (2, 4, 6)]
    return sets, file["y"][order].astype(int), (700, 1600), 0.02


@click.command("cascade", help=__doc__)
@common.data
@common.as_json
def command(data: Path, as_json: bool) -> None:
    rows: dict[str, dict[str, float]] = {}
    for name, (sets, labels, edges, max_error) in (("mnist", mnist(data)), ("mfeat", mfeat(data))):
        rows |= {f"{name}: {k}": v for k, v in experiment(sets, labels, edges, max_error).items()}
    common.report(rows, as_json)
