"""More rows of codes than should be loaded, and a quick scan of them all."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Codes, Floats, Integers, largest, quantise
from picsift.engine.parallel import side_by_side, stretches

ROWS_AT_ONCE = 65536


@dataclass(frozen=True, eq=False)
class Table:
    """Read like an array. A row's slot is its place in the `body`, or after that in the `tail`."""

    slots: NDArray[np.int32]
    body: Codes
    tail: Codes
    """Rows that came later."""
    scales: Floats
    """By slot: what brings its row to length one."""

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, rows: Integers | slice) -> Codes:
        slots = self.slots[rows]
        codes = self.body.take(slots, axis=0, mode="clip")
        if len(late := np.flatnonzero(slots >= len(self.body))):
            codes[late] = self.tail[slots[late] - len(self.body)]
        return codes

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.body.shape[1]

    def select(self, rows: Integers) -> "Table":
        return replace(self, slots=self.slots[rows])

    def project(self, direction: Floats) -> Floats:
        """Each row at length one, times the direction, which is rounded to bytes."""
        return self._by_slot(direction)[self.slots]

    def best(self, direction: Floats, count: int, bonuses: Floats | None = None) -> Integers:
        """The rows with the most of `project`, plus their bonus."""
        if bonuses is not None:
            return largest(self.project(direction) + bonuses, count)
        values = self._by_slot(direction)  # which saves putting all in order
        values[self._unused] = -np.inf
        return self._rows[largest(values, min(count, len(self)))].astype(np.int64)

    def _by_slot(self, direction: Floats) -> Floats:
        import numkong

        codes, step = quantise(direction), np.abs(direction).max() / 127
        values = np.empty(len(self.scales), np.float32)

        def scan(slots: slice) -> None:
            is_late = slots.start >= len(self.body)
            dots = numkong.cdist(
                codes[None], self.tail if is_late else self.body[slots], "dot", out_dtype="float32"
            )
            np.multiply(np.asarray(dots)[0], step * self.scales[slots], out=values[slots])

        late = [slice(len(self.body), None)] if len(self.tail) else []
        list(side_by_side(scan, stretches(len(self.body), ROWS_AT_ONCE) + late))
        return values

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        """By slot; -1 where a row has gone."""
        rows = np.full(len(self.scales), -1, np.int32)
        rows[self.slots] = np.arange(len(self), dtype=np.int32)
        return rows

    @cached_property
    def _unused(self) -> Integers:
        return np.flatnonzero(self._rows < 0)


def scales_of(codes: Codes) -> Floats:
    squares = np.einsum("ij,ij->i", codes, codes, dtype=np.float32)
    return np.asarray(1 / np.sqrt(np.maximum(squares, 1)), np.float32)
