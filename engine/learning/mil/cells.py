"""Pictures as grids of cells, at two bits a component, whose windows are the instances of a bag.

A window is the mean of its cells. So a linear score of all windows takes one product a cell.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Codes, Floats, Integers, quantise
from picsift.engine.learning.whitening import Whitening
from picsift.engine.parallel import side_by_side, stretches

GRID, WIDTH = 8, 384
SIZES_AND_STRIDES = (2, 1), (3, 2), (5, 3), (8, 1)
MIDDLE = np.float32(1.5)  # of the four levels
BLOCK, AT_ONCE = 4096, 64
NO_MATCH = -1.0

Box = tuple[float, float, float, float]
Records = NDArray[Any]

BOXES: list[Box] = [
    (left / GRID, top / GRID, (left + size) / GRID, (top + size) / GRID)
    for size, stride in SIZES_AND_STRIDES
    for top in sorted({*range(0, GRID - size, stride), GRID - size})
    for left in sorted({*range(0, GRID - size, stride), GRID - size})
]
ROW = np.dtype([("codes", "i1", GRID**2 * WIDTH // 4), ("lengths", "f2", len(BOXES))], align=True)


def pooling(boxes: Sequence[Box]) -> Floats:
    """For each box, the share of it that each cell takes up."""
    starts, ends = np.hsplit(GRID * np.array(boxes, np.float32)[:, :, None], 2)
    spans = (np.minimum(ends, np.arange(GRID) + 1) - np.maximum(starts, np.arange(GRID))).clip(0)
    areas = (spans[:, 1, :, None] * spans[:, 0, None, :]).reshape(len(boxes), -1)
    return np.asarray(areas / areas.sum(axis=1, keepdims=True), np.float32)


WINDOWS = pooling(BOXES)


def pack(cells: Floats) -> Codes:
    """From unit vectors whose components are about Gaussian."""
    levels = np.floor(cells * WIDTH**0.5 + 2).clip(0, 3).astype(np.uint8).reshape(GRID**2, 4, -1)
    return np.asarray(np.array([1, 4, 16, 64], np.uint8) @ levels).ravel().view(np.int8)


def unpack(codes: Codes) -> Floats:
    cells: Floats = np.concatenate(list(_planes(codes)), axis=1) - MIDDLE
    return cells.reshape(len(codes), GRID**2, WIDTH)


def fit_whitening(codes: Codes) -> Whitening:
    windows = (WINDOWS @ unpack(codes)).reshape(-1, WIDTH)
    fitted = Whitening.fit(windows, WIDTH, power=0.5)
    return replace(fitted, basis=np.pad(fitted.basis, [(0, 0), (0, WIDTH - fitted.basis.shape[1])]))


def as_rows(codes: Codes, whitening: Whitening) -> Records:
    """With the whitened length of each window, which is all that is not linear in a cosine."""
    rows = np.zeros(len(codes), ROW)
    rows["codes"] = codes.reshape(rows["codes"].shape)
    for start in range(0, len(codes), AT_ONCE):
        cells = unpack(codes[start : start + AT_ONCE]) - whitening.mean
        turned = (cells.reshape(-1, WIDTH) @ whitening.basis).reshape(len(cells), GRID**2, -1)
        rows["lengths"][start : start + AT_ONCE] = np.linalg.norm(WINDOWS @ turned, axis=2)
    return rows


@dataclass(frozen=True, eq=False)
class Regions:
    """Of some pictures, in their order."""

    blocks: Sequence[Records]
    whitening: Whitening
    places: Integers
    """The block's number times `BLOCK`, plus the row in it; or -1 for a picture that has none."""

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, rows: Integers) -> "Regions":
        return replace(self, places=self.places[rows])

    @property
    def is_known(self) -> NDArray[np.bool_]:
        return self.places >= 0

    def with_codes(self, rows: Integers, codes: Codes) -> "Regions":
        places = self.places.copy()
        places[rows] = len(self.blocks) * BLOCK + np.arange(len(rows))
        return Regions([*self.blocks, as_rows(codes, self.whitening)], self.whitening, places)

    def vectors(self, windows: Floats = WINDOWS) -> Floats:
        """Whitened unit vectors, by picture and window. Each picture may have its own windows."""
        codes = np.zeros((len(self), *ROW["codes"].shape), np.int8)
        for block, rows in self._runs():
            codes[rows] = block["codes"][self.places[rows] % BLOCK]
        pooled = windows @ unpack(codes)
        return self.whitening(pooled.reshape(-1, WIDTH)).reshape(pooled.shape)

    def match(self, direction: Floats) -> tuple[Floats, Integers]:
        """Each picture's best cosine with a whitened unit vector, and the window that has it."""
        import numkong

        raw = self.whitening.basis @ direction
        query, step = quantise(raw), np.abs(raw).max() / 127
        parts = [numkong.dots_pack(part[None]) for part in np.split(query, 4)]
        offset = (self.whitening.mean + MIDDLE) @ query
        best, windows = np.full(len(self), NO_MATCH, np.float32), np.zeros(len(self), np.int64)

        def scan(run: tuple[Records, Integers]) -> None:
            block, members = run
            for rows in (members[some] for some in stretches(len(members), AT_ONCE)):
                stored = block.take(self.places[rows] % BLOCK)
                products = map(numkong.dots_packed, _planes(stored["codes"]), parts)
                cells = np.sum([np.asarray(one) for one in products], axis=0, dtype=np.float32)
                lengths = np.maximum(stored["lengths"].astype(np.float32), 1e-6)
                cosines = (cells - offset).reshape(len(rows), -1) @ WINDOWS.T / lengths
                best[rows], windows[rows] = step * cosines.max(axis=1), cosines.argmax(axis=1)

        list((side_by_side if len(self) > BLOCK else map)(scan, self._runs()))
        return best, windows

    def _runs(self) -> list[tuple[Records, Integers]]:
        """Each block, with the pictures that lie in it."""
        order = np.argsort(self.places)
        edges = np.searchsorted(self.places[order], BLOCK * np.arange(len(self.blocks) + 1))
        return list(zip(self.blocks, np.split(order, edges)[1:], strict=False))


def _planes(codes: Codes) -> Iterator[Codes]:
    """Each quarter of the components, with a row a cell."""
    words = np.ascontiguousarray(codes).view(np.uint64)
    for shift in range(0, 8, 2):
        yield (words >> shift & 0x0303030303030303).view(np.int8).reshape(-1, WIDTH // 4)
