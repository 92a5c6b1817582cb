"""How well each picture of a space matches some words."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Codes, Floats, Integers, locate, project
from picsift.engine.contents import Contents
from picsift.engine.features import RECIPES
from picsift.engine.features.models import WORD_MODEL
from picsift.engine.features.siglip import WordTower
from picsift.engine.query import parse
from picsift.engine.space import ROWS_AT_ONCE, Space, cache_slot
from picsift.errors import InputError

AVERSION = 0.5  # how much "not" counts beside what is wanted
GOOD_MATCH = 0.09  # a cosine that the best few pictures reach when the thing is there at all


class Match(NamedTuple):
    values: Floats
    """For each row, deviations above the average picture, which one with no `text` counts as."""
    is_covered: NDArray[np.bool_]
    shortfall: float
    """By how much the best pictures miss a good match."""


class Texts(NamedTuple):
    pictures: Integers
    codes: Codes


class Words:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._texts: Texts | None = None
        self._last: tuple[tuple[Space, str, int], Match] | None = None
        self._vector = lru_cache(maxsize=256)(lambda phrase: self._tower.describe(phrase))

    def is_ready(self) -> bool:
        """Whether the folder was indexed for words, and their model is here."""
        return self._is_subscribed() and WORD_MODEL.is_here()

    def check(self, text: str) -> None:
        """Raise, with the cause, unless this folder can be searched by these words."""
        wanted, unwanted = parse(text)
        if not (self._is_subscribed() or self._has_any()):
            raise self._not_indexed()
        for phrase in filter(None, (wanted, *unwanted)):
            self._vector(phrase)

    def match(self, space: Space, text: str, *, fresh: bool = True) -> Match:
        if self._last and not fresh and self._last[0][:2] == (space, text):
            return self._last[1]
        key = space, text, self._contents.library.catalog.revision()
        if not self._last or self._last[0] != key:
            # It may have begun to fill since the space was made, or be about to.
            if not (space.shares["text"] or self._contents.is_growing or self._has_any()):
                raise self._not_indexed()
            self._last = key, self._match(space, text)
        return self._last[1]

    @cached_property
    def _tower(self) -> WordTower:
        return WordTower(WORD_MODEL.require("words"), WORD_MODEL.require("vocabulary"))

    def _is_subscribed(self) -> bool:
        return "text" in self._contents.library.extras.subscribed(self._contents.folder)

    def _has_any(self) -> bool:
        return RECIPES["text"] in self._contents.library.catalog.coverage(self._contents.folder)

    def _not_indexed(self) -> InputError:
        return InputError(
            f"{self._contents.folder} is not indexed for words. Run `picsift index --text` on it; "
            f"the first time, that downloads a model of {WORD_MODEL.megabytes} MB."
        )

    def _match(self, space: Space, text: str) -> Match:
        wanted, unwanted = parse(text)
        directions = np.array([self._vector(part) for part in (wanted, *unwanted) if part])
        pictures, codes = self._texts = self._texts_of(space)
        cosines = project(codes, directions.T)
        values, shortfall = np.zeros(len(space.pictures), np.float32), 0.0
        rows, is_covered = locate(space.pictures, pictures), locate(pictures, space.pictures) >= 0
        if len(pictures):
            deviations = (cosines - cosines.mean(axis=0)) / (cosines.std(axis=0) + 1e-6)
            if wanted:
                values[rows] = deviations[:, 0]
                shortfall = max(GOOD_MATCH - float(np.sort(cosines[:, 0])[-5:].mean()), 0)
            if unwanted:
                worst = deviations[:, -len(unwanted) :].max(axis=1)
                values[rows] -= AVERSION * np.logaddexp(0, 2 * worst)
            values[~is_covered] = values[rows].mean()
        return Match(values, is_covered, shortfall)

    def _texts_of(self, space: Space) -> Texts:
        """The `text` vectors that its pictures have, read only as far as they are not cached."""
        library, recipe = self._contents.library, RECIPES["text"]
        slot = cache_slot(self._contents.folder, space.lens, recipe.replace("/", "-"))
        known = self._texts or Texts(
            **library.matrices.read(*slot)
            or {"pictures": space.pictures[:0], "codes": space.codes[:0]}
        )
        if np.array_equal(known.pictures, space.pictures):
            return known
        still_here = locate(space.pictures, known.pictures) >= 0
        parts = [(known.pictures[still_here], known.codes[still_here])]
        described = library.catalog.described([recipe])
        new = np.setdiff1d(np.intersect1d(space.pictures, described), known.pictures)
        new = library.catalog.in_storage_order(new)
        for start in range(0, len(new), 4 * ROWS_AT_ONCE):
            parts.append(library.catalog.vectors(recipe, new[start : start + 4 * ROWS_AT_ONCE]))
        parts = [part for part in parts if len(part[0])] or parts[:1]
        pictures, codes = map(np.concatenate, zip(*parts, strict=True))
        texts = Texts(np.sort(pictures), codes[np.argsort(pictures)])
        if len(new) and not self._contents.is_growing:
            library.matrices.write(*slot, texts._asdict())
        return texts
