"""A folder as strategies see it: one matrix, with a row a picture and no names.

Rows are ordered by the hash of their content. So the first rows are a random sample, which a
new file seldom changes, and the same pictures give the same matrix wherever they lie.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from picsift.engine import available
from picsift.engine import weights as weighting
from picsift.engine.arrays import Codes, Integers, locate, quantise
from picsift.engine.learning.blend import Blend, can_compare
from picsift.engine.learning.table import Table
from picsift.engine.progress import Listener
from picsift.engine.row_cache import Kept, RowCache
from picsift.errors import InputError
from picsift.store.catalog import Coverage
from picsift.store.library import Library
from picsift.store.vectors import Batch

SAMPLE, STILL_SHARED = 4096, 0.75
NO_GAPS = np.empty((0, 2), np.int64)
CACHE_VERSION = 3  # raise it when the blend, or what is kept of it, changes


class Lens(NamedTuple):
    """How a session sees a folder."""

    weights: str = ""
    home: Path | None = None
    """The folder where it learned, if that is another. Its pictures are in the space too, even
    those that have left it, since likeness is judged by what varies, and a few new pictures may
    all be of one kind.
    """


@dataclass(frozen=True, eq=False)
class Space:
    pictures: Integers
    codes: Codes | Table
    blend: Blend
    lens: Lens
    recipes: Mapping[str, str]
    """Those of the blend's features."""
    shares: Mapping[str, float]
    """How much of the folder itself has each feature."""
    blank: Integers
    """The rows of pictures that have none of the blend's features, sorted."""


def load_space(library: Library, folder: Path, lens: Lens, listener: Listener) -> Space:
    """The folder's space, from the cache as far as that still holds."""
    catalog = library.catalog
    revision, recipes = catalog.revision(), available.recipes(library)
    places = {place: place == lens.home for place in (folder, lens.home) if place}
    coverages = {
        place: available.coverage(library, place, recipes, gone_too=is_home)
        for place, is_home in places.items()
    }
    shares = {place: _shares(coverage) for place, coverage in coverages.items()}
    if not shares[folder]:
        raise InputError(f"No pictures are indexed in {folder}. Run `picsift index` on it first.")
    least = {name: min(some[name] for some in shares.values() if some) for name in recipes}
    mix = weighting.kept(library, lens.weights) if lens.weights else weighting.usual(least, recipes)
    mix = weighting.usable(mix, shares[folder], recipes)
    weights, recipes = mix.weights, {name: recipes[name] for name in mix.weights}
    method = repr([CACHE_VERSION, recipes, mix])
    contents = repr([[some[name] for name in ("colour", *weights)] for some in coverages.values()])

    slot = cache_slot(folder, lens, "weighted" if lens.weights else "usual")
    cache = RowCache(library, slot, available.stored(recipes))
    kept, notes = cache.read()
    kept = kept if str(notes.get("method")) == method else None
    blend = Blend.from_arrays(notes, weights) if kept else None
    if not (kept and blend) or str(notes["contents"]) != contents:
        each = [catalog.pictures(place, gone_too=is_home) for place, is_home in places.items()]
        pictures = np.unique(np.concatenate(each)) if len(each) > 1 else each[0]
        is_as_counted = catalog.revision() == revision  # or an indexer is at work
        is_complete = is_as_counted and all(least[name] == 1 for name in weights)
        gaps = NO_GAPS if is_complete else catalog.gaps(available.stored(recipes), pictures)
        stale = _filled(notes["gaps"] if kept else NO_GAPS, gaps, pictures)
        if not (kept and blend and _stands_for(notes["sample"], pictures, stale)):
            kept, blend = _fit(library, pictures[:SAMPLE], recipes, mix)
            notes["sample"], stale = kept.pictures, stale[:0]
        blended = blend

        def make(some: Batch) -> Codes:
            return quantise(blended(available.read(library, recipes, some)))

        kept = cache.extended(kept, pictures, make, listener, stale)
        notes = {"method": method, "gaps": gaps, "sample": notes["sample"]}
        cache.write(
            kept, blend.to_arrays() | notes | {"contents": contents if is_as_counted else ""}
        )
    bare = locate(kept.pictures, notes["gaps"][notes["gaps"][:, 1] == 0, 0])
    blank = bare if len(available.stored(recipes)) == len(recipes) else bare[:0]
    return Space(kept.pictures, kept.codes, blend, lens, recipes, shares[folder], blank)


def cache_slot(folder: Path, lens: Lens, kind: str) -> tuple[Path, str]:
    """A saved search that meets a new folder each day keeps one cache, and builds on it."""
    return (lens.home, f"{kind}-applied") if lens.home else (folder, kind)


def _shares(coverage: Mapping[str, Coverage]) -> dict[str, float]:
    total = max(some.pictures for some in coverage.values())
    return {name: some.pictures / total for name, some in coverage.items() if total}


def _filled(before: Integers, now: Integers, pictures: Integers) -> Integers:
    """Those of the pictures that have gained a feature since their rows were made."""
    has = np.append(now[:, 1], -1)[locate(now[:, 0], before[:, 0])]
    return np.intersect1d(before[has != before[:, 1], 0], pictures, assume_unique=True)


def _stands_for(sample: Integers, pictures: Integers, stale: Integers) -> bool:
    """A small folder is quickly fitted again. A larger keeps its blend until much of it is new."""
    shared = np.isin(pictures[:SAMPLE], sample).sum() / max(len(sample), len(pictures[:SAMPLE]))
    is_enough = shared >= STILL_SHARED if len(pictures) > 2 * SAMPLE else shared == 1
    return bool(is_enough and not np.isin(sample, stale).any())


def _fit(
    library: Library, sample: Integers, recipes: Mapping[str, str], mix: weighting.Mix
) -> tuple[Kept, Blend]:
    features = available.read(library, recipes, sample)
    lacking = [name for name, values in features.items() if not can_compare(values)]
    if len(lacking) > (len(features) - 1 if mix.is_learned else 0):
        raise InputError(
            f"Too few pictures here have the feature '{lacking[0]}', or differ in it, to "
            "compare by it. Choose other --weights."
        )
    blend = Blend.fit(features, mix.weights, whiten=not mix.is_learned)
    return Kept(sample, quantise(blend(features))), blend
