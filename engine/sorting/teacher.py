"""What the labels and the rest of their folder say of each picture in it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np

from picsift.engine.arrays import Integers, locate, unit
from picsift.engine.learning.pupil import Pupil
from picsift.engine.learning.transduction import Guesses, Neighbourhood, classify, telling
from picsift.engine.parallel import side_by_side, stretches
from picsift.engine.progress import Listener, Stage
from picsift.engine.space import Space
from picsift.errors import InputError

GRAPH = 8000  # pictures that learn from each other; the rest go by a sample of them
MOST_TAUGHT, SAMPLE = 3000, 2048
ROWS_AT_ONCE = 8192


class Teacher:
    def __init__(self, space: Space, labels: Mapping[int, str], classes: Sequence[str]) -> None:
        self.space = space
        self._all: Guesses | None = None
        rows = locate(space.pictures, list(labels))
        numbers = {name: n for n, name in enumerate(classes)}
        known = np.full(len(space.pictures), -1)
        known[rows[rows >= 0]] = np.array([numbers[name] for name in labels.values()])[rows >= 0]
        self._known, taught = known, _evenly(known, MOST_TAUGHT)
        self.rows = np.union1d(taught, np.arange(min(GRAPH, len(known))))
        self._taught = locate(self.rows, taught)
        self._used, self._labels = np.unique(known[taught], return_inverse=True)

    @property
    def can_sort(self) -> bool:
        return len(self._used) > 1

    @cached_property
    def guesses(self) -> Guesses:
        """For its `rows`."""
        if not self.can_sort:
            raise InputError(
                "Sorting needs labels of at least two classes. `--suggest 30` names pictures to "
                "label."
            )
        classes, confidence = classify(self._pictures, self._taught, self._labels)
        known = self._known[self.rows]
        return Guesses(
            np.where(known < 0, self._used[classes], known), np.maximum(confidence, known >= 0)
        )

    @cached_property
    def sample(self) -> Integers:
        """Among its `rows`: a random sample, and some of each class."""
        return np.union1d(
            np.arange(min(SAMPLE, len(self.rows))), _evenly(self._known[self.rows], SAMPLE // 8)
        )

    def all(self, listener: Listener) -> Guesses:
        self._all = self._all or self._guess_all(listener)
        return self._all

    def _guess_all(self, listener: Listener) -> Guesses:
        codes, (classes, confidence) = self.space.codes, self.guesses
        every = Guesses(np.zeros(len(codes), np.int64), np.zeros(len(codes), np.float32))
        every.classes[self.rows], every.confidence[self.rows] = classes, confidence
        pupil = Pupil(self._pictures.vectors[self.sample], self.guesses.at(self.sample))
        rest = np.delete(np.arange(len(codes)), self.rows)
        stage = Stage(listener, "Sorting", len(rest), "pictures")
        parts = [rest[some] for some in stretches(len(rest), ROWS_AT_ONCE)]
        for number, guesses in enumerate(side_by_side(lambda rows: pupil(codes[rows]), parts)):
            stage.report(number * ROWS_AT_ONCE)
            every.classes[parts[number]], every.confidence[parts[number]] = guesses
        return every

    def suggest(self, count: int, but: Integers) -> Integers:
        """Pictures."""
        pictures = self.space.pictures[self.rows]
        taken = np.flatnonzero((self._known[self.rows] >= 0) | np.isin(pictures, but))
        doubt = 1 - self.guesses.confidence if self.can_sort else np.ones(len(pictures), np.float32)
        return np.take(pictures, telling(self._pictures, taken, doubt, count))

    @cached_property
    def _pictures(self) -> Neighbourhood:
        return Neighbourhood(unit(self.space.codes[self.rows]))


def _evenly(known: Integers, most: int) -> Integers:
    """Labelled rows, taking from each class in turn."""
    rows = np.flatnonzero(known >= 0)
    rows = rows[np.argsort(known[rows], kind="stable")]
    turns = np.arange(len(rows)) - np.searchsorted(known[rows], known[rows])
    return np.sort(rows[np.argsort(turns, kind="stable")[:most]])
