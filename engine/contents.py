"""A folder as the library knows it: its space, and the way between pictures and paths."""

import os
import threading
from collections.abc import Iterable, Sequence
from pathlib import Path

from picsift.engine.space import Space, load_space
from picsift.errors import InputError
from picsift.store.library import Library

StrPath = str | os.PathLike[str]

# While indexing runs, the space is rebuilt only once the folder has grown by this factor.
GROWTH = 1.25


def absolute(path: StrPath) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


class Contents:
    def __init__(self, folder: Path, library: Library) -> None:
        self.folder = folder
        self.library = library
        self.is_growing = False
        self._loaded: tuple[int, Space] | None = None
        self._loading = threading.Lock()

    def space(self) -> Space:
        catalog = self.library.catalog
        with self._loading:
            revision = catalog.revision()
            if self._loaded:
                loaded_at, space = self._loaded
                if loaded_at == revision or self._will_do(space):
                    return space
            self._loaded = revision, load_space(self.library, self.folder)
            return self._loaded[1]

    def _will_do(self, space: Space) -> bool:
        if not self.is_growing:
            return False
        _, pictures = self.library.catalog.counts(self.folder)
        return len(space.pictures) <= pictures < GROWTH * len(space.pictures)

    def paths(self, pictures: Iterable[int]) -> dict[int, list[Path]]:
        """Every path in the folder of each picture that is there."""
        found = self.library.catalog.paths(self.folder, list(pictures))
        return {key: [Path(os.fsdecode(raw)) for raw in raws] for key, raws in found.items()}

    def pictures_at(self, paths: Sequence[StrPath]) -> list[int]:
        """The indexed picture at each path, however the path is spelled."""
        spellings = [
            (os.fsencode(absolute(path)), os.fsencode(os.path.realpath(absolute(path))))
            for path in paths
        ]
        known = self.library.catalog.pictures_at([raw for pair in spellings for raw in pair])
        pictures = []
        for path, (plain, real) in zip(paths, spellings, strict=True):
            picture = known.get(plain, known.get(real))
            if picture is None:
                raise InputError(f"{path} is not an indexed picture. Check the path, or index it.")
            pictures.append(picture)
        return pictures
