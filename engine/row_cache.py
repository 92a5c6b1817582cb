"""A matrix with a row a picture, kept on disk. A large one is mapped, and grows by a tail."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from picsift.engine.arrays import Codes, Integers, locate
from picsift.engine.learning.table import Table, cells_of, fit_centres
from picsift.engine.parallel import side_by_side, stretches
from picsift.engine.progress import Listener, Stage
from picsift.store.library import Library
from picsift.store.vectors import Batch

LARGE = 50_000
LONGEST_TAIL, MOST_GONE = 0.02, 0.25  # as shares of the body
ROWS_AT_ONCE = 4096


class Kept(NamedTuple):
    pictures: Integers
    """Sorted."""
    codes: Codes | Table
    block: str = ""


class RowCache:
    def __init__(
        self, library: Library, slot: tuple[Path, str], recipes: Sequence[str], *, has_cells: bool
    ) -> None:
        """Its rows are made from the vectors of these `recipes`."""
        self._recipes = recipes
        self._library, self._matrices = library, library.matrices
        self._slot, self._has_cells = slot, has_cells

    def read(self) -> tuple[Kept | None, dict[str, Any]]:
        """And whatever was written with it."""
        arrays = self._matrices.read(*self._slot)
        if "codes" in arrays:
            return Kept(arrays["pictures"], arrays["codes"]), arrays
        block = str(arrays.get("block"))
        if (body := self._matrices.read_block(*self._slot, block)) is None:
            return None, {}
        table = Table(body=body, **{n: arrays[n] for n in ("slots", "tail", "centres", "edges")})
        return Kept(arrays["pictures"], table, block), arrays

    def write(self, kept: Kept, notes: Mapping[str, Any]) -> None:
        arrays: dict[str, Any] = {"codes": kept.codes}
        if isinstance(kept.codes, Table):
            arrays = {n: getattr(kept.codes, n) for n in ("slots", "tail", "centres", "edges")}
        self._matrices.write(
            *self._slot, {**notes, **arrays, "pictures": kept.pictures, "block": kept.block}
        )
        self._matrices.prune_blocks(*self._slot, [kept.block])

    def extended(
        self,
        earlier: Kept,
        pictures: Integers,
        make: Callable[[Batch], Codes],
        listener: Listener,
        stale: Sequence[int] | Integers = (),
    ) -> Kept:
        """With a row for exactly these pictures. `make` gives those of new and `stale` ones."""
        old, rows = earlier.codes, locate(earlier.pictures, pictures)
        rows[np.isin(pictures, stale)] = -1
        new = np.flatnonzero(rows < 0)
        if isinstance(old, Table) and _can_grow(old, len(new), len(pictures)):
            tail = np.vstack([old.tail, np.empty((len(new), old.shape[1]), np.int8)])
            slots = old.slots[rows]
            slots[new] = len(old.body) + np.arange(len(old.tail), len(tail))
            self._fill(tail[len(old.tail) :], pictures[new], np.arange(len(new)), make, listener)
            return Kept(pictures, replace(old, slots=slots, tail=tail), earlier.block)
        codes = old[rows]
        self._fill(codes, pictures, new, make, listener)
        return (
            self._in_cells(pictures, codes, listener)
            if len(codes) > LARGE
            else Kept(pictures, codes)
        )

    def _fill(
        self,
        codes: Codes,
        pictures: Integers,
        rows: Integers,
        make: Callable[[Batch], Codes],
        listener: Listener,
    ) -> None:
        stage = Stage(listener, "Preparing the search", len(rows), "pictures")
        batches = self._library.catalog.batches(self._recipes, pictures[rows], ROWS_AT_ONCE)
        for number, made in enumerate(side_by_side(make, batches)):
            stage.report(number * ROWS_AT_ONCE)
            codes[locate(pictures, batches[number].pictures)] = made

    def _in_cells(self, pictures: Integers, codes: Codes, listener: Listener) -> Kept:
        centres, cells = np.zeros((1, codes.shape[1]), np.float32), np.zeros(len(codes), np.int16)
        if self._has_cells:
            centres, stage = fit_centres(codes), Stage(listener, "Grouping", len(codes), "pictures")
            parts = stretches(len(codes), ROWS_AT_ONCE)
            found = side_by_side(lambda rows: cells_of(codes[rows], centres), parts)
            for rows, some in zip(parts, found, strict=True):
                stage.report(rows.start)
                cells[rows] = some
        order, slots = np.argsort(cells, kind="stable"), np.empty(len(codes), np.int32)
        slots[order] = np.arange(len(codes))
        block, body = self._matrices.write_block(*self._slot, codes, order)
        edges = np.append(0, np.cumsum(np.bincount(cells, minlength=len(centres))))
        return Kept(pictures, Table(slots, body, codes[:0].copy(), centres, edges), block)


def _can_grow(table: Table, added: int, total: int) -> bool:
    is_short = len(table.tail) + added <= LONGEST_TAIL * len(table.body)
    return is_short and total >= (1 - MOST_GONE) * len(table.body)
