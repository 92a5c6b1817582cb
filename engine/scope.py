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
from picsift.store.files import Conditions, Patterns


class Scope:
    def __init__(self, contents: Contents, filter: Filter | None = None) -> None:
        if not isinstance(filter, Filter | None):
            raise InputError(f'{filter!r} is no filter. Give one as picsift.Filter(path="*.tif").')
        self.filter = filter = filter or Filter()
        self._contents = contents
        self._patterns = Patterns(*filter.globs(contents.folder))
        self._conditions = Conditions(self._patterns, *filter.period, *filter.sizes)
        self._files, self._folder = contents.library.files, contents.folder
        self._rows: tuple[Space, Integers] | None = None

    def pictures(self) -> Integers:
        """In the order of their paths."""
        pictures = self._files.pictures(self._folder, self._conditions, by_path=True)
        return pictures[np.sort(np.unique(pictures, return_index=True)[1])]

    def admits(self, pictures: Integers) -> NDArray[np.bool_]:
        return (
            locate(self._sorted(), pictures) >= 0 if self.filter else np.ones(len(pictures), bool)
        )

    def rows(self, space: Space) -> Integers:
        """Where the pictures stand in the space, in its order."""
        if not self._rows or self._rows[0] is not space:
            if self.filter or space.lens.home:
                self._rows = space, np.flatnonzero(locate(self._sorted(), space.pictures) >= 0)
            else:
                self._rows = space, np.arange(len(space.pictures))
        return self._rows[1]

    def paths(self, pictures: Iterable[int]) -> dict[int, list[Path]]:
        """Of a picture's copies, only those whose own paths pass."""
        paths = self._contents.paths(pictures)
        if not (paths and any(self._patterns)):
            return paths
        raws = [os.fsencode(path) for some in paths.values() for path in some]
        passes = self._files.matching(self._folder, self._patterns, raws)
        passing = {
            key: [p for p in some if os.fsencode(p) in passes] for key, some in paths.items()
        }
        return {key: some for key, some in passing.items() if some}

    def _sorted(self) -> Integers:
        return np.sort(self._files.pictures(self._folder, self._conditions))
