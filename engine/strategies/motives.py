"""Q-learning over motives: each tile is an action, and its rating is the reward."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Chance, Floats, Integers, unit
from picsift.engine.learning.qlearning import QLearning
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies.base import Feedback, Policy, Pool, Strategy, logistic
from picsift.engine.strategies.proposals import NOVEL, OVERALL, REMEMBERED, WORDS, ballot, opinions
from picsift.errors import InputError

LEARNERS = {
    "voting": QLearning(),
    "unique": QLearning(is_voting=False),
    "bandit": QLearning(is_voting=False, discount=0),
}
OWN_TILE = 0.25  # the tiles of one page tell much the same, so each counts for less
# Added to the Q values, so that it takes more than noise to leave what mostly works.
HEAD_START = {REMEMBERED: 0.65, OVERALL: 0.6, NOVEL: -0.6}


@dataclass(frozen=True)
class Motives(Strategy):
    description = "Learn from your earlier searches which kind of likeness pays"

    learner: QLearning = LEARNERS["voting"]
    only: str | None = None
    """A motive that is to act alone."""

    def with_option(self, option: str) -> "Motives":
        if not option:
            raise ValueError(f"one of {', '.join(LEARNERS)}, or the name of a motive")
        return Motives(LEARNERS[option]) if option in LEARNERS else Motives(only=option)

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        values, scores = self.values(pool, feedback), opinions(pool, feedback)
        everyone = np.ones((len(values), 1), np.float32)
        _, say = self.learner.choose(np.array(list(values.values()), np.float32), everyone)
        return logistic(6 * (say @ np.array([scores[name] for name in values])) - 2)

    def choose(
        self, pool: Pool, feedback: Feedback, unseen: Integers, count: int, rng: Chance
    ) -> tuple[Integers, list[str]]:
        values, scores = self.values(pool, feedback), opinions(pool, feedback)
        names, worth = list(values), np.array(list(values.values()), np.float32)
        rows, votes = ballot([scores[name] for name in names], unseen, count)
        actions, reasons = [], []
        for _ in range(count):
            action, credit = self.learner.choose(worth, votes)
            votes[:, action] = 0
            actions.append(action)
            reasons.append(names[credit.argmax()])
        return rows[actions], reasons

    def values(self, pool: Pool, feedback: Feedback) -> dict[str, float]:
        """Each motive's Q value in the present state, once this search's own tiles have taught."""
        names = motives_of(pool.facets(), has_words=feedback.has_words)
        if self.only:
            if self.only not in names:
                choices = ", ".join([*LEARNERS, *names])
                raise InputError(f"There is no motive '{self.only}' here. Choose from: {choices}.")
            return {self.only: 0.0}
        centres, known = feedback.policy(self.learner) or Policy(feedback.vectors[:0], {})
        table = np.zeros((max(len(centres), 1), len(names)), np.float32)
        for name in known.keys() & names:
            table[:, names.index(name)] = known[name]
        state, states = 0, states_of(feedback.vectors, centres)
        for row, reason in enumerate(feedback.reasons):
            then = states[row] if feedback.liked[row] else state
            if reason in names:
                credit = OWN_TILE * feedback.trust[row] * (np.array(names) == reason)
                self.learner.update(table, state, credit, reward(feedback.ratings[row]), then)
            state = then
        values = {
            name: float(table[state, n]) + HEAD_START.get(name, 0) for n, name in enumerate(names)
        }
        if not (pool.memories.any() or feedback.marked.memories.any()):
            values[OVERALL] = max(values[OVERALL], values.pop(REMEMBERED))  # they are one, then
        return values


def motives_of(features: Collection[str], *, has_words: bool = False) -> list[str]:
    own = [OVERALL, REMEMBERED, NOVEL, *([WORDS] if has_words else [])]
    return list(dict.fromkeys([*own, *features]))


def states_of(vectors: Floats, centres: Floats) -> Integers:
    if not len(centres):
        return np.zeros(len(vectors), np.int64)
    return np.asarray((unit(vectors) @ centres.T).argmax(axis=1))


def reward(rating: int) -> float:
    return float(rating - NEUTRAL) / 2
