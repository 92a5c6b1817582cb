"""A folder as strategies see it: one matrix, with a row a picture and no names.

Rows are ordered by the hash of their content. So the first rows are a random sample, which a
new file seldom changes, and the same pictures give the same matrix wherever they lie.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from picsift.engine import available
from picsift.engine import weights as weighting
from picsift.engine.arrays import Codes, Integers, locate, quantise
from picsift.engine.learning.blend import Blend, can_compare
from picsift.engine.progress import Listener, Stage
from picsift.errors import InputError
from picsift.store.catalog import Coverage
from picsift.store.library import Library

SAMPLE = 4096
ROWS_AT_ONCE = 4096
CACHE_VERSION = 1  # raise it when the blend changes


class Lens(NamedTuple):
    """How a session sees a folder."""

    weights: str = ""
    home: Path | None = None
    """The folder where it learned, if that is another. Its pictures are in the space too, even
    those that have left it, since likeness is judged by what varies, and a few new pictures may
    all be of one kind.
    """


@dataclass(frozen=True, eq=False)
class Matrix:
    pictures: Integers
    codes: Codes
    blend: Blend
    is_complete: bool
    """Whether every picture had every feature of the blend."""


@dataclass(frozen=True, eq=False)
class Space(Matrix):
    lens: Lens
    recipes: Mapping[str, str]
    """Those of the blend's features."""
    shares: Mapping[str, float]
    """How much of the folder itself has each feature."""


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
    arrays = library.matrices.read(*slot)
    matrix = _from_arrays(arrays, weights) if str(arrays.get("method")) == method else None
    if not matrix or str(arrays["contents"]) != contents:
        each = [catalog.pictures(place, gone_too=is_home) for place, is_home in places.items()]
        pictures = np.unique(np.concatenate(each))
        matrix = _build(library, pictures, recipes, mix, matrix, listener)
        matrix = replace(matrix, is_complete=all(least[name] == 1 for name in weights))
        if catalog.revision() == revision:  # otherwise `contents` may not say what was read
            labels = {"method": method, "contents": contents}
            library.matrices.write(*slot, _to_arrays(matrix) | labels)
    return Space(**vars(matrix), lens=lens, recipes=recipes, shares=shares[folder])


def cache_slot(folder: Path, lens: Lens, kind: str) -> tuple[Path, str]:
    """A saved search that meets a new folder each day keeps one cache, and builds on it."""
    return (lens.home, f"{kind}-applied") if lens.home else (folder, kind)


def _shares(coverage: Mapping[str, Coverage]) -> dict[str, float]:
    total = max(some.pictures for some in coverage.values())
    return {name: some.pictures / total for name, some in coverage.items() if total}


def _build(
    library: Library,
    pictures: Integers,
    recipes: Mapping[str, str],
    mix: weighting.Mix,
    earlier: Matrix | None,
    listener: Listener,
) -> Matrix:
    sample = pictures[:SAMPLE]
    if not (earlier and earlier.is_complete and np.array_equal(earlier.pictures[:SAMPLE], sample)):
        features = available.read(library, recipes, sample)
        lacking = [name for name, values in features.items() if not can_compare(values)]
        if len(lacking) > (len(features) - 1 if mix.is_learned else 0):
            raise InputError(
                f"Too few pictures here have the feature '{lacking[0]}', or differ in it, to "
                "compare by it. Choose other --weights."
            )
        blend = Blend.fit(features, mix.weights, whiten=not mix.is_learned)
        earlier = Matrix(sample, quantise(blend(features)), blend, False)
    rows = locate(earlier.pictures, pictures)
    codes = earlier.codes[rows]
    new = locate(pictures, library.catalog.in_storage_order(pictures[rows < 0]))
    stage = Stage(listener, "Preparing the search", len(new), "pictures")
    for start in range(0, len(new), ROWS_AT_ONCE):
        stage.report(start)
        chunk = np.sort(new[start : start + ROWS_AT_ONCE])
        codes[chunk] = quantise(earlier.blend(available.read(library, recipes, pictures[chunk])))
    return replace(earlier, pictures=pictures, codes=codes)


def _to_arrays(matrix: Matrix) -> dict[str, Any]:
    own = {"pictures": matrix.pictures, "codes": matrix.codes, "is_complete": matrix.is_complete}
    return own | matrix.blend.to_arrays()


def _from_arrays(arrays: Mapping[str, Any], weights: Mapping[str, float]) -> Matrix:
    blend = Blend.from_arrays(arrays, weights)
    return Matrix(arrays["pictures"], arrays["codes"], blend, bool(arrays["is_complete"]))
