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
from picsift.engine.learning.recall import Marks, Recollection
from picsift.engine.memory import Memory
from picsift.engine.region_cache import RegionCache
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


class Case(NamedTuple):
    space: Space
    pool: Pool
    feedback: Feedback
    stars: Integers
    """For each row of the space, its rating; neutral where it has none."""
    is_open: NDArray[np.bool_]
    """Whether nothing was said about a row."""
    match: Match | None


def make_case(
    space: Space, said: Said, history: History, means: Means, *, by_regions: bool
) -> Case:
    match = means.words.match(space, said.words) if said.words else None
    hunches = match.values if match else np.zeros(len(space.pictures), np.float32)
    verdicts = dict.fromkeys(said.passed, PASSED_RATING) | dict(said.ratings)
    origins = defaultdict(lambda: Origin(len(history.pages), ""), history.origins)
    keys = sorted(verdicts, key=lambda key: (origins[key].page, key))
    pictures, ratings = np.array(keys, np.int64), np.array([verdicts[k] for k in keys], np.int64)
    is_rated = np.isin(pictures, list(said.ratings))
    rows = locate(space.pictures, pictures)
    stars = np.full(len(space.pictures), NEUTRAL)
    stars[rows[is_rated & (rows >= 0)]] = ratings[is_rated & (rows >= 0)]
    is_open = np.ones(len(space.pictures), bool)
    is_open[rows[rows >= 0]] = False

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
    marked = Pool(vectors, np.where(rows >= 0, hunches[rows], 0), recollection(vectors, rows))
    pages, reasons = (np.array([origins[key][n] for key in keys]) for n in range(2))
    policy = partial(means.memory.policy, space)
    feedback = Feedback(marked, ratings, trust, pages, reasons, bool(match), policy)
    memories = recollection(space.codes, np.arange(len(space.pictures)))
    pool = Pool(space.codes, hunches, memories, space.blend.facets)
    if by_regions and (regions := means.regions.require(space)):
        own = replace(regions, places=np.where(rows >= 0, regions.places[rows], -1))
        crowd = np.flatnonzero(regions.is_known & is_open)[:CROWD]
        feedback = replace(
            feedback,
            marked=replace(
                marked, regions=means.examples.regions(own, pictures, liked, history.paths)
            ),
            boxes=np.fromiter(map(history.boxes.get, keys), object),
            crowd=regions[crowd if len(crowd) else np.flatnonzero(regions.is_known)[:CROWD]],
        )
        pool = replace(pool, regions=regions)
    return Case(space, pool, feedback.where(usable), stars, is_open, match)
