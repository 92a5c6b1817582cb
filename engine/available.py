"""The features that a library has, how much of a folder has each, and their values."""

from collections.abc import Collection, Mapping
from pathlib import Path

import numpy as np

from picsift.engine.arrays import Codes, Integers, locate, unit
from picsift.engine.features import RECIPES, REGIONS
from picsift.engine.learning.scales import Values
from picsift.errors import InputError
from picsift.store.catalog import Coverage
from picsift.store.extras import kind_of
from picsift.store.facts import FACTS
from picsift.store.library import Library
from picsift.store.vectors import Batch

OWN = RECIPES | {name: f"{name}/numbers-v1" for name in FACTS}


def recipes(library: Library) -> dict[str, str]:
    """Every feature's recipe, by name: picsift's own, then the imported ones."""
    return OWN | {name: both.recipe for name, both in library.extras.imported().items()}


def comparable(library: Library) -> dict[str, str]:
    """Those that describe a picture as a whole."""
    return {name: recipe for name, recipe in recipes(library).items() if name not in REGIONS}


def is_metadata(recipe: str) -> bool:
    return kind_of(recipe) != "vectors"


def coverage(
    library: Library, folder: Path, wanted: Mapping[str, str], *, gone_too: bool = False
) -> dict[str, Coverage]:
    """By name. Every picture has its facts on record, though a date may be unknown."""
    found = library.catalog.coverage(folder, gone_too=gone_too)
    return {
        name: found.get(RECIPES["colour"] if name in FACTS else recipe, Coverage(0, 0))
        for name, recipe in wanted.items()
    }


def read(
    library: Library, wanted: Mapping[str, str], pictures: Integers | Batch
) -> dict[str, Values]:
    """A row for each of these sorted pictures, as a `Blend` takes them."""
    batch = pictures if isinstance(pictures, Batch) else Batch(pictures)
    found = library.catalog.several(stored(wanted), batch)
    features = {}
    for name, recipe in wanted.items():
        if name in FACTS:
            features[name] = in_rows(batch.pictures, *library.facts.values(name, batch.pictures))
        else:
            keys, codes = found[recipe]
            features[name] = in_rows(batch.pictures, keys, _decoded(recipe, codes))
    return features


def stored(wanted: Mapping[str, str]) -> list[str]:
    """The recipes that have vectors, which facts have not."""
    return [recipe for name, recipe in wanted.items() if name not in FACTS]


def known(name: str, features: Collection[str]) -> str:
    if name not in features:
        raise InputError(f"There is no feature '{name}'. Choose from: {', '.join(features)}.")
    return name


def lacked(name: str) -> InputError:
    remedy = {"text": "`picsift index --text`"}.get(name) or (
        "`picsift index`, with the picture model," if name in OWN else "`picsift features import`"
    )
    return InputError(f"No picture here has the feature '{name}'. {remedy} adds it.")


def _decoded(recipe: str, codes: Codes) -> Values:
    as_type = {"numbers": np.float64, "categories": np.int64}.get(kind_of(recipe))
    return codes.ravel().view(as_type) if as_type else unit(codes)


def in_rows(pictures: Integers, found: Integers, values: Values) -> Values:
    gap = np.nan if values.dtype == np.float64 else 0
    rows = np.full((len(pictures), *values.shape[1:]), gap, values.dtype)
    rows[locate(pictures, found)] = values
    return rows
