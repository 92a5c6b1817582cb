"""The transductive support vector machine (Joachims 1999)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Doubles
from picsift.engine.learning.mil.bags import Reals

DOUBLINGS, MOST_SWAP_ROUNDS = 7, 10


class Machine(NamedTuple):
    coefficients: Doubles
    """One for each row that it was fitted on."""
    offset: float
    swaps: int = 0

    def __call__(self, kernel: Reals) -> Doubles:
        return np.asarray(kernel @ self.coefficients + self.offset, np.float64)


def fit_svm(kernel: Reals, is_positive: NDArray[np.bool_], costs: Doubles) -> Machine:
    from sklearn.svm import SVC  # slow to import

    fitted = SVC(kernel="precomputed").fit(kernel, is_positive, sample_weight=costs)
    coefficients = np.zeros(len(kernel))
    coefficients[fitted.support_] = fitted.dual_coef_[0]
    return Machine(coefficients, float(fitted.intercept_[0]))


def fit_tsvm(
    kernel: Reals,
    is_positive: NDArray[np.bool_],
    costs: Doubles,
    share: float,
    unlabelled_cost: float,
) -> Machine:
    """The kernel's first rows are the labelled ones. This `share` of the rest is taken to be
    positive, and their labels are swapped in pairs for as long as that widens the margin.
    """
    known, unknown = len(is_positive), len(kernel) - len(is_positive)
    machine = fit_svm(kernel[:known, :known], is_positive, costs)
    if not unknown:
        return machine
    guesses, swaps = np.zeros(unknown, bool), 0
    guesses[np.argsort(-machine(kernel[known:, :known]))[: round(share * unknown)]] = True
    for cost in unlabelled_cost * 2.0 ** np.arange(-DOUBLINGS, 1):
        for _ in range(MOST_SWAP_ROUNDS):
            every_cost = np.append(costs, np.full(unknown, cost))
            machine = fit_svm(kernel, np.append(is_positive, guesses), every_cost)
            wrong = _worth_swapping(machine(kernel[known:]), guesses)
            if not wrong.size:
                break
            guesses[wrong], swaps = ~guesses[wrong], swaps + len(wrong)
    return machine._replace(swaps=swaps)


def _worth_swapping(margins: Doubles, guesses: NDArray[np.bool_]) -> NDArray[np.intp]:
    """Pairs of opposite guesses whose slacks are both positive and sum to more than 2."""
    slacks = np.maximum(1 - np.where(guesses, margins, -margins), 0)
    order = np.argsort(-slacks)
    yes, no = order[guesses[order]], order[~guesses[order]]
    pairs = np.column_stack([yes[: len(no)], no[: len(yes)]])
    return np.asarray(pairs[(slacks[pairs].min(axis=1) > 0) & (slacks[pairs].sum(axis=1) > 2.001)])
