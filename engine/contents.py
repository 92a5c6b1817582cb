"""A folder as the library knows it: its space, and the way between pictures and paths."""

import os
import threading
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from picsift.engine import weights as weighting
from picsift.engine.progress import Listener, ignore
from picsift.engine.space import Lens, Space, load_space
from picsift.errors import InputError
from picsift.store.library import Library
from picsift.wording import from_printable

StrPath = str | os.PathLike[str]
AnyPath = TypeVar("AnyPath", bound=StrPath)

# While indexing runs, the space is rebuilt only once the folder has grown by this factor.
GROWTH = 1.25
REMEMBERED_PATHS = 100_000
KEPT_SPACES = 3


def absolute(path: StrPath) -> Path:
    return Path(os.path.abspath(os.path.expanduser(path)))


class Loaded(NamedTuple):
    space: Space
    revision: tuple[str, weighting.Mix | None]
    pictures: int
    """How many the folder itself had then."""


class Contents:
    def __init__(self, folder: Path, library: Library) -> None:
        self.folder = folder
        self.library = library
        self._spaces: dict[Lens, Loaded] = {}
        self._lens = Lens()
        self._loading = threading.Lock()
        self.is_growing = False
        self._recent: tuple[str, dict[int, list[Path]]] = "", {}
        self._handed_out: dict[Path, int] = {}

    def space(self, lens: Lens, *, fresh: bool = True) -> Space:
        """The folder's space: up to date if `fresh`, unless indexing is busy changing it."""
        loaded = self._spaces.get(lens)
        if loaded and (self.is_growing or not fresh):
            return loaded.space
        return self._load(lens, ignore)

    def refresh(self, listener: Listener = ignore) -> Space | None:
        """Bring up to date the space that the next search is expected to want."""
        with suppress(InputError):  # it is for that search to report
            return self._load(self._lens, listener)
        return None

    def expect(self, lens: Lens) -> None:
        self._lens = lens

    def _load(self, lens: Lens, listener: Listener) -> Space:
        with self._loading:
            catalog, loaded = self.library.catalog, self._spaces.get(lens)
            mix = weighting.kept(self.library, lens.weights) if lens.weights else None
            revision = catalog.revision(), mix
            if not loaded or revision != loaded.revision:
                space = load_space(self.library, self.folder, lens, listener)
                size = catalog.counts(self.folder)[1] if lens.home else len(space.pictures)
                loaded = Loaded(space, revision, size)
                self._spaces = dict([*self._spaces.items()][1 - KEPT_SPACES :]) | {lens: loaded}
            return loaded.space

    @contextmanager
    def growing(self) -> Iterator[Callable[[Iterable[bytes]], None]]:
        """For an indexer, which calls back after each commit and so does the rebuilding itself.

        Searches on other threads then never wait for a rebuild.
        """

        def on_commit(files: Iterable[bytes]) -> None:
            for raw in files:
                self._handed_out.pop(Path(os.fsdecode(raw)), None)
            if loaded := self._spaces.get(self._lens):
                _, pictures = self.library.catalog.counts(self.folder)
                if pictures >= GROWTH * loaded.pictures:
                    self.refresh()

        self.is_growing = True
        try:
            yield on_commit
        finally:
            self.is_growing = False

    def home(self, began: Path, seen: Iterable[int]) -> Path | None:
        """Where a session learned, unless that is here.

        If the library never knew that folder, it is wherever the session's pictures are now.
        """
        catalog = self.library.catalog
        if not began.is_relative_to(self.folder) and not catalog.coverage(began, gone_too=True):
            keys = list(seen)
            found = catalog.paths(Path("/"), keys) | catalog.paths(self.folder, keys)
            places = [os.path.dirname(some[0]) for some in found.values()]
            began = Path(os.fsdecode(os.path.commonpath(places))) if places else self.folder
        return None if began.is_relative_to(self.folder) else began

    def paths(self, pictures: Iterable[int]) -> dict[int, list[Path]]:
        """Every path in the folder of each picture that is there."""
        keys, revision = list(pictures), self.library.catalog.revision()
        recent = self._recent[1] if self._recent[0] == revision else {}
        found = self.library.catalog.paths(self.folder, [key for key in keys if key not in recent])
        paths = {key: [Path(os.fsdecode(raw)) for raw in raws] for key, raws in found.items()}
        paths |= {key: recent[key] for key in keys if key in recent}
        if found:
            self._recent = revision, dict(islice(paths.items(), REMEMBERED_PATHS))
        if len(self._handed_out) > REMEMBERED_PATHS:
            self._handed_out = {}
        self._handed_out.update({path: key for key, some in paths.items() for path in some})
        return paths

    def pictures_at(self, paths: Sequence[StrPath]) -> list[int]:
        """The indexed picture at each path, however the path is spelled."""
        with suppress(KeyError):  # so rating what was shown never waits for an indexer's lock
            return [self._handed_out[Path(path)] for path in paths]
        found = self._look_up([absolute(path) for path in paths])
        if None in found:
            path = paths[found.index(None)]
            raise InputError(f"{path} is not an indexed picture. Check the path, or index it.")
        return [picture for picture in found if picture is not None]

    def pictures_named(self, paths: Sequence[StrPath]) -> list[int | None]:
        """For the paths in a user's file, which start from the folder, or else from here."""
        spellings: list[Callable[[str], Path]] = [
            lambda path: self.folder / os.path.expanduser(path),
            Path,
            lambda path: self.folder / from_printable(path),  # as picsift writes odd names
            lambda path: self.folder / path.replace("\\", "/"),
            lambda path: self.folder / unicodedata.normalize("NFC", path),
            lambda path: self.folder / unicodedata.normalize("NFD", path),  # as a Mac names files
        ]
        found: list[int | None] = [None] * len(paths)
        for spell in spellings:
            if rows := [row for row, picture in enumerate(found) if picture is None]:
                places = [absolute(spell(os.fspath(paths[row]))) for row in rows]
                for row, picture in zip(rows, self._look_up(places), strict=True):
                    found[row] = picture
        return found

    def _look_up(self, paths: Sequence[Path]) -> list[int | None]:
        plain = [_raw(path) for path in paths]
        known = self.library.catalog.pictures_at(plain)
        real = {
            raw: os.path.realpath(raw) for raw in plain if raw not in known and b"\0" not in raw
        }
        known |= self.library.catalog.pictures_at(list(real.values())) if real else {}
        return [known.get(real.get(raw, raw)) for raw in plain]


def _raw(path: Path) -> bytes:
    try:
        return os.fsencode(path)
    except UnicodeEncodeError:  # a name from a table, under a locale that lacks its letters
        return str(path).encode(errors="surrogateescape")
