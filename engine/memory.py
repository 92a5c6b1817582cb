"""The library's memory, as one session sees it: all of the user's sessions but itself."""

import uuid
from collections import defaultdict

import blake3
import numpy as np

from picsift.engine.arrays import locate, unit
from picsift.engine.learning.qlearning import QLearning
from picsift.engine.learning.recall import Marks, Recollection, Search, recall
from picsift.engine.space import Lens, Space
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies.base import Policy
from picsift.engine.strategies.replay import Lesson, Stored, replay
from picsift.store.memory import MemoryStore, QValue, Ratings


class Memory:
    def __init__(self, store: MemoryStore, own: uuid.UUID | None, *, save: bool) -> None:
        self._store = store
        self._own = own
        self._save = save
        self._read_at: tuple[Space, int | None] | None = None
        self._past: list[Stored] = []
        self._policies: dict[QLearning, Policy] = {}

    def recall(self, space: Space, marks: Marks) -> Recollection:
        past = self._searches(space) if marks.liked.any() else []
        return recall([stored.search for stored in past], marks)

    def policy(self, space: Space, learner: QLearning) -> Policy | None:
        """The stored Q values, or new ones if the sessions have changed since."""
        if not (past := self._searches(space)):
            return None
        if learner not in self._policies:
            name = _lesson_name(space, learner, past)
            if not (values := self._store.values(name)):
                values = _as_values(space, replay(learner, past, space.codes, space.blend.facets))
                if self._save:
                    self._store.keep(name, values)
            self._policies[learner] = _as_policy(space, values)
        return self._policies[learner]

    def returns(self, space: Space, learner: QLearning) -> list[float]:
        if not (past := self._searches(space)):
            return []
        return replay(learner, past, space.codes, space.blend.facets).training.returns

    def _searches(self, space: Space) -> list[Stored]:
        # Chosen weights say what likeness is to mean, and a saved search must not drift.
        fingerprint = self._store.fingerprint(self._own) if space.lens == Lens() else None
        if self._read_at != (space, fingerprint):
            self._past = _in_space(space, self._store.ratings(self._own)) if fingerprint else []
            self._read_at, self._policies = (space, fingerprint), {}
        return self._past


def _in_space(space: Space, given: Ratings) -> list[Stored]:
    rows = locate(space.pictures, given.pictures)
    sessions, ratings, rows = (column[rows >= 0] for column in (*given[::2], rows))
    edges, past = np.flatnonzero(np.diff(sessions)) + 1, []
    for own, stars in zip(np.split(rows, edges), np.split(ratings, edges), strict=True):
        if (stars > NEUTRAL).any():
            order = np.argsort(own)
            past.append(Stored(Search(space.codes, own[order], stars[order] > NEUTRAL), own, stars))
    return past


def _lesson_name(space: Space, learner: QLearning, past: list[Stored]) -> str:
    hasher = blake3.blake3(repr([learner, dict(space.recipes)]).encode())
    for array in (space.pictures, *(part for one in past for part in (one.rows, one.ratings))):
        hasher.update(array.tobytes())
    return hasher.hexdigest(16)


def _as_values(space: Space, lesson: Lesson) -> list[QValue]:
    return [
        QValue(state, motive, value)
        for state, row in zip(
            space.pictures[lesson.centres].tolist(), lesson.training.values.tolist(), strict=True
        )
        for motive, value in zip(lesson.motives, row, strict=True)
    ]


def _as_policy(space: Space, values: list[QValue]) -> Policy:
    columns = defaultdict(list)
    for _, motive, value in values:
        columns[motive].append(value)
    centres = locate(space.pictures, list(dict.fromkeys(value.state for value in values)))
    table = {motive: np.array(column, np.float32) for motive, column in columns.items()}
    return Policy(unit(space.codes[centres]), table)
