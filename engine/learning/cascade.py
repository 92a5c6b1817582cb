"""A cascade of classifiers that pass on what they are unsure of, with a certified error."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.utils.validation import check_is_fitted

from picsift.engine.arrays import Doubles, Integers
from picsift.engine.checks import share
from picsift.engine.learning import bounds
from picsift.engine.learning.thresholds import SEARCHES, Problem, Trial, route
from picsift.errors import InputError

# Per-class thresholds overfit, so each of these shares of the error is tuned for, and then tested.
# Chow's are always tested too, since with few rows only they may pass.
MARGINS = 0.15, 0.3, 0.42, 0.54, 0.66, 0.78, 0.9
REJECTION = 2.0  # by default it costs this many times the dearest stage, on top of that


class Tested(NamedTuple):
    thresholds: Doubles
    error: float
    bound: float
    cost: float


class RejectCascade(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The rows are split at random: for training, for tuning thresholds, and for certifying.

    After `fit`: `stages_`, `thresholds_`, and from the certifying rows `shares_` (settled at each
    stage), `rejected_`, `cost_` (the mean), `total_cost_`, `error_`, `certified_error_`,
    `is_certified_` and `rows_needed_`.
    """

    def __init__(
        self,
        stages: Sequence[Any],
        costs: Sequence[float],
        max_error: float = 0.005,
        search: str = "pso",
        *,
        reject_cost: float | None = None,
        held_out: float = 0.4,
        random_state: int | None = 0,
    ) -> None:
        self.stages = stages
        self.costs = costs
        self.max_error = max_error
        self.search = search
        self.reject_cost = reject_cost
        self.held_out = held_out
        self.random_state = random_state

    def fit(self, X: Any, y: ArrayLike) -> Self:
        costs, labels, X = self._checked_costs(), np.asarray(y), _table(X)
        if labels.shape != X.shape[:1]:
            raise InputError(f"X has {X.shape[0]} rows, and y the shape {labels.shape}.")
        self.classes_, codes = np.unique(labels, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("y has only one class. Give rows of at least two.")
        rng = np.random.default_rng(self.random_state)
        train, tune, certify = _split(codes, share("held_out", self.held_out) / 2, rng)
        self.stages_ = [clone(stage).fit(_rows(X, train), labels[train]) for stage in self.stages]
        self.tuning_, check = (self._trial(_rows(X, rows), codes[rows]) for rows in (tune, certify))

        searches = dict.fromkeys(["chow", self.search])
        tested = [
            self._test(name, check, costs, bounds.RISK / len(searches), rng) for name in searches
        ]
        passed = [one for some in tested for one in some if one.bound <= self.max_error]
        chosen = min(passed, key=lambda one: one.cost, default=tested[0][0])
        self.thresholds_, self.error_ = chosen.thresholds, chosen.error
        self.certified_error_ = max(chosen.bound, self.max_error)
        self._report(check.route(self.thresholds_), len(labels))
        return self

    def route(self, X: Any) -> Integers:
        """Each row's accepting stage, or -1."""
        return self._run(X)[0]

    def predict(self, X: Any) -> NDArray[Any]:
        """A row that all stages reject gets the last one's guess."""
        _, guesses = self._run(X)
        return np.take(self.classes_, guesses)

    def _test(
        self, search: str, check: Trial, costs: Doubles, risk: float, rng: np.random.Generator
    ) -> list[Tested]:
        """Learn-then-Test: tests in a fixed order, up to a failure, need no correction."""
        tested: list[Tested] = []
        for margin in MARGINS:
            thresholds = SEARCHES[search](
                Problem(self.tuning_, margin * self.max_error, costs), rng
            )
            stages = check.route(thresholds)
            errors, accepted = round(check.errors(stages)), int((stages >= 0).sum())
            bound = bounds.clopper_pearson(errors, accepted, risk)
            tested.append(
                Tested(thresholds, errors / max(accepted, 1), bound, costs[stages].mean())
            )
            if bound > self.max_error:
                break
        return tested

    def _run(self, X: Any) -> tuple[Integers, Integers]:
        check_is_fitted(self, "thresholds_")
        X = _table(X)
        stages, guesses = np.full((2, X.shape[0]), -1)
        for number, stage in enumerate(self.stages_):
            if len(rows := np.flatnonzero(stages < 0)):
                guesses[rows], confidence = _opinion(stage, _rows(X, rows))
                accepts = route(self.thresholds_[[number]], guesses[None, rows], confidence[None])
                stages[rows[accepts == 0]] = number
        return stages, guesses

    def _trial(self, X: Any, codes: Integers) -> Trial:
        predicted, confidence = map(
            np.array, zip(*(_opinion(s, X) for s in self.stages_), strict=True)
        )
        return Trial(predicted, confidence, (predicted != codes).astype(float), len(self.classes_))

    def _report(self, stages: Integers, rows: int) -> None:
        self.rejected_, *self.shares_ = (
            np.bincount(stages + 1, minlength=len(self.costs) + 1) / len(stages)
        ).tolist()
        self.total_cost_ = float(np.take(self.costs, stages).sum())
        self.cost_ = self.total_cost_ / len(stages)
        self.is_certified_ = self.certified_error_ <= self.max_error
        needed = bounds.sample_size(self.max_error, errors=3)
        self.rows_needed_ = round(rows * needed / (len(stages) * (1 - self.rejected_ or 1)))
        if not self.is_certified_:
            remedy = (
                f"That needs about {self.rows_needed_:,} rows"
                if rows < self.rows_needed_
                else "Give more rows, or better stages"
            )
            warnings.warn(
                f"{rows:,} rows are too few to certify an error of {self.max_error:.3g}; they show "
                f"only {self.certified_error_:.3g}. {remedy}.",
                stacklevel=3,
            )

    def _checked_costs(self) -> Doubles:
        share("max_error", self.max_error)
        if self.search not in SEARCHES:
            raise InputError(f"There is no search '{self.search}'. Choose: {', '.join(SEARCHES)}.")
        costs = np.array(self.costs, float)
        if not len(self.stages) or costs.shape != (len(self.stages),) or not (costs > 0).all():
            raise InputError("Give at least one stage, and a positive cost for each.")
        extra = REJECTION * costs.max() if self.reject_cost is None else self.reject_cost
        return np.append(costs, costs[-1] + extra)


def _split(codes: Integers, share: float, rng: np.random.Generator) -> list[Integers]:
    """Each class's first row goes to training, so that every stage knows every class."""
    order, count = rng.permutation(len(codes)), max(round(share * len(codes)), 1)
    rest = np.delete(order, firsts := np.unique(codes[order], return_index=True)[1])
    if len(rest) < 2 * count:
        raise InputError(f"{len(codes)} rows are too few to train, tune and certify on. Give more.")
    return [np.append(order[firsts], rest[2 * count :]), rest[:count], rest[count : 2 * count]]


def _table(X: Any) -> Any:
    return X if hasattr(X, "shape") else np.asarray(X)


def _rows(X: Any, rows: Integers) -> Any:
    return X.iloc[rows] if hasattr(X, "iloc") else X[rows]


def _opinion(stage: Any, X: Any) -> tuple[Integers, Doubles]:
    if hasattr(stage, "predict_proba"):
        chances = np.asarray(stage.predict_proba(X), float)
    elif hasattr(stage, "decision_function"):
        margins = stage.decision_function(X)
        chances = softmax(margins if margins.ndim > 1 else np.outer(margins, [-0.5, 0.5]), axis=1)
    else:
        raise InputError(f"{stage} has neither predict_proba nor decision_function. Use another.")
    return chances.argmax(axis=1), chances.max(axis=1)
