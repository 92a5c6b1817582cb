"""From what was said about pictures to the arrays that a strategy takes."""

import os
from collections import defaultdict
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.examples import Examples
from picsift.engine.history import History, Origin
from picsift.engine.learning.mil.cells import Regions
from picsift.engine.learning.recall import Marks, Recollection
from picsift.engine.learning.table import Table
from picsift.engine.memory import Memory
from picsift.engine.region_cache import RegionCache
from picsift.engine.row_cache import LARGE
from picsift.engine.space import Space
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies.base import Feedback, Pool
from picsift.engine.words import Match, Words
from picsift.errors import InputError

PASSED_RATING, PASSED_TRUST = 2, 0.3
CROWD = 400


@dataclass(frozen=True)
class Means:
    """What a collection lends to a session."""

    contents: Contents
    examples: Examples
    words: Words
    memory: Memory
    regions: RegionCache


class Said(NamedTuple):
    ratings: Mapping[int, int]
    passed: Set[int]
    words: str
    remembers: bool = True


@dataclass(frozen=True, eq=False)
class Case:
    """Nothing in it grows with the folder until that is asked for."""

    space: Space
    feedback: Feedback
    match: Match | None
    recollection: Recollection
    regions: Regions | None
    said: Integers
    """The rows that something was said about, sorted."""
    ratings: Integers
    """Theirs; neutral where they were only passed over."""

    def pool(self, rows: Integers) -> Pool:
        every = self.space.codes
        codes = (
            every.select(rows) if isinstance(every, Table) and len(rows) > LARGE else every[rows]
        )
        hunches = self.match.values[rows] if self.match else np.zeros(len(rows), np.float32)
        regions = None if self.regions is None else self.regions[rows]
        memories = self.recollection(codes, rows)
        return Pool(codes, hunches, memories, lambda: self.space.blend.facets, regions)

    def stars(self, rows: Integers) -> Integers:
        return np.append(self.ratings, NEUTRAL)[locate(self.said, rows)]

    def is_open(self, rows: Integers) -> NDArray[np.bool_]:
        return locate(self.said, rows) < 0

    def crowd(self) -> Integers:
        """A random sample of the rows that nothing was said about."""
        first = np.arange(min(CROWD + len(self.said), len(self.space.pictures)))
        return first[self.is_open(first)][:CROWD]


def make_case(
    space: Space, said: Said, history: History, means: Means, *, by_regions: bool
) -> Case:
    match = means.words.match(space, said.words) if said.words else None
    verdicts = dict.fromkeys(said.passed, PASSED_RATING) | dict(said.ratings)
    origins = defaultdict(lambda: Origin(len(history.pages), ""), history.origins)
    keys = sorted(verdicts, key=lambda key: (origins[key].page, key))
    pictures, ratings = np.array(keys, np.int64), np.array([verdicts[k] for k in keys], np.int64)
    is_rated = np.isin(pictures, list(said.ratings))
    rows = locate(space.pictures, pictures)
    vectors = means.examples.vectors(space, pictures, history.paths)
    usable, liked = np.asarray(vectors.any(axis=1)), ratings > NEUTRAL
    if space.lens.weights and liked.any() and not (liked & usable).any():
        path = os.fsdecode(history.paths[int(pictures[liked][0])])
        raise InputError(
            f"{path} has no vector of '{space.lens.weights}', so nothing can be compared with it. "
            "Import one for it, or compare by other features."
        )
    trust = np.where(is_rated, 1, PASSED_TRUST).astype(np.float32)
    marks = Marks(
        *(column[usable & (ratings != NEUTRAL)] for column in (vectors, rows, liked, trust))
    )
    recollection = means.memory.recall(space, marks) if said.remembers else Recollection([])
    hunches = match.values[rows] * (rows >= 0) if match else np.zeros(len(rows), np.float32)
    marked = Pool(vectors, hunches, recollection(vectors, rows))
    pages, reasons = (np.array([origins[key][n] for key in keys]) for n in range(2))
    policy = partial(means.memory.policy, space)
    feedback = Feedback(marked, ratings, trust, pages, reasons, bool(match), policy)
    regions = means.regions.require(space) if by_regions else None
    if regions:
        own = replace(regions, places=np.where(rows >= 0, regions.places[rows], -1))
        known = np.flatnonzero(regions.is_known)[: CROWD + len(rows)]
        crowd = known[~np.isin(known, rows)][:CROWD]
        feedback = replace(
            feedback,
            marked=replace(
                marked, regions=means.examples.regions(own, pictures, liked, history.paths)
            ),
            boxes=np.fromiter(map(history.boxes.get, keys), object),
            crowd=regions[crowd if len(crowd) else known],
        )
    order = np.argsort(rows)[(rows < 0).sum() :]
    stars = np.where(is_rated, ratings, NEUTRAL)[order]
    return Case(space, feedback.where(usable), match, recollection, regions, rows[order], stars)
