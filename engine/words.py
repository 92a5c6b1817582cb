"""How well each picture of a space matches some words."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine import available, phrases
from picsift.engine.arrays import Codes, Floats, largest, locate, project
from picsift.engine.contents import Contents
from picsift.engine.features import RECIPES
from picsift.engine.features.models import WORD_MODEL
from picsift.engine.learning.table import Table
from picsift.engine.progress import ignore
from picsift.engine.query import parse
from picsift.engine.row_cache import Kept, RowCache
from picsift.engine.space import Space, cache_slot
from picsift.errors import InputError
from picsift.store.vectors import Batch

AVERSION = 0.5  # how much "not" counts beside what is wanted
GOOD_MATCH = 0.09  # a cosine that the best few pictures reach when the thing is there at all


class Match(NamedTuple):
    values: Floats
    """For each row, deviations above the average picture, which one with no `text` counts as."""
    is_covered: NDArray[np.bool_]
    shortfall: float
    """By how much the best pictures miss a good match."""


class Words:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._texts: Kept | None = None
        self._last: tuple[tuple[Space, str, str], Match] | None = None

    def is_ready(self) -> bool:
        """Whether the folder was indexed for words, and their model is here."""
        return self._is_subscribed() and WORD_MODEL.is_here()

    def check(self, text: str) -> None:
        """Raise, with the cause, unless this folder can be searched by these words."""
        query = parse(text)
        if not (self._is_subscribed() or self._has_any() or self._may_have_moved()):
            raise self._not_indexed()
        for phrase in query.phrases:
            phrases.vector(phrase)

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

    def _is_subscribed(self) -> bool:
        return "text" in self._contents.library.extras.subscribed(self._contents.folder)

    def _has_any(self) -> bool:
        return RECIPES["text"] in self._contents.library.catalog.coverage(self._contents.folder)

    def _may_have_moved(self) -> bool:
        """Then indexing will show whether its pictures have their vectors."""
        library, folder = self._contents.library, self._contents.folder
        return "text" in library.extras.stranded() and not library.catalog.coverage(folder)

    def _not_indexed(self) -> InputError:
        return InputError(
            f"{self._contents.folder} is not indexed for words. Run `picsift index --text` on it; "
            f"the first time, that downloads a model of {WORD_MODEL.megabytes} MB."
        )

    def _match(self, space: Space, text: str) -> Match:
        wanted, unwanted = query = parse(text)
        directions = np.array([phrases.vector(phrase) for phrase in query.phrases])
        pictures, codes, _ = self._texts = self._texts_of(space)
        cosines = _cosines(codes, directions)
        values, shortfall = np.zeros(len(space.pictures), np.float32), 0.0
        is_covered = np.ones(len(values), bool)
        if len(pictures) < len(values):
            is_covered = locate(pictures, space.pictures) >= 0
        rows = np.flatnonzero(is_covered)
        if len(pictures):
            deviations = (cosines - cosines.mean(axis=0)) / (cosines.std(axis=0) + 1e-6)
            if wanted:
                values[rows] = deviations[:, 0]
                shortfall = max(GOOD_MATCH - float(cosines[largest(cosines[:, 0], 5), 0].mean()), 0)
            if unwanted:
                worst = deviations[:, -len(unwanted) :].max(axis=1)
                values[rows] -= AVERSION * np.logaddexp(0, 2 * worst)
            values[~is_covered] = values[rows].mean()
        return Match(values, is_covered, shortfall)

    def _texts_of(self, space: Space) -> Kept:
        """The `text` vectors that its pictures have, read only as far as they are not cached."""
        library, recipe = self._contents.library, RECIPES["text"]
        slot = cache_slot(self._contents.folder, space.lens, recipe.replace("/", "-"))
        cache = RowCache(library, slot, [recipe])
        known = self._texts or cache.read()[0]
        if known and np.array_equal(known.pictures, space.pictures):
            return known
        described = library.catalog.described([recipe])
        pictures = np.intersect1d(space.pictures, described, assume_unique=True)
        if known and np.array_equal(known.pictures, pictures):
            return known

        def make(some: Batch) -> Codes:
            return available.in_rows(some.pictures, *library.catalog.vectors(recipe, some))

        if not len(pictures):
            return Kept(pictures, np.empty((0, 0), np.int8))
        if not (known and len(known.pictures)):
            known = Kept(pictures[:1], make(Batch(pictures[:1])))
        texts = cache.extended(known, pictures, make, ignore)
        if not self._contents.is_growing or texts.block != known.block:
            cache.write(texts, {})
        return texts


def _cosines(codes: Codes | Table, directions: Floats) -> Floats:
    if isinstance(codes, Table):
        return np.column_stack([codes.project(direction) for direction in directions])
    return project(codes, directions.T)
