"""Many features of a picture blended into one short vector."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.learning.scales import Values, fit_knots, spell
from picsift.engine.learning.whitening import Whitening

PART_DIMENSIONS, PART_POWER = 128, 0.2
JOINT_DIMENSIONS, JOINT_POWER = 256, 0.1

Features = Mapping[str, Values]
"""Unit vectors, with a zero row where one is missing; or else one value a picture."""


@dataclass(frozen=True)
class Part:
    """One feature, centred on a folder."""

    whitening: Whitening
    knots: Values | None

    @classmethod
    def fit(cls, values: Values, power: float) -> Self:
        knots = fit_knots(values) if values.ndim == 1 else None
        vectors = values if knots is None else spell(values, knots)
        return cls(Whitening.fit(vectors[vectors.any(axis=1)], PART_DIMENSIONS, power), knots)

    @property
    def width(self) -> int:
        return int(self.whitening.basis.shape[1])

    def __call__(self, values: Values) -> Floats:
        vectors = values if self.knots is None else spell(values, self.knots)
        column = np.zeros((len(vectors), self.width), np.float32)
        if (known := vectors.any(axis=1)).any():
            column[known] = self.whitening(vectors[known])
        return column


@dataclass(frozen=True)
class Blend:
    """Each feature is whitened and weighted; then all are whitened together, which stops what
    they have in common from counting several times.
    """

    weights: Mapping[str, float]
    parts: Mapping[str, Part]
    joint: Whitening

    @classmethod
    def fit(cls, features: Features, weights: Mapping[str, float], *, whiten: bool = True) -> Self:
        """Without `whiten`, the cosine is that of each part, summed by its squared weight."""
        parts = {name: Part.fit(features[name], PART_POWER * whiten) for name in weights}
        joined = _join(features, weights, parts)
        joint = Whitening.fit(joined, JOINT_DIMENSIONS, JOINT_POWER * whiten, centre=whiten)
        return cls(weights, parts, joint)

    def __call__(self, features: Features) -> Floats:
        """A picture that has none of the features gets a zero row."""
        joined = _join(features, self.weights, self.parts)
        return self.joint(joined) * joined.any(axis=1, keepdims=True)

    @cached_property
    def facets(self) -> dict[str, Floats]:
        """For each feature, the matrix that takes a blended vector back to about that feature."""
        basis = self.joint.basis  # its columns are orthogonal, which makes this its pseudo-inverse
        back = (basis / np.maximum((basis**2).sum(axis=0), 1e-12)).T
        edges = np.cumsum([part.width for part in self.parts.values()])
        blocks = zip(self.parts, np.split(back, edges[:-1], axis=1), strict=True)
        return {name: block / (np.linalg.norm(block, 2) + 1e-12) for name, block in blocks}

    def to_arrays(self) -> dict[str, Values]:
        whitenings = {name: part.whitening for name, part in self.parts.items()} | {"": self.joint}
        knots = {f"{name}.knots": p.knots for name, p in self.parts.items() if p.knots is not None}
        return knots | {
            f"{name}.{field}": array
            for name, whitening in whitenings.items()
            for field, array in vars(whitening).items()
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Values], weights: Mapping[str, float]) -> Self:
        def whitening(name: str) -> Whitening:
            return Whitening(arrays[f"{name}.mean"], arrays[f"{name}.basis"])

        parts = {name: Part(whitening(name), arrays.get(f"{name}.knots")) for name in weights}
        return cls(weights, parts, whitening(""))


def can_compare(values: Values) -> bool:
    return bool(values.size) if values.ndim > 1 else len(fit_knots(values)) > 1


def _join(features: Features, weights: Mapping[str, float], parts: Mapping[str, Part]) -> Floats:
    return np.hstack([weight * parts[name](features[name]) for name, weight in weights.items()])
