"""Stored searches played again, with the motives choosing, to learn which to trust."""

from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from picsift.engine.arrays import Floats, Integers, Rows, locate, unit
from picsift.engine.learning.qlearning import QLearning, Sight, Training
from picsift.engine.learning.recall import Marks, Search, recall
from picsift.engine.learning.spread import representatives
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies.base import Feedback, Pool
from picsift.engine.strategies.motives import motives_of, reward, states_of
from picsift.engine.strategies.proposals import ballot, opinions

MOST_STATES, SEARCHES_A_STATE = 12, 8
MOST_SEARCHES = 100
CROWD = 1000
MOMENTS = 0, 12  # how many marks after its first yes a search is taken up
STEPS = 12
UNRATED = 2  # the stars of a picture that the search never came to


class Stored(NamedTuple):
    search: Search
    rows: Integers
    """In the order in which they were rated."""
    ratings: Integers


class Lesson(NamedTuple):
    centres: Integers
    """The rows that stand for the states."""
    motives: list[str]
    training: Training


@dataclass(frozen=True)
class Moment:
    """A page of a stored search, as a world. The state is that of the last picture liked."""

    state: int
    votes: Floats
    rewards: list[float]
    states: list[int]

    def __call__(self) -> Generator[Sight, int, None]:
        state, votes, earned = self.state, self.votes.copy(), 0.0
        for _ in range(min(STEPS, len(self.rewards))):
            action = yield Sight(state, votes, earned)
            votes[:, action], earned = 0, self.rewards[action]
            state = self.states[action] if earned > 0 else state
        yield Sight(state, None, earned)


def replay(
    learner: QLearning, past: Sequence[Stored], codes: Rows, facets: Mapping[str, Floats]
) -> Lesson:
    """`past` has the latest first. A learner with no future, the bandit, has one state."""
    liked = np.unique(np.concatenate([one.rows[one.ratings > NEUTRAL] for one in past]))[:CROWD]
    states = min(len(past) // SEARCHES_A_STATE + 1, MOST_STATES) if learner.discount else 1
    vectors = unit(codes[liked])
    centres = liked[representatives(vectors, vectors, vectors[:0], states)]
    motives = motives_of(facets)
    worlds = [
        moment
        for stored in past[:MOST_SEARCHES]
        for moment in _moments(stored, past, codes, facets, unit(codes[centres]))
    ]
    blank = np.zeros((len(centres), len(motives)), np.float32)
    return Lesson(centres, motives, learner.train(blank, worlds, np.random.default_rng(0)))


def _moments(
    stored: Stored,
    past: Sequence[Stored],
    codes: Rows,
    facets: Mapping[str, Floats],
    centres: Floats,
) -> Iterator[Moment]:
    """Motives choose among its later pictures and a crowd. Among its own alone, which another
    strategy had sifted, any motive would look good. The search is hidden from its own memory.
    """
    others = [one.search for one in past if one is not stored]
    rows = np.union1d(stored.rows, np.arange(min(CROWD, len(codes))))
    ratings, order = np.full(len(rows), UNRATED), locate(rows, stored.rows)
    ratings[order] = stored.ratings
    vectors, nothing = unit(codes[rows]), np.zeros(len(rows), np.float32)
    states, first = states_of(vectors, centres), int((stored.ratings > NEUTRAL).argmax())
    for count in (first + 1 + later for later in MOMENTS if first + 1 + later < len(order)):
        known, ones = order[:count], np.ones(count, np.float32)
        liked = ratings[known] > NEUTRAL
        recollection = recall(others, Marks(vectors[known], rows[known], liked, ones))
        pool = Pool(vectors, nothing, recollection(vectors, rows), lambda: facets)
        feedback = Feedback(pool[known], ratings[known], ones, known * 0, np.full(count, ""))
        scores = opinions(pool, feedback)
        left = np.delete(np.arange(len(rows)), known)
        offers, votes = ballot([scores[name] for name in motives_of(facets)], left, STEPS)
        rewards = [reward(stars) for stars in ratings[offers]]
        yield Moment(int(states[known[liked][-1]]), votes, rewards, states[offers].tolist())
