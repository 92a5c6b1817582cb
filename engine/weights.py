"""Which features pictures are compared by, and how much each counts."""

import math
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from picsift.engine import available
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


class Mix(NamedTuple):
    weights: Mapping[str, float]
    is_learned: bool = False
    """Then they are to give exactly the distance that was learned."""


def usual(shares: Mapping[str, float], recipes: Mapping[str, str]) -> Mix:
    """`shares` says, for each feature, how much of the folder has it."""
    imported = [n for n in shares if n not in RECIPES and not available.is_metadata(recipes[n])]
    further = {"text": TEXT_WEIGHT} | dict.fromkeys(imported, IMPORTED_WEIGHT)
    base = WITH_MODEL if shares["visual"] >= ENOUGH else WITHOUT_MODEL
    return Mix(base | {name: weight for name, weight in further.items() if shares[name] >= ENOUGH})


def chosen(library: Library, text: str) -> Mix:
    """From the name of learned weights, or from features, as "grain" or "grain=2,colour"."""
    features = available.comparable(library)
    named = {one.name: one.weights for one in library.weightings.all()}
    if text not in named:
        return Mix(dict(_feature(part, features, named) for part in str(text).split(",")))
    if gone := named[text].keys() - features.keys():
        raise InputError(
            f"The weights '{text}' use the feature '{min(gone)}', which is not in this library. "
            f"Import it, or learn them again: picsift weights FOLDER --name '{text}'"
        )
    return Mix({name: math.sqrt(weight) for name, weight in named[text].items()}, True)


def kept(library: Library, text: str) -> Mix:
    """A session's own weights, which may have outlived their feature."""
    try:
        return chosen(library, text)
    except InputError as error:
        raise InputError(
            f"This search compares by '{text}', which was deleted. Choose again with Ctrl-P in the "
            "app, or with --weights; --weights '' is the usual blend."
        ) from error


def check(library: Library, folder: Path, text: str) -> None:
    """Raise unless these weights can be used. A folder not yet indexed may still get them."""
    if text:
        mix, recipes = chosen(library, text), available.recipes(library)
        coverage = available.coverage(library, folder, recipes)
        if coverage["colour"].pictures:
            usable(mix, {name: some.pictures for name, some in coverage.items()}, recipes)


def usable(mix: Mix, shares: Mapping[str, float], recipes: Mapping[str, str]) -> Mix:
    """Learned weights do without metadata that a folder lacks: it would be missing for all."""
    had = {name: weight for name, weight in mix.weights.items() if shares[name]}
    for name in mix.weights.keys() - had.keys():
        if not (had and mix.is_learned and available.is_metadata(recipes[name])):
            raise available.lacked(name)
    return mix._replace(weights=had)


def _feature(text: str, features: Collection[str], named: Collection[str]) -> tuple[str, float]:
    name, _, number = (word.strip() for word in text.partition("="))
    if name not in features:
        raise InputError(
            f"There is no feature '{name}', and no weights have that name. "
            f"Choose from: {', '.join([*named, *features])}."
        )
    try:
        weight = float(number or 1)
    except ValueError:
        weight = math.nan
    if not 1e-6 <= weight <= 1e6:
        raise InputError(f"The weight of {name} is '{number}'. Give a positive number.")
    return name, weight
