"""Dropping redundant attributes with a neighbourhood rough set (Hu et al. 2008)."""

import numpy as np
from numpy.typing import NDArray

from picsift.engine.learning.mil.bags import Reals


def reduct(table: Reals, is_positive: NDArray[np.bool_], delta: float) -> list[int]:
    """Columns, added one by one for the most rows whose neighbourhood is then of one class.

    A row's neighbours lie within `delta` of it in each chosen column, on a scale of 0 to 1.
    Ties, as before any neighbourhood is pure, go to the column that parts the most neighbours.
    """
    scaled = ((table - table.min(axis=0)) / np.maximum(np.ptp(table, axis=0), 1e-12)).T
    yes, no = np.nonzero(is_positive[:, None] & ~is_positive)
    chosen: list[int] = []
    while len(yes):
        outcomes = [_outcome(column, yes, no, delta) for column in scaled]
        best = min(range(len(scaled)), key=outcomes.__getitem__)
        if chosen and outcomes[best][1] == len(yes):
            break
        chosen.append(best)
        is_near = np.abs(scaled[best, yes] - scaled[best, no]) <= delta
        yes, no = yes[is_near], no[is_near]
    return chosen


def _outcome(
    column: Reals, yes: NDArray[np.intp], no: NDArray[np.intp], delta: float
) -> tuple[int, int]:
    """The rows that would still have a neighbour of the other class, and the pairs of such."""
    is_near = np.abs(column[yes] - column[no]) <= delta
    is_impure = np.zeros(len(column), bool)
    is_impure[yes[is_near]] = is_impure[no[is_near]] = True
    return int(is_impure.sum()), int(is_near.sum())
