"""A folder as the library knows it: its space, and the way between pictures and paths."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from picsift.engine.progress import Listener, ignore
from picsift.engine.space import Space, load_space
from picsift.errors import InputError
from picsift.store.library import Library

StrPath = str | os.PathLike[str]

# While indexing runs, the space is rebuilt only once the folder has grown by this factor.
GROWTH = 1.25
REMEMBERED_PATHS = 100_000


def absolute(path: StrPath) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


class Contents:
    def __init__(self, folder: Path, library: Library) -> None:
        self.folder = folder
        self.library = library
        self._space: Space | None = None
        self._revision = -1
        self._loading = threading.Lock()
        self._is_growing = False
        self._handed_out: dict[Path, int] = {}

    def space(self, *, fresh: bool = True) -> Space:
        """The folder's space: up to date if `fresh`, unless indexing is busy changing it."""
        if self._space and (self._is_growing or not fresh):
            return self._space
        return self.refresh()

    def refresh(self, listener: Listener = ignore) -> Space:
        with self._loading:
            revision = self.library.catalog.revision()
            if not self._space or revision != self._revision:
                self._space, self._revision = (
                    load_space(self.library, self.folder, listener),
                    revision,
                )
            return self._space

    @contextmanager
    def growing(self) -> Iterator[Callable[[Iterable[bytes]], None]]:
        """For an indexer, which calls back after each commit and so does the rebuilding itself.

        Searches on other threads then never wait for a rebuild.
        """

        def on_commit(files: Iterable[bytes]) -> None:
            for raw in files:
                self._handed_out.pop(Path(os.fsdecode(raw)), None)
            if self._space:
                _, pictures = self.library.catalog.counts(self.folder)
                if pictures >= GROWTH * len(self._space.pictures):
                    self.refresh()

        self._is_growing = True
        try:
            yield on_commit
        finally:
            self._is_growing = False

    def paths(self, pictures: Iterable[int]) -> dict[int, list[Path]]:
        """Every path in the folder of each picture that is there."""
        found = self.library.catalog.paths(self.folder, list(pictures))
        paths = {key: [Path(os.fsdecode(raw)) for raw in raws] for key, raws in found.items()}
        if len(self._handed_out) > REMEMBERED_PATHS:
            self._handed_out = {}
        self._handed_out.update({some[0]: key for key, some in paths.items()})
        return paths

    def pictures_at(self, paths: Sequence[StrPath]) -> list[int]:
        """The indexed picture at each path, however the path is spelled."""
        with suppress(KeyError):  # so rating what was shown never waits for an indexer's lock
            return [self._handed_out[Path(path)] for path in paths]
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
