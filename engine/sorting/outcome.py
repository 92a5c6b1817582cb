"""A folder as it was sorted."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.learning.thresholds import lowest
from picsift.engine.learning.transduction import Guesses
from picsift.engine.ranking import Ranking
from picsift.engine.scope import Scope

STATUSES = "unsure", "accepted", "given"
UNSURE, ACCEPTED, GIVEN = range(3)


class Verdict(NamedTuple):
    path: Path
    label: str
    confidence: float
    status: str


class Taught(NamedTuple):
    classes: Sequence[str]
    labels: Mapping[int, str]
    max_error: float


class StageShare(NamedTuple):
    name: str
    milliseconds: float | None
    """Measured, for a picture that it settles."""
    share: float


def least_confidence(max_error: float) -> float:
    """However many sure pictures there are to make up for it, no long shot is accepted."""
    return max(1 - 4 * max_error, 0.5)


def threshold(confidence: Floats, max_error: float) -> float:
    chances = confidence.astype(float)
    return max(lowest(chances, 1 - chances, max_error), least_confidence(max_error))


class Sorting:
    """Made by `Sorter.sort`."""

    def __init__(
        self,
        contents: Contents,
        taught: Taught,
        pictures: Integers,
        guesses: Guesses,
        is_accepted: NDArray[np.bool_] | None = None,
        stages: Sequence[StageShare] = (),
    ) -> None:
        self.contents, self.pictures, self.stages = contents, pictures, list(stages)
        self._taught, self.given, self.max_error = taught, taught.labels, taught.max_error
        self._guesses, is_open = guesses, ~np.isin(pictures, list(taught.labels))
        if is_accepted is None:
            is_accepted = guesses.confidence >= threshold(
                guesses.confidence[is_open], self.max_error
            )
        self._is_accepted = is_open & is_accepted
        self.accepted = pictures[self._is_accepted]
        self.guessed = guesses.classes[self._is_accepted]
        """As before any audit's corrections."""
        self.correct({})

    @property
    def estimated_error(self) -> float | None:
        """Among the accepted pictures. It is no bound."""
        confidence = self._confidence[self._statuses == ACCEPTED]
        return float(1 - confidence.mean()) if len(confidence) else None

    def counts(self) -> dict[str, dict[str, int]]:
        """Pictures, by class and status. An unsure one counts for its best guess."""
        cells = np.bincount(self._labels * 3 + self._statuses, minlength=3 * len(self.classes))
        rows = zip(self.classes, cells.reshape(-1, 3).tolist(), strict=True)
        return {name: dict(zip(STATUSES, row, strict=True)) for name, row in rows}

    def totals(self) -> dict[str, int]:
        return dict(zip(STATUSES, np.bincount(self._statuses, minlength=3).tolist(), strict=True))

    def curve(self, points: int = 10) -> list[tuple[float, float]]:
        """Shares of the unlabelled pictures, the surest first, each with its estimated error."""
        doubts = np.cumsum(np.sort(1 - self._confidence[self._statuses != GIVEN]), dtype=float)
        counts = np.ceil(np.arange(1, points + 1) / points * len(doubts)).astype(int).tolist()
        return [(n / len(doubts), float(doubts[n - 1] / n)) for n in counts if n]

    def __iter__(self) -> Iterator[Verdict]:
        """Every file, by path."""
        files = self.contents.library.files.all(self.contents.folder)
        while batch := list(islice(files, 4096)):
            rows = locate(self.pictures, [picture for _, picture in batch]).tolist()
            for (raw, _), row in zip(batch, rows, strict=True):
                if row >= 0:
                    yield Verdict(Path(os.fsdecode(raw)), *self._verdict(row))

    def of(self, picture: int) -> tuple[str, float, str] | None:
        [row] = locate(self.pictures, [picture]).tolist()
        return self._verdict(row) if row >= 0 else None

    def members(self, name: str | None) -> Ranking:
        """Of a class, or the unsure ones: the least sure first."""
        is_unsure = self._statuses == UNSURE
        rows = (
            is_unsure if name is None else ~is_unsure & (self._labels == self.classes.index(name))
        )
        return Ranking(Scope(self.contents), self.pictures[rows], 1 - self._confidence[rows])

    def correct(self, answers: Mapping[int, str]) -> None:
        """By an audit. Only the wrong ones leave the accepted, so a bound still holds."""
        self.classes = list(self._taught.classes)
        self._labels = self._guesses.classes.copy()
        self._confidence = self._guesses.confidence.copy()
        self._statuses = np.where(self._is_accepted, ACCEPTED, UNSURE)
        self._take_in(self.given)
        was = {picture: verdict[0] for picture in answers if (verdict := self.of(picture))}
        self._take_in({key: answers[key] for key in was if was[key] != answers[key]})

    def _take_in(self, labels: Mapping[int, str]) -> None:
        self.classes += sorted({*labels.values()} - {*self.classes})
        rows = locate(self.pictures, list(labels))
        numbers = {name: n for n, name in enumerate(self.classes)}
        given = np.array([numbers[name] for name in labels.values()])
        self._labels[rows[rows >= 0]] = given[rows >= 0]
        self._confidence[rows[rows >= 0]], self._statuses[rows[rows >= 0]] = 1, GIVEN

    def _verdict(self, row: int) -> tuple[str, float, str]:
        return (
            self.classes[self._labels[row]],
            float(self._confidence[row]),
            STATUSES[self._statuses[row]],
        )
