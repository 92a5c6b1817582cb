"""Bags of vectors, stacked in one matrix."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from picsift.engine.arrays import Integers
from picsift.errors import InputError

Reals = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Bags:
    instances: Reals
    sizes: Integers

    @classmethod
    def of(cls, bags: Sequence[Reals]) -> Self:
        return cls(np.concatenate(bags), np.array([len(bag) for bag in bags]))

    def __len__(self) -> int:
        return len(self.sizes)

    def batches(self, count: int) -> Iterator["Bags"]:
        edges = np.append(0, np.cumsum(self.sizes))
        for first in range(0, len(self), count):
            last = min(first + count, len(self))
            yield Bags(self.instances[edges[first] : edges[last]], self.sizes[first:last])

    def reduce(self, operation: np.ufunc, values: Reals) -> Reals:
        """From a row an instance to a row a bag."""
        return np.asarray(operation.reduceat(values, np.cumsum(self.sizes) - self.sizes))

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a row a bag to a row an instance."""
        return np.repeat(values, self.sizes, axis=0)


def checked(bags: Iterable[ArrayLike], width: int | None = None, kind: str = "Bag") -> list[Reals]:
    arrays: list[Reals] = []
    if not isinstance(bags, Iterable):
        raise InputError("Give the bags as a list of arrays, each with a row an instance.")
    for number, given in enumerate(bags):
        try:
            bag = np.asarray(given, float)
        except (TypeError, ValueError) as error:
            raise InputError(f"{kind} {number} is not rows of numbers of one width.") from error
        if not bag.size:
            raise InputError(f"{kind} {number} is empty. Leave it out.")
        if bag.ndim != 2:
            raise InputError(f"{kind} {number} has the shape {bag.shape}. Give a row an instance.")
        if bag.shape[1] != (width := width or bag.shape[1]):
            raise InputError(f"{kind} {number} has the width {bag.shape[1]}, and others {width}.")
        if not np.isfinite(bag).all():
            raise InputError(f"{kind} {number} holds NaN or infinity. Fill in those values.")
        arrays.append(bag)
    return arrays
