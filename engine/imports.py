"""A lab's own vectors, brought in as a named feature."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from picsift.engine.arrays import Codes, Floats, Integers, locate, quantise
from picsift.engine.available import OWN, is_metadata, known
from picsift.engine.contents import Contents, StrPath
from picsift.errors import InputError, TargetExists
from picsift.store.library import Library

WIDEST = 8192
NAMED_IN_ERRORS = 3


def add_feature(
    contents: Contents, name: str, paths: Sequence[StrPath], vectors: ArrayLike, *, force: bool
) -> int:
    """Store all or nothing, beside what the feature has already. Returns how many pictures."""
    if name in OWN:
        raise InputError(f"'{name}' is one of picsift's own features. Choose another name.")
    if not re.fullmatch(r"\w[\w.-]{0,59}", name):
        raise InputError(f"Cannot call a feature '{name}'. Use up to 60 letters, digits, - or _.")
    rows = _checked(vectors, paths)
    found = contents.pictures_named(paths)
    if unknown := [row for row, picture in enumerate(found) if picture is None]:
        raise InputError(
            f"Nothing was imported: {_listed(unknown, paths)} not among the indexed pictures of "
            f"{contents.folder}. Give full paths, or paths from that folder."
        )
    pictures, first = np.unique(np.array(found, np.int64), return_index=True)
    _refuse_contradictions(paths, rows)
    old_pictures, old = given_vectors(contents.library, name)
    if len(old) and old.shape[1] != rows.shape[1]:
        raise InputError(
            f"'{name}' is {old.shape[1]} wide, and these vectors are {rows.shape[1]}. Choose "
            "another name, or delete that feature first."
        )
    again = locate(pictures, old_pictures)
    if not force and not np.array_equal(
        old[again >= 0].ravel(), rows[first][again[again >= 0]].ravel()
    ):
        raise TargetExists(f"'{name}' has other vectors for these pictures. Add --force.")
    given = np.vstack([old[again < 0].reshape(-1, rows.shape[1]), rows[first]])
    everyone = np.concatenate([old_pictures[again < 0], pictures])
    contents.library.extras.replace(name, "vectors", everyone, given, _comparable(given))
    return len(pictures)


def delete_feature(library: Library, name: str) -> None:
    imported = library.extras.imported()
    if name in OWN or not imported:
        raise InputError(f"'{name}' is not an imported feature, and only those can be deleted.")
    nothing = np.empty(0, np.int64)
    library.extras.replace(known(name, imported), "vectors", nothing, nothing, nothing)


def given_vectors(library: Library, name: str) -> tuple[Integers, Floats]:
    """An imported feature's pictures and values, as they came."""
    recipes = library.extras.imported().get(name)
    if name in OWN or (recipes and is_metadata(recipes.recipe)):
        raise InputError(f"'{name}' is metadata, and has no vectors. Choose another name.")
    recipe = recipes.given if recipes else ""
    pictures, raw = library.catalog.vectors(recipe, library.catalog.described([recipe]))
    return pictures, raw.view(np.float32)


def _checked(vectors: ArrayLike, paths: Sequence[StrPath]) -> Floats:
    try:
        with np.errstate(over="ignore"):
            rows = np.asarray(vectors).astype(np.float32, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError("The vectors must be rows of real numbers, all one length.") from error
    if rows.ndim != 2 or len(rows) != len(paths) or not rows.size:
        raise InputError(
            f"The vectors have the shape {rows.shape}, but {len(paths):,} paths need "
            f"({len(paths)}, width): one row for each."
        )
    if rows.shape[1] > WIDEST:
        raise InputError(f"The vectors are {rows.shape[1]:,} wide. Reduce them to {WIDEST:,}.")
    if broken := np.flatnonzero(~np.isfinite(rows).all(axis=1)).tolist():
        raise InputError(
            f"Nothing was imported: {_listed(broken, paths)} given NaN, a gap or infinity. "
            "Fill in those values, or leave out those rows."
        )
    return rows


def _refuse_contradictions(paths: Sequence[StrPath], rows: NDArray[Any]) -> None:
    places = defaultdict(list)
    for row, path in enumerate(paths):
        places[str(path)].append(row)
    for path, (first, *others) in places.items():
        if others and (rows[others] != rows[first]).any():
            raise InputError(f"{path} is listed twice, with different vectors. Keep one of them.")


def _listed(rows: Sequence[int], paths: Sequence[StrPath]) -> str:
    named = ", ".join(f"{paths[row]} (row {row + 1})" for row in rows[:NAMED_IN_ERRORS])
    more = f" and {len(rows) - NAMED_IN_ERRORS:,} more" if len(rows) > NAMED_IN_ERRORS else ""
    return f"{named}{more} {'is' if len(rows) == 1 else 'are'}"


def _comparable(given: Floats) -> Codes:
    """Columns come in any units, so each is standardised. Searches compare directions, and a
    constant column turns a difference in size into one of direction.
    """
    spreads = given.std(axis=0, dtype=np.float64)
    means, scales = given.mean(axis=0, dtype=np.float64), np.where(spreads > 0, spreads, 1)
    codes = np.empty((len(given), given.shape[1] + 1), np.int8)
    for start in range(0, len(given), 4096):
        standard = ((given[start : start + 4096] - means) / scales).astype(np.float32)
        codes[start : start + 4096] = quantise(np.insert(standard, 0, 3, axis=1))
    return codes
