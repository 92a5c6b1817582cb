"""A matrix with a row a picture, kept on disk. A large one is mapped, and grows by a tail."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from picsift.engine.arrays import Codes, Integers, locate
from picsift.engine.learning.table import Table, scales_of
from picsift.engine.parallel import side_by_side, stretches
from picsift.engine.progress import Listener, Stage
from picsift.store.library import Library
from picsift.store.vectors import Batch

LARGE = 50_000
LONGEST_TAIL, MOST_GONE = 0.02, 0.25  # as shares of the body
ROWS_AT_ONCE = 4096
BESIDE_THE_BODY = "slots", "tail", "scales"

Piece = tuple[Integers, Codes]
"""The numbers of some rows, and those rows."""


class Kept(NamedTuple):
    pictures: Integers
    """Sorted."""
    codes: Codes | Table
    block: str = ""


class RowCache:
    def __init__(self, library: Library, slot: tuple[Path, str], recipes: Sequence[str]) -> None:
        """Its rows are made from the vectors of these `recipes`."""
        self._catalog, self._matrices = library.catalog, library.matrices
        self._slot, self._recipes = slot, recipes

    def read(self) -> tuple[Kept | None, dict[str, Any]]:
        """And whatever was written with it."""
        arrays = self._matrices.read(*self._slot)
        if "codes" in arrays:
            return Kept(arrays["pictures"], arrays["codes"]), arrays
        block = str(arrays.get("block"))
        body = self._matrices.read_block(*self._slot, block)
        if body is None or not arrays.keys() >= {*BESIDE_THE_BODY}:
            return None, {}
        table = Table(body=body, **{name: arrays[name] for name in BESIDE_THE_BODY})
        return Kept(arrays["pictures"], table, block), arrays

    def write(self, kept: Kept, notes: Mapping[str, Any]) -> None:
        arrays: dict[str, Any] = {"codes": kept.codes}
        if isinstance(kept.codes, Table):
            arrays = {name: getattr(kept.codes, name) for name in BESIDE_THE_BODY}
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
        known, new = np.flatnonzero(rows >= 0), pictures[rows < 0]
        batches = self._catalog.batches(self._recipes, new, ROWS_AT_ONCE)

        def made() -> Iterator[Piece]:
            stage = Stage(listener, "Preparing the search", len(new), "pictures")
            for number, codes in enumerate(side_by_side(make, batches)):
                stage.report(number * ROWS_AT_ONCE)
                yield locate(pictures, batches[number].pictures), codes

        def every() -> Iterator[Piece]:
            for some in stretches(len(known), ROWS_AT_ONCE):
                yield known[some], old[rows[known[some]]]
            yield from made()

        if isinstance(old, Table) and _can_grow(old, len(new), len(pictures)):
            return Kept(pictures, _grown(old.select(rows), made()), earlier.block)
        if len(pictures) > LARGE:
            return self._on_disk(pictures, old.shape[1], every)
        matrix = np.zeros((len(pictures), old.shape[1]), np.int8)
        for places, codes in every():
            matrix[places] = codes
        return Kept(pictures, matrix)

    def _on_disk(
        self, pictures: Integers, width: int, pieces: Callable[[], Iterator[Piece]]
    ) -> Kept:
        """A piece at a time, so that the whole is never in memory."""
        slots, scales = np.zeros(len(pictures), np.int32), np.zeros(len(pictures), np.float32)

        def chunks() -> Iterator[Codes]:
            end = 0
            for places, codes in pieces():
                start, end = end, end + len(codes)
                slots[places], scales[start:end] = np.arange(start, end), scales_of(codes)
                yield codes

        block, body = self._matrices.write_block(*self._slot, len(pictures), chunks)
        return Kept(pictures, Table(slots, body, np.empty((0, width), np.int8), scales), block)


def _grown(table: Table, pieces: Iterator[Piece]) -> Table:
    slots, tails, end = table.slots.copy(), [table.tail], len(table.scales)
    for places, codes in pieces:
        slots[places], end = np.arange(end, end + len(codes)), end + len(codes)
        tails.append(codes)
    scales = np.concatenate([table.scales, *map(scales_of, tails[1:])])
    return Table(slots, table.body, np.vstack(tails), scales)


def _can_grow(table: Table, added: int, total: int) -> bool:
    is_short = len(table.tail) + added <= LONGEST_TAIL * len(table.body)
    return is_short and total >= (1 - MOST_GONE) * len(table.body)
