"""Which features pictures are compared by, and how much each counts."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path

from picsift.engine.features import RECIPES
from picsift.errors import InputError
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
TEXT_WEIGHT, IMPORTED_WEIGHT = 1.7, 1.7
ENOUGH = 0.9  # of the pictures must have a feature before it is used unasked


def recipes(library: Library) -> dict[str, str]:
    """Every feature's recipe, by name: picsift's own, then the imported ones."""
    return RECIPES | {name: kinds.recipe for name, kinds in library.extras.imported().items()}


def usual(shares: Mapping[str, float]) -> dict[str, float]:
    """`shares` says, for each feature, how much of the folder has it."""
    further = {"text": TEXT_WEIGHT} | {n: IMPORTED_WEIGHT for n in shares if n not in RECIPES}
    base = WITH_MODEL if shares["visual"] >= ENOUGH else WITHOUT_MODEL
    return base | {name: weight for name, weight in further.items() if shares[name] >= ENOUGH}


def chosen(text: str, features: Collection[str]) -> dict[str, float]:
    """From "grain" or "grain=2,colour"."""
    weights = {}
    for part in str(text).split(","):
        name, _, number = (word.strip() for word in part.partition("="))
        try:
            weight = float(number or 1)
        except ValueError:
            weight = math.nan
        if not 1e-6 <= weight <= 1e6:
            raise InputError(f"The weight of {name} is '{number}'. Give a positive number.")
        weights[known(name, features)] = weight
    return weights


def kept(text: str, features: Collection[str]) -> dict[str, float]:
    """A session's own weights, which may have outlived their feature."""
    try:
        return chosen(text, features)
    except InputError as error:
        raise InputError(
            f"This search compares by '{text}', which was deleted. Choose again with Ctrl-P in the "
            "app, or with --weights; --weights '' is the usual blend."
        ) from error


def check(library: Library, folder: Path, text: str) -> None:
    """Raise unless these weights can be used. A folder not yet indexed may still get them."""
    features, coverage = recipes(library), library.catalog.coverage(folder)
    for name in chosen(text, features) if text else ():
        if coverage and features[name] not in coverage:
            raise lacked(name)


def known(name: str, features: Collection[str]) -> str:
    if name not in features:
        raise InputError(f"There is no feature '{name}'. Choose from: {', '.join(features)}.")
    return name


def lacked(name: str) -> InputError:
    remedy = {"text": "`picsift index --text`"}.get(name) or (
        "`picsift index`, with the picture model,"
        if name in RECIPES
        else "`picsift features import`"
    )
    return InputError(f"No picture here has the feature '{name}'. {remedy} adds it.")
