"""Partial whitening: principal components, with the loud ones turned down."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from picsift.engine.arrays import Floats, unit

# Added to every variance, as a share of their mean, so that mere noise is not blown up.
SHRINKAGE = 0.5


@dataclass(frozen=True)
class Whitening:
    mean: Floats
    basis: Floats

    @classmethod
    def fit(cls, vectors: Floats, dimensions: int, power: float, *, centre: bool = True) -> Self:
        """Each component is divided by its variance to this `power`; 0.5 would whiten fully."""
        count, width = vectors.shape
        # A few vectors say little of what is typical, and centring two would make opposites.
        mean = centre * vectors.sum(axis=0) / np.float32(count + 1)
        centred = vectors - mean
        few = count < width  # then the Gram matrix is the smaller way to the same components
        variances, axes = np.linalg.eigh(centred @ centred.T if few else centred.T @ centred)
        floor = max(SHRINKAGE * variances.sum() / max(width, 1), 1e-12)
        variances = np.maximum(variances[::-1][:dimensions], 0)
        axes = axes[:, ::-1][:, :dimensions]
        if few:
            axes = centred.T @ axes / np.sqrt(variances + 1e-3 * floor)
        return cls(mean, (axes * (variances + floor) ** -power).astype(np.float32))

    def __call__(self, vectors: Floats) -> Floats:
        return unit((vectors - self.mean) @ self.basis)
