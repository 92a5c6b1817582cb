"""Kernel machines on unit vectors, scored in bounded memory."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, Rows, unit
from picsift.engine.parallel import side_by_side, stretches

SHARPNESS = 2.0
CELLS_AT_ONCE = 1 << 20


def kernel(left: Floats, right: Floats) -> Floats:
    """A Gaussian kernel, lowered so that unrelated pictures (cosine 0) have no say."""
    values = left @ right.T
    values *= SHARPNESS
    np.expm1(values, out=values)
    values /= np.float32(np.expm1(SHARPNESS))
    return values


@dataclass(frozen=True)
class Expansion:
    """A weighted sum of kernels around some centres."""

    centres: Floats
    coefficients: Floats
    offset: float = 0.0

    def __call__(self, codes: Rows) -> Floats:
        def sums(rows: slice) -> Floats:
            return kernel(unit(codes[rows]), self.centres) @ self.coefficients

        if not (len(codes) and len(self.centres)):
            return np.full(len(codes), self.offset, np.float32)
        parts = stretches(len(codes), max(CELLS_AT_ONCE // max(self.centres.shape), 64))
        return np.concatenate([*side_by_side(sums, parts)], dtype=np.float32) + np.float32(
            self.offset
        )


def fit_ridge(vectors: Floats, targets: Floats, ridges: Floats) -> Expansion:
    """Kernel ridge regression. The larger a vector's ridge, the less its target is trusted."""
    return Expansion(vectors, np.linalg.solve(_gram(vectors, ridges), targets).astype(np.float32))


def held_out(vectors: Floats, targets: Floats, ridges: Floats) -> Floats:
    """Each vector's prediction by the regression on all the others, in closed form."""
    inverse = np.linalg.inv(_gram(vectors, ridges))
    return np.asarray(targets - inverse @ targets / np.diag(inverse), np.float32)


def _gram(vectors: Floats, ridges: Floats) -> NDArray[np.float64]:
    return kernel(vectors, vectors).astype(np.float64) + np.diag(ridges)
