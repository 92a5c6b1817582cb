"""Listing the picture files of a folder, and telling their contents apart."""

import os
import stat
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import blake3
from xxhash import xxh3_64_intdigest

from picsift.engine.imaging.formats import FORMATS, SUFFIXES
from picsift.errors import InputError

DOT = ord(".")
ENDINGS = frozenset(os.fsencode(suffix[1:]) for suffix in SUFFIXES)
# Previews and waste that NAS boxes, macOS and Windows leave among the pictures.
LITTER = {
    b"@eaDir",
    b"@Recycle",
    b"#recycle",
    b"#snapshot",
    b"__MACOSX",
    b"$RECYCLE.BIN",
    b"@Recently-Snapshot",
    b"System Volume Information",
    b"lost+found",
}
FILES_AT_ONCE = 8192
UNREADABLE = "cannot read this folder"


class Listing:
    def __init__(self) -> None:
        self.paths: list[bytes] = []
        self.stamps: list[int] = []
        self.problems: dict[bytes, str] = {}
        """For those of the paths that could not even be looked at, the reason."""

    def add(self, entry: os.DirEntry[bytes], folder: int) -> None:
        path = entry.path
        try:
            status = os.stat(entry.name, dir_fd=folder)  # quicker than by its whole path
        except OSError as error:
            self.add_problem(path, "a broken link" if entry.is_symlink() else reason(error))
            return
        if stat.S_ISREG(status.st_mode):
            self.paths.append(path)
            self.stamps.append(stamp(path, status))
        elif stat.S_ISDIR(status.st_mode):
            self.add_problem(path, "a link to a folder, with a picture's name; rename it")

    def add_problem(self, path: bytes, problem: str) -> None:
        self.paths.append(path)
        self.stamps.append(hash((xxh3_64_intdigest(path),)))
        self.problems[path] = problem


class Share(NamedTuple):
    """The files whose names' hash leaves this `rest`."""

    rest: int
    divisor: int


WHOLE, NO_FILES = Share(0, 1), Share(-1, 1)


class Scan:
    """The picture files below a folder, some at a time. It follows links, but enters no folder
    twice.
    """

    def __init__(self, folder: Path, share: Share = WHOLE) -> None:
        self.entered: set[tuple[int, int]] = set()
        self._waiting = deque([os.fsencode(folder)])
        self._share = share

    def __iter__(self) -> Iterator[Listing]:
        while self._waiting:
            directory = self._waiting.pop()
            try:
                descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
                try:
                    yield from self._enter(directory, descriptor)
                finally:
                    os.close(descriptor)
            except OSError as error:
                if self._share.rest == 0:
                    listing = Listing()
                    listing.add_problem(directory, f"{UNREADABLE}: {reason(error)}")
                    yield listing

    def _enter(self, directory: bytes, descriptor: int) -> Iterator[Listing]:
        status = os.fstat(descriptor)
        if (status.st_dev, status.st_ino) in self.entered:
            return
        self.entered.add((status.st_dev, status.st_ino))
        with os.scandir(directory) as entries:
            while some := list(islice(entries, FILES_AT_ONCE)):
                yield self._look_at(some, descriptor)

    def _look_at(self, entries: list[os.DirEntry[bytes]], descriptor: int) -> Listing:
        listing, (rest, divisor) = Listing(), self._share
        for entry in entries:
            stem, _, ending = (name := entry.name).rpartition(b".")
            if name[0] == DOT:
                continue
            if not stem or ending.lower() not in ENDINGS or entry.is_dir(follow_symlinks=False):
                self._queue_if_folder(entry)
            elif xxh3_64_intdigest(name) % divisor == rest:
                listing.add(entry, descriptor)
        return listing

    def _queue_if_folder(self, entry: os.DirEntry[bytes]) -> None:
        with suppress(OSError):
            if entry.is_dir() and entry.name not in LITTER:
                # Links last, so that a folder goes by its real name.
                queue = self._waiting.appendleft if entry.is_symlink() else self._waiting.append
                queue(entry.path)


def existing_folder(folder: str | os.PathLike[str]) -> Path:
    path = Path(os.path.expanduser(folder))
    try:
        os.scandir(path).close()
    except FileNotFoundError as error:
        raise InputError(f"There is no folder {path}. Check the spelling.") from error
    except NotADirectoryError as error:
        raise InputError(f"{path} is a file. Give the folder that holds the pictures.") from error
    except OSError as error:
        raise InputError(f"Cannot read the folder {path}: {error.strerror}.") from error
    return path.resolve()


def folders_below(folder: Path) -> set[tuple[int, int]]:
    """The device and inode of each that a scan enters."""
    scan = Scan(folder, NO_FILES)
    deque(scan, maxlen=0)
    return scan.entered


def require_picture_files(folder: Path) -> None:
    """Raise unless there is a picture file below `folder`. Looks no further than it must."""
    if not any(len(listing.paths) > len(listing.problems) for listing in Scan(folder)):
        raise InputError(
            f"There are no pictures in {folder}. picsift reads {', '.join(FORMATS)} files, "
            "in subfolders too."
        )


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def stamp(path: bytes, status: os.stat_result) -> int:
    """A number of this file's own, which is the same in every run until the file changes.

    It takes in the inode's change time, as size and modification time stay the same when two
    frames of one batch swap names.
    """
    return hash((xxh3_64_intdigest(path), status.st_size, status.st_mtime_ns, status.st_ctime_ns))


def identify(path: Path) -> int:
    """The picture in a file: 64 bits of the BLAKE3 hash of all its bytes."""
    hasher = blake3.blake3()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(1 << 20):
            hasher.update(chunk)
    return int.from_bytes(hasher.digest(8), signed=True)
