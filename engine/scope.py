"""The files that a search may show: those of its folder that pass its filter."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Integers, locate
from picsift.engine.contents import Contents
from picsift.engine.filters import Filter
from picsift.engine.space import Space
from picsift.errors import InputError


class Scope:
    def __init__(self, contents: Contents, filter: Filter | None) -> None:
        if not isinstance(filter, Filter | None):
            raise InputError(f'{filter!r} is no filter. Give one as picsift.Filter(path="*.tif").')
        self.filter = filter = filter or Filter()
        self._contents = contents
        self._passes = filter.path_test(contents.folder)
        self._rows: tuple[Space, Integers] | None = None

    def pictures(self) -> Integers:
        """In the order of their paths."""
        filter, folder = self.filter, self._contents.folder
        bounds, facts = (folder, *filter.period, *filter.sizes), self._contents.library.facts
        if filter.path or filter.exclude:
            files = facts.files(*bounds)
            pictures = np.fromiter(
                (key for raw, key in files if self._passes(os.fsdecode(raw))), np.int64
            )
        else:
            pictures = facts.pictures(*bounds)
        return pictures[np.sort(np.unique(pictures, return_index=True)[1])]

    def admits(self, pictures: Integers) -> NDArray[np.bool_]:
        return np.isin(pictures, self.pictures()) if self.filter else np.ones(len(pictures), bool)

    def rows(self, space: Space) -> Integers:
        """Where the pictures stand in the space, in its order."""
        if not self._rows or self._rows[0] is not space:
            if self.filter or space.lens.home:
                rows = locate(space.pictures, np.sort(self.pictures()))
                self._rows = space, rows[rows >= 0]
            else:
                self._rows = space, np.arange(len(space.pictures))
        return self._rows[1]

    def paths(self, pictures: Iterable[int]) -> dict[int, list[Path]]:
        """Of a picture's copies, only those whose own paths pass."""
        paths = self._contents.paths(pictures)
        if not self.filter.path and not self.filter.exclude:
            return paths
        passing = {key: [p for p in some if self._passes(str(p))] for key, some in paths.items()}
        return {key: some for key, some in passing.items() if some}
