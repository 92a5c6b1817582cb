"""Kernel machines on unit vectors, scored in bounded memory."""

from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Codes, Floats, unit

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

    def __call__(self, codes: Codes) -> Floats:
        values = np.empty(len(codes), np.float32)
        step = max(CELLS_AT_ONCE // max(self.centres.shape), 64)
        for start in range(0, len(codes), step):
            rows = slice(start, start + step)
            values[rows] = kernel(unit(codes[rows]), self.centres) @ self.coefficients
        return values + np.float32(self.offset)


def fit_ridge(vectors: Floats, targets: Floats, ridges: Floats) -> Expansion:
    """Kernel ridge regression. The larger a vector's ridge, the less its target is trusted."""
    gram = kernel(vectors, vectors).astype(np.float64) + np.diag(ridges)
    return Expansion(vectors, np.linalg.solve(gram, targets).astype(np.float32))
