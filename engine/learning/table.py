"""Many rows of codes, kept in cells of like rows, so that a search need read only a few cells."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Codes, Floats, Integers, largest, quantise, unit

MOST_CELLS, ROWS_A_CELL, ROUNDS = 2048, 40, 6


@dataclass(frozen=True, eq=False)
class Table:
    """Read like an array. A row's slot is its place in the `body`, or after that in the `tail`."""

    slots: NDArray[np.int32]
    body: Codes
    tail: Codes
    """Rows that came later, and are in no cell."""
    centres: Floats
    edges: Integers
    """Where each cell starts in the body, and where the last ends."""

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

    def cosines(self, directions: Floats) -> Floats:
        """Of every row, with each direction rounded to bytes."""
        return _cosines([self.body, self.tail], directions)[self.slots]

    def best(
        self,
        merits: Floats,
        direction: Floats,
        read: int,
        count: int,
        among: NDArray[np.bool_] | None,
    ) -> Integers:
        """About so many rows are `read`, from the cells of most merit. Returns those nearest to
        the direction.
        """
        order = np.argsort(-merits)
        cells = order[: np.searchsorted(np.cumsum(np.diff(self.edges)[order]), read) + 1]
        spans = [slice(self.edges[cell], self.edges[cell + 1]) for cell in cells]
        parts = [*(self.body[span] for span in spans), self.tail]
        rows = np.concatenate([*(self._rows[span] for span in spans), self._rows[len(self.body) :]])
        cosines = _cosines(parts, direction[None])[:, 0]
        is_offered = rows >= 0 if among is None else (rows >= 0) & among[rows]
        return rows[is_offered][largest(cosines[is_offered], count)].astype(np.int64)

    @cached_property
    def _rows(self) -> NDArray[np.int32]:
        """By slot; -1 where a row has gone."""
        rows = np.full(len(self.body) + len(self.tail), -1, np.int32)
        rows[self.slots] = np.arange(len(self), dtype=np.int32)
        return rows


def _cosines(parts: list[Codes], directions: Floats) -> Floats:
    import numkong

    gaps = (numkong.cdist(part, quantise(directions), "angular") for part in parts if len(part))
    return np.concatenate([np.subtract(1, np.asarray(some), dtype=np.float32) for some in gaps])


def fit_centres(codes: Codes) -> Floats:
    """By spherical k-means on the first rows."""
    count = min(int(len(codes) ** 0.5), MOST_CELLS)
    sample = unit(codes[: count * ROWS_A_CELL])
    centres = sample[:count]
    for _ in range(ROUNDS):
        sums = 1e-3 * centres
        np.add.at(sums, cells_of(sample, centres), sample)
        centres = unit(sums)
    return centres


def cells_of(codes: NDArray[np.number], centres: Floats) -> Integers:
    batches = (codes[start : start + 512].astype(np.float32) for start in range(0, len(codes), 512))
    return np.concatenate([(batch @ centres.T).argmax(axis=1) for batch in batches])
