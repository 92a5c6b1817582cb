"""A number or a category for each picture, spelled as a vector that can be compared by cosine."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, unit

STEPS, MOST_CATEGORIES = 48, 128

Values = NDArray[Any]
"""Floats with NaN where one is missing, or the hashes of categories with 0."""


def fit_knots(values: Values) -> Values:
    if values.dtype.kind != "f":
        return np.unique(values[values != 0])[: MOST_CATEGORIES + 1]
    known = values[~np.isnan(values)]
    return np.unique(np.quantile(known, np.linspace(0, 1, STEPS + 1))) if len(known) else known


def spell(values: Values, knots: Values) -> Floats:
    """A number fills a thermometer up to its rank, so units and outliers do not matter."""
    if values.dtype.kind == "f":
        ranks = np.interp(values, knots, np.arange(len(knots))) if len(knots) else values
        signs = 2 * np.clip(ranks[:, None] - np.arange(len(knots) - 1), 0, 1) - 1
    elif len(knots) <= MOST_CATEGORIES:
        signs = values[:, None] == knots
    else:  # the bits of two hashes are nearly at right angles
        signs = (2 * (values[:, None] >> np.arange(64) & 1) - 1) * (values != 0)[:, None]
    return unit(np.nan_to_num(signs))
