"""FeaturesRank (Varde et al. 2007): how much each feature counts in what people call similar."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.cluster.hierarchy import cophenet, linkage
from scipy.spatial.distance import pdist
from sklearn.base import BaseEstimator

from picsift.engine.arrays import Doubles, Floats, Integers, mid_ranks
from picsift.engine.checks import whole_number
from picsift.errors import InputError

MOST_PICTURES = 5000  # clustering needs the distances between all of them
FLOOR = 1e-3  # a weight of 0 would get no blame, and so could never rise again


class Column(NamedTuple):
    values: Doubles
    is_category: bool


class FeaturesRank(BaseEstimator):  # type: ignore[misc]
    """Clusters the pictures in levels, and moves the weights by each feature's blame for the
    pairs whose level there is not the given one.

    After `fit`: `weights_` (by name, summing to 1), `ranking_`, `scales_` (each feature's mean
    distance), `errors_` (for each epoch), `error_` (the least) and `stopped_`.
    """

    def __init__(
        self,
        n_levels: int = 4,
        *,
        error_threshold: float = 0.02,
        max_epochs: int = 200,
        learning_rate: float = 0.5,
        metric: str = "euclidean",
        random_state: int | None = 0,
    ) -> None:
        self.n_levels = n_levels
        self.error_threshold = error_threshold
        self.max_epochs = max_epochs
        self.learning_rate = learning_rate
        self.metric = metric
        self.random_state = random_state

    def fit(
        self,
        features: Mapping[str, ArrayLike],
        pairs: ArrayLike,
        levels: ArrayLike,
        sample_weight: ArrayLike | None = None,
    ) -> Self:
        """A feature has a row a picture: a vector, a number, or text for a category. NaN and None
        are missing, and lie at the mean distance from all. A higher level is more alike.
        """
        columns = _columns(features)
        rows, given = _checked(pairs, levels, len(next(iter(columns.values())).values))
        trust = np.ones(len(rows)) if sample_weight is None else np.asarray(sample_weight, float)
        is_telling = rows[:, 0] != rows[:, 1]
        rows, given, trust = rows[is_telling], given[is_telling], trust[is_telling]
        wanted = _binned(given, whole_number("n_levels", self.n_levels, 2))
        pictures, ends = np.unique(np.sort(rows), return_inverse=True)
        if len(pictures) > MOST_PICTURES:
            raise InputError(
                f"The pairs have {len(pictures):,} pictures, and FeaturesRank clusters at most "
                f"{MOST_PICTURES:,}. Give fewer, or use least squares."
            )
        scaled = [_distances(column, pictures, self.metric) for column in columns.values()]
        distances = np.array([some for some, _ in scaled])
        first, second = ends.reshape(-1, 2).T
        places = first * (2 * len(pictures) - first - 1) // 2 + second - first - 1
        if not distances.any():
            raise InputError("No feature differs between these pictures. Give one that does.")
        weights = self._descend(distances, places, wanted, trust / trust.sum())
        self.scales_ = {name: scale for name, (_, scale) in zip(columns, scaled, strict=True)}
        self.weights_ = dict(zip(columns, weights.tolist(), strict=True))
        self.ranking_ = sorted(columns, key=lambda name: -self.weights_[name])
        return self

    def _descend(
        self, distances: Floats, places: Integers, wanted: Integers, trust: Doubles
    ) -> Doubles:
        varies, of_pairs = np.asarray(distances.any(axis=1)), distances[:, places].T
        guess = np.random.default_rng(self.random_state).uniform(0.99, 1.01, len(varies))
        weights = best = guess * varies / (guess @ varies)
        self.errors_: list[float] = []
        self.stopped_ = "max_epochs"
        for epoch in range(whole_number("max_epochs", self.max_epochs, 1)):
            summed = weights.astype(np.float32) @ distances
            steps = _levels(cophenet(linkage(summed, "average"))[places], wanted) - wanted
            self.errors_.append(float(trust @ (steps != 0)))
            if self.errors_[-1] <= min(self.errors_):
                best, self.error_ = weights, self.errors_[-1]
            if self.errors_[-1] <= self.error_threshold:
                self.stopped_ = "error_threshold"
                break
            # No tree fits all levels. A pair whose own distance is right is not the weights' fault.
            steps *= steps * (_levels(summed[places], wanted) - wanted) > 0
            blame = of_pairs * weights / np.maximum(of_pairs @ weights, 1e-12)[:, None]
            rate = self.learning_rate * (1 + epoch / 30)  # fewer errors, and so less blame, later
            weights = np.maximum(weights + rate * (trust * steps) @ blame, FLOOR)
            weights = weights * varies / (weights @ varies)
        return np.asarray(best)


def _levels(heights: Floats, wanted: Integers) -> Integers:
    """How many cuts keep each pair together. Each cut keeps as nearly as it can the
    number of pairs that were given its level or a higher one.
    """
    cuts, counts = np.unique(heights, return_counts=True)
    together, cuts = np.append(0, np.cumsum(counts)), np.append(-1, cuts)
    chosen = [
        cuts[np.abs(together - (wanted >= level).sum()).argmin()]
        for level in range(1, wanted.max() + 1)
    ]
    return np.asarray((heights[:, None] <= chosen).sum(axis=1))


def _binned(levels: Doubles, count: int) -> Integers:
    """From 0 up, by rank. Equal levels stay together, and few enough stay as they are."""
    is_many = len(np.unique(levels)) > count
    bins = np.floor(mid_ranks(levels) * count) if is_many else levels
    return np.unique(bins, return_inverse=True)[1]


def _distances(column: Column, rows: Integers, metric: str) -> tuple[Floats, float]:
    """Between all pictures, over their mean; and that mean."""
    distances = pdist(column.values[rows], metric)
    distances = np.sign(distances) if column.is_category else distances
    if not np.nansum(distances):
        return np.zeros(len(distances), np.float32), 0.0
    scale = float(np.nanmean(distances))
    return np.nan_to_num(distances / scale, nan=1).astype(np.float32), scale


def _column(given: NDArray[Any]) -> Column:
    present = [value for value in given.flat if value is not None] if given.dtype == object else []
    if given.dtype.kind in "US" or any(isinstance(value, str) for value in present):
        codes: dict[object, int] = {}
        numbers = [
            codes.setdefault(value, len(codes))
            if isinstance(value, str | bytes) and value
            else None
            for value in given.reshape(len(given))
        ]
        return Column(np.array(numbers, float)[:, None], True)
    values = given.astype(float).reshape(len(given), -1)
    if given.dtype.kind in "Mm":
        values[np.isnat(given).reshape(values.shape)] = np.nan
    return Column(np.where(np.isfinite(values), values, np.nan), False)


def _columns(features: Mapping[str, ArrayLike]) -> dict[str, Column]:
    try:
        columns = {name: _column(np.asarray(values)) for name, values in features.items()}
    except (AttributeError, TypeError, ValueError) as error:
        raise InputError("Give the features as {name: array with a row a picture}.") from error
    lengths = {name: len(column.values) for name, column in columns.items()}
    if len(set(lengths.values())) != 1:
        raise InputError(f"Give features that all have a row a picture. These have {lengths}.")
    return columns


def _checked(pairs: ArrayLike, levels: ArrayLike, pictures: int) -> tuple[Integers, Doubles]:
    try:
        rows, given = np.asarray(pairs, float), np.asarray(levels, float)
    except (TypeError, ValueError) as error:
        raise InputError("The pairs and their levels must be numbers.") from error
    if given.ndim != 1 or rows.shape != (len(given), 2):
        raise InputError(f"Give m pairs and m levels, not the shapes {rows.shape}, {given.shape}.")
    if not np.isin(rows, np.arange(pictures)).all():
        raise InputError(f"The pairs must be row numbers, from 0 to {pictures - 1}.")
    if not np.isfinite(given).all():
        raise InputError(f"The level of pair {np.isfinite(given).argmin()} is no number.")
    if len(set(given[rows[:, 0] != rows[:, 1]].tolist())) < 2:
        raise InputError("Give pairs of at least two different levels.")
    return rows.astype(np.int64), given
