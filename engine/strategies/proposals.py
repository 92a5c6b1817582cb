"""The motives: reasons to show a picture, each of which ranks a pool in its own way."""

from typing import NamedTuple

import numpy as np

from picsift.engine.arrays import Floats, Integers, largest, project, unit
from picsift.engine.strategies import auto
from picsift.engine.strategies.base import Feedback, Pool

OVERALL, REMEMBERED, WORDS, NOVEL = "overall", auto.REMEMBERED, "words", "novel"
RIDGE = 0.5
PATIENCE = 12  # a motive's vote for the picture in this place of its ranking is half its best


class Ballot(NamedTuple):
    rows: Integers
    votes: Floats
    """For each motive and each of the rows."""


def opinions(pool: Pool, feedback: Feedback) -> dict[str, Floats]:
    """A score for each row from each motive, from about 0 to about 1."""
    feedback = feedback.decided()
    scores = {OVERALL: auto.fit(feedback.forgetful())(pool.forgetful())}
    has_memories = pool.memories.any() or feedback.marked.memories.any()
    scores[REMEMBERED] = auto.fit(feedback)(pool) if has_memories else scores[OVERALL]
    if feedback.has_words:
        scores[WORDS] = auto.WORDS_WEIGHT * pool.hunches
    directions = {name: _direction(facet, feedback) for name, facet in pool.facets().items()}
    directions[NOVEL] = -unit(feedback.vectors.sum(axis=0))
    columns = project(pool.codes, np.column_stack(list(directions.values())))
    return scores | dict(zip(directions, columns.T, strict=True))


def ballot(scores: list[Floats], among: Integers, count: int) -> Ballot:
    """The rows that any motive has among its `count` best. Votes go by rank, which is the one
    thing that motives have in common.
    """
    rankings = [among[largest(score[among], count)] for score in scores]
    rows = np.unique(np.concatenate(rankings))
    votes = np.zeros((len(scores), len(rows)), np.float32)
    for motive, ranking in enumerate(rankings):
        votes[motive, np.searchsorted(rows, ranking)] = 1 / (1 + np.arange(len(ranking)) / PATIENCE)
    return Ballot(rows, votes)


def _direction(facet: Floats, feedback: Feedback) -> Floats:
    """Ridge regression on one feature of the marked pictures."""
    parts = feedback.vectors @ facet
    gram = parts @ parts.T + np.diag(RIDGE / feedback.trust)
    return np.asarray(facet @ (np.linalg.solve(gram, feedback.liked) @ parts), np.float32)
