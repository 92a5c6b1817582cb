"""Scored pictures, with the paths looked up only for those that are asked for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, overload

from picsift.engine.arrays import Floats, Integers, largest
from picsift.engine.contents import Contents


@dataclass(frozen=True)
class Hit:
    path: Path
    score: float
    box: tuple[float, float, float, float] | None = None
    picture: int = field(default=0, repr=False)
    """The hash that stands for the picture in the library."""


def as_hits(contents: Contents, pictures: Integers, scores: Floats) -> list[Hit]:
    paths = contents.paths(pictures.tolist())
    return [
        Hit(paths[picture][0], score, picture=picture)
        for picture, score in zip(pictures.tolist(), scores.tolist(), strict=True)
        if picture in paths
    ]


class Hits(Protocol):
    """A list of hits, or a `Ranking`."""

    def __len__(self) -> int: ...

    def __getitem__(self, ranks: slice, /) -> list[Hit]: ...


class Ranking:
    def __init__(self, contents: Contents, pictures: Integers, scores: Floats) -> None:
        self._contents = contents
        self._pictures = pictures
        self._scores = scores

    def __len__(self) -> int:
        return len(self._scores)

    def __iter__(self) -> Iterator[Hit]:
        return iter(self[:])

    @overload
    def __getitem__(self, ranks: int) -> Hit: ...
    @overload
    def __getitem__(self, ranks: slice) -> list[Hit]: ...
    def __getitem__(self, ranks: int | slice) -> Hit | list[Hit]:
        chosen = range(len(self))[ranks]
        if isinstance(chosen, int):
            return self[chosen : chosen + 1][0]
        rows = largest(self._scores, max(chosen.start + 1, chosen.stop))[chosen]
        return as_hits(self._contents, self._pictures[rows], self._scores[rows])
