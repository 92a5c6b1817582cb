"""DD-TSVM and DDRS-TSVM: diverse-density prototypes, a bag mapping and a transductive SVM."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import StratifiedKFold
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from picsift.engine.arrays import Doubles, Integers
from picsift.engine.learning.mil.bags import Bags, Reals, checked
from picsift.engine.learning.mil.density import Prototypes, climb, distinct
from picsift.engine.learning.mil.mapping import BagMapping
from picsift.engine.learning.mil.roughset import reduct
from picsift.engine.learning.mil.tsvm import Machine, fit_svm, fit_tsvm
from picsift.engine.progress import Listener, Stage, ignore
from picsift.errors import InputError

STARTS, FIRST_SCALE, APART = 200, 1.5, 0.1
# How many prototypes a class keeps after so many steps. The optima are few, and the points on
# the way to them keep the variety of the class.
KEPT_AFTER = {4: 120, 24: 60}
COSTS = 10.0, 3.0, 30.0
UNLABELLED_WEIGHT = 0.1
MOST_UNLABELLED = 2000


class DDTSVM(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies bags, each an array with a row an instance, one class against the rest.

    After `fit`: `classes_`, `prototypes_` and `scales_` (in the units of the bags),
    `n_prototypes_found_` (before any reduction), `C_` and `n_swaps_`.
    """

    def __init__(
        self,
        reduce: bool = False,
        *,
        C: float | None = None,
        delta: float = 0.3,
        shares: Sequence[float] | None = None,
        random_state: int | None = 0,
    ) -> None:
        self.reduce = reduce
        self.C = C
        self.delta = delta
        self.shares = shares
        self.random_state = random_state

    def fit(
        self,
        bags: Iterable[ArrayLike],
        y: ArrayLike,
        unlabeled: Iterable[ArrayLike] | None = None,
        progress: Listener | None = None,
    ) -> Self:
        known, rng = checked(bags), check_random_state(self.random_state)
        classes, labels = _classes(y, len(known))
        unknown = checked(
            () if unlabeled is None else unlabeled, known[0].shape[1], "Unlabelled bag"
        )
        unknown = [unknown[row] for row in rng.permutation(len(unknown))[:MOST_UNLABELLED]]
        shares = self._shares(labels)
        every = np.concatenate(known + unknown)
        self._mean, spread = every.mean(axis=0), every.std(axis=0)
        self._spread = np.where(spread > 1e-9 * np.abs(self._mean), spread, np.inf)

        labelled, listener = self._stacked(known), progress or ignore
        found = _prototypes(labelled, labels, rng, listener)
        self._mapping = BagMapping.fit(found, labelled)
        sides = [labels == side for side in range(len(classes) == 2, len(classes))]
        if self.reduce:
            table = self._mapping(labelled)
            stage = Stage(listener, "Reducing", len(sides), "classes")
            kept = sorted(
                {n for side in stage.each(sides) for n in reduct(table, side, self.delta)}
            )
            self._mapping = BagMapping.fit(found.where(np.array(kept)), labelled)

        table = self._mapping(self._stacked(known + unknown))
        self._emphasis = _emphasis(table[: len(known)], labels)
        self._rows = table * self._emphasis
        self._gamma = 0.5 / max(self._rows.var(axis=0).sum(), 1e-9)
        kernel = rbf_kernel(self._rows, gamma=self._gamma)
        self.C_ = self.C or _best_cost(kernel, labels, sides)
        costs = np.full(len(known), self.C_)
        stage = Stage(listener, "Training", len(sides), "classes")
        self._machines = [
            fit_tsvm(kernel, side, costs, share, UNLABELLED_WEIGHT * self.C_)
            for side, share in zip(stage.each(sides), shares[-len(sides) :], strict=True)
        ]
        centres, scales = self._mapping.prototypes
        self.prototypes_ = centres * np.where(np.isinf(self._spread), 0, spread) + self._mean
        self.scales_, self.n_prototypes_found_ = scales / self._spread, len(found.centres)
        self.n_swaps_ = sum(machine.swaps for machine in self._machines)
        self.classes_, self.n_features_in_ = classes, every.shape[1]
        return self

    def decision_function(self, bags: Iterable[ArrayLike]) -> Doubles:
        """A column a class. For two classes, one value, which is positive for the second."""
        check_is_fitted(self, "classes_")
        margins = np.empty((0, len(self._machines)))
        if arrays := checked(bags, self.n_features_in_):
            batches = self._stacked(arrays).batches(1024)
            kernels = (
                rbf_kernel(self._mapping(b) * self._emphasis, self._rows, self._gamma)
                for b in batches
            )
            margins = np.vstack([_margins(self._machines, kernel) for kernel in kernels])
        return margins[:, 0] if len(self.classes_) == 2 else margins

    def predict(self, bags: Iterable[ArrayLike]) -> NDArray[Any]:
        margins = self.decision_function(bags)
        return np.take(self.classes_, _winners(margins.reshape(len(margins), len(self._machines))))

    def _stacked(self, bags: Sequence[Reals]) -> Bags:
        return Bags.of([((bag - self._mean) / self._spread).astype(np.float32) for bag in bags])

    def _shares(self, labels: Integers) -> list[float]:
        """Of each class among the unlabelled bags."""
        if not ((self.C is None or self.C > 0) and 0 < self.delta < 1):
            raise InputError("C must be above 0 or None, and delta between 0 and 1.")
        shares = np.bincount(labels) if self.shares is None else np.array(self.shares, float)
        if shares.shape != (labels.max() + 1,) or not (shares > 0).all():
            raise InputError("Give one positive share for each class, in their sorted order.")
        return list(shares / shares.sum())


def _classes(y: ArrayLike, count: int) -> tuple[NDArray[Any], Integers]:
    labels = np.asarray(y)
    if labels.shape != (count,):
        raise InputError(f"There are {count} bags, and labels of the shape {labels.shape}.")
    try:
        with np.errstate(invalid="ignore"):
            is_usable = type_of_target(labels.tolist()) in ("binary", "multiclass")
    except (TypeError, ValueError):
        is_usable = False
    if not is_usable:
        raise InputError("The labels must be whole numbers or text, with no NaN or None.")
    if len(np.unique(labels)) < 2:
        raise InputError("The bags have only one class. Give bags of at least two classes.")
    return np.unique(labels, return_inverse=True)


def _prototypes(
    bags: Bags, labels: Integers, rng: np.random.RandomState, listener: Listener
) -> Prototypes:
    """Each class is the positive one in turn, which for two is the paper's reversal of labels."""
    found, width = [], int(np.count_nonzero(bags.instances.any(axis=0))) or 1
    stage = Stage(listener, "Finding prototypes", int(labels.max()) + 1, "classes")
    for label in stage.each(range(labels.max() + 1)):
        centres = rng.permutation(bags.instances[bags.spread(labels == label)])[:STARTS]
        starts = Prototypes(centres, np.full_like(centres, FIRST_SCALE / width**0.5))
        stops = climb(starts, bags, labels == label, list(KEPT_AFTER))
        for (points, values), count in zip(stops, KEPT_AFTER.values(), strict=True):
            found.append(points.where(distinct(points, values, APART, count)))
    return Prototypes.joined(found)


def _emphasis(table: Reals, labels: Integers) -> Reals:
    """By how well each prototype parts the classes, lest many weak ones drown a telling one."""
    within = sum(table[labels == n].var(axis=0) * (labels == n).mean() for n in set(labels))
    between = np.maximum(table.var(axis=0) - within, 0)
    return np.asarray(np.sqrt((between + 1e-9) / (within + 0.1 * between + 1e-9)), np.float32)


def _best_cost(kernel: Reals, labels: Integers, sides: Sequence[NDArray[np.bool_]]) -> float:
    """By cross-validation on the labelled bags. Ties go to the first."""
    if (folds := min(np.bincount(labels).min(), 5)) < 2:
        return COSTS[0]

    def hits(cost: float) -> int:
        total = 0
        for train, test in StratifiedKFold(folds).split(labels, labels):
            known, costs = kernel[np.ix_(train, train)], np.full(len(train), cost)
            machines = [fit_svm(known, side[train], costs) for side in sides]
            total += (
                _winners(_margins(machines, kernel[np.ix_(test, train)])) == labels[test]
            ).sum()
        return total

    return max(COSTS, key=hits)


def _margins(machines: Sequence[Machine], kernel: Reals) -> Doubles:
    return np.column_stack([machine(kernel) for machine in machines])


def _winners(margins: Doubles) -> Integers:
    return margins.argmax(axis=1) if margins.shape[1] > 1 else (margins[:, 0] > 0).astype(np.int64)
