"""The regions of a space's pictures, kept in blocks on disk that are mapped, not loaded."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from picsift.engine.arrays import Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.features import RECIPES
from picsift.engine.learning.mil.cells import BLOCK, ROW, Records, Regions, as_rows, fit_whitening
from picsift.engine.learning.whitening import Whitening
from picsift.engine.progress import Listener, Stage, ignore
from picsift.engine.space import Space, cache_slot
from picsift.errors import InputError

RECIPE = RECIPES["regions"]
SAMPLE = 320
MOST_SMALL_BLOCKS = 16


class Block(NamedTuple):
    name: str
    pictures: Integers
    rows: Records


class Stock(NamedTuple):
    sample: Integers
    whitening: Whitening
    blocks: list[Block]


class RegionCache:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._library = contents.library
        self._last: tuple[Space, str, Regions | None] | None = None

    def subscribe(self) -> None:
        self._library.extras.subscribe(self._contents.folder, "regions")

    def require(self, space: Space) -> Regions | None:
        """None while they are asked for, but no picture has them yet."""
        folder = self._contents.folder
        if not (space.shares["regions"] or "regions" in self._library.extras.subscribed(folder)):
            raise InputError(
                f"{folder} is not indexed for regions. Run `picsift index --regions` on it, or "
                "call index(regions=True)."
            )
        return self.of(space)

    def of(self, space: Space, listener: Listener = ignore) -> Regions | None:
        revision = self._library.catalog.revision()
        if not self._last or self._last[:2] != (space, revision):
            self._last = space, revision, self._load(space, listener)
        return self._last[2]

    def _load(self, space: Space, listener: Listener) -> Regions | None:
        catalog = self._library.catalog
        slot = cache_slot(self._contents.folder, space.lens, "regions")
        pictures = np.intersect1d(space.pictures, catalog.described([RECIPE]), assume_unique=True)
        if not len(pictures):
            return None
        stock = self._read(slot)
        if not stock or not _still_stands_for(stock.sample, pictures[:SAMPLE]):
            stock = Stock(
                pictures[:SAMPLE], fit_whitening(catalog.vectors(RECIPE, pictures[:SAMPLE])[1]), []
            )
        blocks = _worth_keeping(stock.blocks, pictures)
        new = np.setdiff1d(pictures, np.concatenate([pictures[:0], *(b.pictures for b in blocks)]))
        stage = Stage(listener, "Preparing the regions", len(new), "pictures")
        for number, batch in enumerate(catalog.batches([RECIPE], new, BLOCK)):
            stage.report(number * BLOCK)
            found, codes = catalog.vectors(RECIPE, batch)
            blocks.append(self._block(slot, found, as_rows(codes, stock.whitening)))
            self._write(slot, stock._replace(blocks=blocks))
        places = np.full(len(space.pictures), -1)
        for number, block in enumerate(blocks):
            rows = locate(space.pictures, block.pictures)
            places[rows[rows >= 0]] = number * BLOCK + np.flatnonzero(rows >= 0)
        return Regions([block.rows for block in blocks], stock.whitening, places)

    def _block(self, slot: tuple[Path, str], pictures: Integers, rows: Records) -> Block:
        name, mapped = self._library.matrices.write_block(*slot, len(rows), lambda: [rows])
        return Block(name, pictures, mapped)

    def _read(self, slot: tuple[Path, str]) -> Stock | None:
        matrices = self._library.matrices
        arrays = matrices.read(*slot)
        if str(arrays.get("method")) != f"{RECIPE} {ROW}":
            return None
        blocks = [
            Block(name, arrays[name], rows)
            for name in arrays["blocks"].tolist()
            if (rows := matrices.read_block(*slot, name)) is not None
        ]
        return Stock(arrays["sample"], Whitening(arrays["mean"], arrays["basis"]), blocks)

    def _write(self, slot: tuple[Path, str], stock: Stock) -> None:
        blocks = {block.name: block.pictures for block in stock.blocks}
        about = {"method": f"{RECIPE} {ROW}", "sample": stock.sample, "blocks": list(blocks)}
        self._library.matrices.write(*slot, about | vars(stock.whitening) | blocks)
        self._library.matrices.prune_blocks(*slot, blocks)


def _still_stands_for(earlier: Integers, sample: Integers) -> bool:
    if len(earlier) < SAMPLE:
        return np.array_equal(earlier, sample)
    return bool(np.isin(sample, earlier).mean() > 0.5)


def _worth_keeping(blocks: list[Block], pictures: Integers) -> list[Block]:
    """Not those whose pictures have mostly gone, nor the small ones once there are many."""
    live = [block for block in blocks if (locate(pictures, block.pictures) >= 0).mean() > 0.5]
    full = [block for block in live if len(block.pictures) == BLOCK]
    return live if len(live) - len(full) <= MOST_SMALL_BLOCKS else full
