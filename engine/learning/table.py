"""More rows of codes than should be loaded, and a quick scan of them all."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Codes, Floats, Integers, largest, quantise, unit
from picsift.engine.parallel import side_by_side, stretches

ROWS_AT_ONCE, PICKED_AT_ONCE = 65536, 8192
# While a direction keeps this cosine with that of the last full scan, its few best rows lie
# well within that scan's best tenth, and only those are scanned again.
STILL_ALIKE, FRONT_SHARE, FEW_ENOUGH = 0.8, 0.1, 0.005
FLOOR_SAMPLE = 20_000


class Front(NamedTuple):
    heading: Floats
    slots: Integers


@dataclass(eq=False)
class Table:
    """Read like an array. A row's slot is its place in the `body`, or after that in the `tail`."""

    slots: NDArray[np.int32]
    body: Codes
    tail: Codes
    """Rows that came later."""
    scales: Floats
    """By slot: what brings its row to length one."""
    _front: Front | None = field(default=None, init=False)

    def __len__(self) -> int:
        return len(self.slots)

    def __getitem__(self, rows: Integers | slice) -> Codes:
        return self._at(self.slots[rows])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.body.shape[1]

    def select(self, rows: Integers) -> "Table":
        return replace(self, slots=self.slots[rows])

    def project(self, direction: Floats) -> Floats:
        """Each row at length one, times the direction, which is rounded to bytes."""
        return self._scan(direction)[self.slots]

    def best(self, direction: Floats, count: int, bonuses: Floats | None = None) -> Integers:
        """About those rows that have the most of `project`, plus their bonus."""
        if bonuses is not None or count > FEW_ENOUGH * len(self):
            return largest(self.project(direction) + (0 if bonuses is None else bonuses), count)
        front, heading = self._front, unit(direction)
        if front and heading @ front.heading >= STILL_ALIKE:
            values = self._scan_some(direction, front.slots)
        else:
            values = self._scan(direction)
            values[self._unused] = -np.inf
            sample = values[:: len(values) // FLOOR_SAMPLE + 1]
            place = int((1 - FRONT_SHARE) * len(sample))
            floor = max(np.partition(sample, place)[place], np.finfo(np.float32).min)
            self._front = front = Front(heading, np.flatnonzero(values >= floor))
            values = values[front.slots]
        return self._rows[front.slots[largest(values, count)]].astype(np.int64)

    def _at(self, slots: NDArray[np.integer]) -> Codes:
        codes = self.body.take(slots, axis=0, mode="clip")
        if len(late := np.flatnonzero(slots >= len(self.body))):
            codes[late] = self.tail[slots[late] - len(self.body)]
        return codes

    def _scan(self, direction: Floats) -> Floats:
        """By slot."""
        parts = [
            (self.body[some], self.scales[some]) for some in stretches(len(self.body), ROWS_AT_ONCE)
        ]
        parts += [(self.tail, self.scales[len(self.body) :])] if len(self.tail) else []
        return np.concatenate([*side_by_side(lambda part: _products(direction, *part), parts)])

    def _scan_some(self, direction: Floats, slots: Integers) -> Floats:
        def scan(some: slice) -> Floats:
            return _products(direction, self._at(slots[some]), self.scales[slots[some]])

        return np.concatenate([*side_by_side(scan, stretches(len(slots), PICKED_AT_ONCE))])

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        """By slot; -1 where a row has gone."""
        rows = np.full(len(self.scales), -1, np.int32)
        rows[self.slots] = np.arange(len(self), dtype=np.int32)
        return rows

    @cached_property
    def _unused(self) -> Integers:
        return np.flatnonzero(self._rows < 0)


def _products(direction: Floats, codes: Codes, scales: Floats) -> Floats:
    import numkong

    dots = numkong.cdist(quantise(direction)[None], codes, "dot", out_dtype="float32")
    return np.asarray(np.asarray(dots)[0] * scales * (np.abs(direction).max() / 127), np.float32)


def scales_of(codes: Codes) -> Floats:
    squares = np.einsum("ij,ij->i", codes, codes, dtype=np.float32)
    return np.asarray(1 / np.sqrt(np.maximum(squares, 1)), np.float32)
