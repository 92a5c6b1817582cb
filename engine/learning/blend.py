"""Many features of a picture blended into one short vector."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.learning.whitening import Whitening

PART_DIMENSIONS, PART_POWER = 128, 0.2
JOINT_DIMENSIONS, JOINT_POWER = 256, 0.1


@dataclass(frozen=True)
class Blend:
    """Each feature is whitened and weighted; then all are whitened together, which stops what
    they have in common from counting several times. A zero row means that a feature is missing.
    """

    weights: Mapping[str, float]
    parts: Mapping[str, Whitening]
    joint: Whitening

    @classmethod
    def fit(cls, features: Mapping[str, Floats], weights: Mapping[str, float]) -> Self:
        parts = {}
        for name in weights:
            known = features[name][features[name].any(axis=1)]
            parts[name] = Whitening.fit(known, PART_DIMENSIONS, PART_POWER)
        joined = _join(features, weights, parts)
        return cls(weights, parts, Whitening.fit(joined, JOINT_DIMENSIONS, JOINT_POWER))

    def __call__(self, features: Mapping[str, Floats]) -> Floats:
        """A picture that has none of the features gets a zero row."""
        joined = _join(features, self.weights, self.parts)
        return self.joint(joined) * joined.any(axis=1, keepdims=True)

    @cached_property
    def facets(self) -> dict[str, Floats]:
        """For each feature, the matrix that takes a blended vector back to about that feature."""
        basis = self.joint.basis  # its columns are orthogonal, which makes this its pseudo-inverse
        back = (basis / np.maximum((basis**2).sum(axis=0), 1e-12)).T
        edges = np.cumsum([part.basis.shape[1] for part in self.parts.values()])
        blocks = zip(self.parts, np.split(back, edges[:-1], axis=1), strict=True)
        return {name: block / (np.linalg.norm(block, 2) + 1e-12) for name, block in blocks}

    def to_arrays(self) -> dict[str, Floats]:
        whitenings = {**self.parts, "": self.joint}
        return {
            f"{name}.{field}": array
            for name, whitening in whitenings.items()
            for field, array in vars(whitening).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Floats], weights: Mapping[str, float]) -> Self:
        def whitening(name: str) -> Whitening:
            return Whitening(arrays[f"{name}.mean"], arrays[f"{name}.basis"])

        return cls(weights, {name: whitening(name) for name in weights}, whitening(""))


def _join(
    features: Mapping[str, Floats], weights: Mapping[str, float], parts: Mapping[str, Whitening]
) -> Floats:
    columns = []
    for name, weight in weights.items():
        vectors, part = features[name], parts[name]
        known = vectors.any(axis=1)
        column = np.zeros((len(vectors), part.basis.shape[1]), np.float32)
        if known.any():
            column[known] = weight * part(vectors[known])
        columns.append(column)
    return np.hstack(columns)
