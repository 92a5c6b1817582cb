"""From what was said about pictures to the arrays that a strategy takes."""

import os
from collections.abc import Mapping, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Integers, locate
from picsift.engine.examples import Examples
from picsift.engine.space import Space
from picsift.engine.strategies.base import Feedback, Pool
from picsift.engine.words import Match, Words
from picsift.errors import InputError

YES, NEUTRAL, NO = 5, 3, 1
PASSED_RATING, PASSED_TRUST = 2, 0.3


class Said(NamedTuple):
    ratings: Mapping[int, int]
    passed: Set[int]
    words: str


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
    space: Space, said: Said, paths: Mapping[int, bytes], examples: Examples, words: Words
) -> Case:
    match = words.match(space, said.words) if said.words else None
    hunches = match.values if match else np.zeros(len(space.pictures), np.float32)
    verdicts = dict.fromkeys(said.passed, PASSED_RATING) | dict(said.ratings)
    pictures = np.array(sorted(verdicts), np.int64)
    ratings = np.array([verdicts[key] for key in pictures.tolist()], np.int64)
    is_rated = np.isin(pictures, list(said.ratings))
    rows = locate(space.pictures, pictures)
    stars = np.full(len(space.pictures), NEUTRAL)
    stars[rows[is_rated & (rows >= 0)]] = ratings[is_rated & (rows >= 0)]
    is_open = np.ones(len(space.pictures), bool)
    is_open[rows[rows >= 0]] = False

    vectors = examples.vectors(space, pictures, paths)
    usable = vectors.any(axis=1) & (ratings != NEUTRAL)
    liked = ratings > NEUTRAL
    if space.lens.weights and liked.any() and not (liked & usable).any():
        path = os.fsdecode(paths[int(pictures[liked][0])])
        raise InputError(
            f"{path} has no vector of '{space.lens.weights}', so nothing can be compared with it. "
            "Import one for it, or compare by other features."
        )
    trust = np.where(is_rated, 1, PASSED_TRUST).astype(np.float32)
    own_hunches = np.where(rows >= 0, hunches[rows], np.float32(0))
    feedback = Feedback(
        vectors[usable], ratings[usable], trust[usable], own_hunches[usable], bool(match)
    )
    return Case(space, Pool(space.codes, hunches), feedback, stars, is_open, match)
