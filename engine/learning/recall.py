"""What earlier searches say of each picture, as far as they seem to have sought the same thing.

Each is a guess at what is wanted now, beside the guess that it is something new. The marks so far
weigh the guesses by Bayes' rule, so a search that turns out to differ soon loses its say.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, Integers, Rows, largest, locate, project, unit

RIDGE = 0.5
CONTENDERS = 16  # searches that are looked at closely
CROWD = 2000
SURE, NEVER = 0.95, 0.002  # that a picture which it rated yes, or no, is wanted again
UNRATED, EDGE, STEEPNESS = 0.12, 0.33, 14.0  # the same for an unrated one, by its score
LEAST_ON_A_PAGE = 0.15  # what a ranking offers is wanted more often than a picture at random
NEW_THING, FEWEST_GUESSES = 0.3, 20
NEGLIGIBLE = 0.01


class Marks(NamedTuple):
    """In the order in which they were made."""

    vectors: Floats
    rows: Integers
    """-1 for a picture that has none."""
    liked: NDArray[np.bool_]
    trust: Floats


@dataclass(frozen=True, eq=False)
class Search:
    """An earlier one, with at least one yes."""

    codes: Rows
    rows: Integers
    """Those that it rated, sorted."""
    liked: NDArray[np.bool_]

    @cached_property
    def centre(self) -> Floats:
        return unit(self.codes[self.rows[self.liked]].sum(axis=0))

    @cached_property
    def direction(self) -> Floats:
        """By ridge regression. Being linear, many searches' models add up to one."""
        vectors = unit(self.codes[self.rows])
        gram = vectors.T @ vectors + RIDGE * np.eye(vectors.shape[1], dtype=np.float32)
        return np.linalg.solve(gram, vectors[self.liked].sum(axis=0)).astype(np.float32)

    @cached_property
    def breadth(self) -> float:
        """The share of all pictures that it wants."""
        unrated = _unrated_chances(project(self.codes[:CROWD], self.direction)).mean()
        return float(unrated + SURE * self.liked.sum() / len(self.codes))

    def verdicts(self, rows: Integers) -> Integers:
        """1 for yes, -1 for no, and 0 where it said nothing."""
        places = locate(self.rows, rows)
        return np.where(places < 0, 0, np.where(self.liked[places], 1, -1))

    def chances(self, marks: Marks) -> Floats:
        unrated = _unrated_chances(marks.vectors @ self.direction)
        return np.choose(self.verdicts(marks.rows) + 1, [NEVER, unrated, SURE]).astype(np.float32)


@dataclass(frozen=True)
class Recollection:
    """Earlier searches, each with the chance that it is the present one."""

    searches: Sequence[tuple[Search, float]]

    def __call__(self, codes: Rows, rows: Integers) -> Floats:
        """About 1 for a picture that is surely wanted, and 0 for an unrelated one."""
        if not self.searches:
            return np.zeros(len(codes), np.float32)
        values = project(codes, np.sum([odds * one.direction for one, odds in self.searches], 0))
        for search, odds in self.searches:
            rated = np.flatnonzero(np.isin(rows, search.rows))
            told = search.verdicts(rows[rated]) > 0
            values[rated] += odds * (told - project(codes[rated], search.direction))
        return values


def recall(searches: Sequence[Search], marks: Marks) -> Recollection:
    if not searches or not marks.liked.any():
        return Recollection([])
    centre, liked = unit(marks.vectors[marks.liked].sum(axis=0)), marks.rows[marks.liked]
    nearness = [one.centre @ centre + one.verdicts(liked).mean() for one in searches]
    contenders = [searches[number] for number in largest(np.array(nearness), CONTENDERS)]
    evidence = np.array([_log_likelihood_ratio(search, marks) for search in contenders])
    evidence -= np.log(max(len(searches), FEWEST_GUESSES))
    shares = np.exp(evidence - np.logaddexp.reduce([np.log(NEW_THING), *evidence]))
    pairs = zip(contenders, shares.tolist(), strict=True)
    return Recollection([pair for pair in pairs if pair[1] >= NEGLIGIBLE])


def _log_likelihood_ratio(search: Search, marks: Marks) -> float:
    """The first yes was drawn from what is wanted, which speaks for a narrow search that holds it.
    The other marks answered offers, and are set against the rate of yes alone.
    """
    chances, first = search.chances(marks), int(marks.liked.argmax())
    offered = np.clip(chances, LEAST_ON_A_PAGE, SURE)
    rate = np.clip((marks.liked.sum() + 1) / (len(marks.liked) + 2), LEAST_ON_A_PAGE, SURE)
    ratios = marks.trust * np.log(np.where(marks.liked, offered / rate, (1 - offered) / (1 - rate)))
    ratios[first] = np.log(chances[first] / search.breadth)
    return float(ratios.sum())


def _unrated_chances(scores: Floats) -> Floats:
    return np.asarray(NEVER + UNRATED * (1 + np.tanh(STEEPNESS * (scores - EDGE) / 2)) / 2)
