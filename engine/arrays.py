"""Array types and the few vector operations that every part of the engine shares."""

from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
Integers = NDArray[np.int64]
Codes = NDArray[np.int8]
Chance: TypeAlias = "np.random.Generator"  # quoted, since loading that takes 5 ms


class Rows(Protocol):
    """An array of codes, or what is read like one."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __len__(self) -> int: ...

    def __getitem__(self, rows: Integers | slice, /) -> NDArray[Any]: ...


def unit(vectors: NDArray[np.number]) -> Floats:
    """Scale to length one along the last axis. A zero vector stays zero."""
    floats = vectors.astype(np.float32, copy=False)
    lengths = np.sqrt(np.einsum("...i,...i->...", floats, floats))[..., None]
    scaled: Floats = floats / np.maximum(lengths, np.float32(1e-12))
    return scaled


def project(codes: Rows, directions: Floats) -> Floats:
    """`unit(codes) @ directions`, a few rows at a time, so that they stay in the CPU's cache."""
    values = np.empty((len(codes), *directions.shape[1:]), np.float32)
    for start in range(0, len(codes), 256):
        values[start : start + 256] = unit(codes[start : start + 256]) @ directions
    return values


def quantise(vectors: Floats) -> Codes:
    """Keep each vector's direction in one byte a component; `unit` brings it back."""
    peaks = np.maximum(np.abs(vectors).max(axis=-1, keepdims=True), 1e-12)
    codes: Codes = np.rint(vectors / peaks * 127).astype(np.int8)
    return codes


def largest(scores: Floats, count: int) -> Integers:
    """Positions of the `count` highest scores, best first; equal scores keep their order."""
    if count <= 0:
        return np.empty(0, np.int64)
    # The best of a sample are no better than the best of all, and far quicker to find.
    sample = scores[::8] if len(scores) > 64 * count else scores
    floor = np.partition(sample, -count)[-count] if count < len(sample) else -np.inf
    contenders = np.flatnonzero(scores >= floor)
    if len(contenders) > count:
        near = scores[contenders]
        contenders = contenders[near >= np.partition(near, -count)[-count]]
    return contenders[np.argsort(-scores[contenders], kind="stable")[:count]]


def locate(ordered: Integers, wanted: ArrayLike) -> Integers:
    """Where each wanted value stands in a sorted array, or -1."""
    values = np.asarray(wanted, np.int64)
    if not len(ordered):
        return np.full(len(values), -1)
    places = np.minimum(np.searchsorted(ordered, values), len(ordered) - 1)
    return np.where(ordered[places] == values, places, -1)


def mid_ranks(values: Doubles) -> Doubles:
    """Each one's place among all, between 0 and 1. Equal values share theirs."""
    _, bins, sizes = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(sizes) - sizes / 2)[bins] / len(values))
