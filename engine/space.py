"""A folder as strategies see it: one matrix, with a row a picture and no names.

Rows are ordered by the hash of their content. So the first rows are a random sample, which a
new file seldom changes, and the same pictures give the same matrix wherever they lie.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from picsift.engine.arrays import Codes, Floats, Integers, locate, quantise, unit
from picsift.engine.features import RECIPES
from picsift.engine.learning.blend import Blend
from picsift.engine.progress import Listener, Stage
from picsift.errors import InputError
from picsift.store.catalog import Catalog, Coverage
from picsift.store.library import Library

WITH_MODEL = {
    "visual": 1.7,
    "surface": 0.4,
    "tone": 0.8,
    "style": 0.8,
    "detail": 0.85,
    "colour": 0.65,
}
WITHOUT_MODEL = {"colour": 1.0, "texture": 0.7, "shape": 0.7, "layout": 0.5}
MODEL_SHARE = 0.9  # of the pictures must have the model's features before those are used
SAMPLE = 4096
ROWS_AT_ONCE = 4096
CACHE_VERSION = 1  # raise it when the blend changes


@dataclass(frozen=True)
class Space:
    pictures: Integers
    codes: Codes
    blend: Blend
    is_complete: bool
    """Whether every picture had every feature of the blend."""

    @property
    def uses_model(self) -> bool:
        return "visual" in self.blend.weights


def load_space(library: Library, folder: Path, listener: Listener) -> Space:
    """The folder's space, from the cache as far as that still holds."""
    catalog = library.catalog
    revision = catalog.revision()
    coverage = catalog.coverage(folder)
    counts = {
        name: coverage.get(recipe, Coverage(0, 0)).pictures for name, recipe in RECIPES.items()
    }
    total = max(counts.values())
    if not total:
        raise InputError(f"No pictures are indexed in {folder}. Run `picsift index` on it first.")
    weights = WITH_MODEL if counts["visual"] >= MODEL_SHARE * total else WITHOUT_MODEL
    method = repr([CACHE_VERSION, [(RECIPES[name], weights[name]) for name in weights]])
    contents = repr(sorted(coverage.items()))

    arrays = library.matrices.read(folder)
    cached = _from_arrays(arrays, weights) if str(arrays.get("method")) == method else None
    if cached and str(arrays["contents"]) == contents:
        return cached
    is_complete = all(counts[name] == total for name in weights)
    space = _build(catalog, catalog.pictures(folder), weights, is_complete, cached, listener)
    if catalog.revision() == revision:  # otherwise `contents` may not say what was read
        library.matrices.write(folder, _to_arrays(space) | {"method": method, "contents": contents})
    return space


def read_features(catalog: Catalog, names: Iterable[str], pictures: Integers) -> dict[str, Floats]:
    """Unit vectors for these sorted pictures, and zero rows where the catalogue has none."""
    features = {}
    for name in names:
        found, codes = catalog.vectors(RECIPES[name], pictures)
        features[name] = np.zeros((len(pictures), codes.shape[1]), np.float32)
        features[name][locate(pictures, found)] = unit(codes)
    return features


def _build(
    catalog: Catalog,
    pictures: Integers,
    weights: Mapping[str, float],
    is_complete: bool,
    earlier: Space | None,
    listener: Listener,
) -> Space:
    sample = pictures[:SAMPLE]
    if not (earlier and earlier.is_complete and np.array_equal(earlier.pictures[:SAMPLE], sample)):
        features = read_features(catalog, weights, sample)
        blend = Blend.fit(features, weights)
        earlier = Space(sample, quantise(blend(features)), blend, is_complete)
    rows = locate(earlier.pictures, pictures)
    codes = earlier.codes[rows]
    new = locate(pictures, catalog.in_storage_order(pictures[rows < 0]))
    stage = Stage(listener, "Preparing the search", len(new), "pictures")
    for start in range(0, len(new), ROWS_AT_ONCE):
        stage.report(start)
        chunk = np.sort(new[start : start + ROWS_AT_ONCE])
        codes[chunk] = quantise(earlier.blend(read_features(catalog, weights, pictures[chunk])))
    return Space(pictures, codes, earlier.blend, is_complete)


def _to_arrays(space: Space) -> dict[str, Any]:
    own = {"pictures": space.pictures, "codes": space.codes, "is_complete": space.is_complete}
    return own | space.blend.to_arrays()


def _from_arrays(arrays: Mapping[str, Any], weights: Mapping[str, float]) -> Space:
    blend = Blend.from_arrays(arrays, weights)
    return Space(arrays["pictures"], arrays["codes"], blend, bool(arrays["is_complete"]))
