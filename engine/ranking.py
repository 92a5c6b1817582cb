"""Scored pictures, with the paths looked up only for those that are asked for."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Protocol, overload

import numpy as np

from picsift.engine.arrays import Floats, Integers, largest
from picsift.engine.contents import Contents
from picsift.engine.learning.mil.cells import Box
from picsift.engine.scope import Scope
from picsift.errors import InputError


@dataclass(frozen=True)
class Hit:
    path: Path
    score: float
    box: Box | None = None
    picture: int = field(default=0, repr=False)
    """The hash that stands for the picture in the library."""
    reason: str = field(default="", compare=False)
    """On a page, where it came from, if its strategy says."""


Boxes = Callable[[Integers], Iterable[Box | None]]
"""For some pictures."""


def no_boxes(_: Integers) -> Iterable[None]:
    return repeat(None)


def as_hits(
    scope: Scope,
    pictures: Integers,
    scores: Floats,
    boxes: Boxes = no_boxes,
    reasons: Iterable[str] = repeat(""),
) -> list[Hit]:
    paths = scope.paths(pictures.tolist())
    columns = zip(scores.tolist(), boxes(pictures), pictures.tolist(), reasons, strict=False)
    return [Hit(paths[row[2]][0], *row) for row in columns if row[2] in paths]


class Hits(Protocol):
    """A list of hits, or a `Ranking`."""

    def __len__(self) -> int: ...

    def __getitem__(self, ranks: slice, /) -> list[Hit]: ...


class Ranking:
    def __init__(
        self, scope: Scope, pictures: Integers, scores: Floats, boxes: Boxes = no_boxes
    ) -> None:
        self._boxes = boxes
        self._scope = scope
        self._pictures = pictures
        self._scores = scores

    def __len__(self) -> int:
        return len(self._scores)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self[:])

    def index(self, hit: Hit) -> int:
        """How many come before this one."""
        if hit.picture not in self._pictures:
            raise InputError(f"{hit.path} is no longer among the results.")
        [row] = np.flatnonzero(self._pictures == hit.picture)
        score = self._scores[row]
        return int((self._scores > score).sum() + (self._scores[:row] == score).sum())

    @overload
    def __getitem__(self, ranks: int) -> Hit: ...
    @overload
    def __getitem__(self, ranks: slice) -> list[Hit]: ...
    def __getitem__(self, ranks: int | slice) -> Hit | list[Hit]:
        chosen = range(len(self))[ranks]
        if isinstance(chosen, int):
            return self[chosen : chosen + 1][0]
        rows = largest(self._scores, max(chosen.start + 1, chosen.stop))[chosen]
        return as_hits(self._scope, self._pictures[rows], self._scores[rows], self._boxes)


def unscored(
    contents: Contents, pictures: Integers, reasons: Iterable[str] = repeat("")
) -> list[Hit]:
    return as_hits(Scope(contents), pictures, np.zeros(len(pictures), np.float32), reasons=reasons)
