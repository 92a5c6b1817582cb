"""Listing the picture files of a folder, and telling their contents apart."""

import os
import stat
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import blake3

from picsift.engine.imaging.formats import FORMATS, SUFFIXES
from picsift.errors import InputError

PICTURE_ENDINGS = tuple(os.fsencode(suffix) for suffix in SUFFIXES)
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
UNSEEN = 0  # the stamp of a path that could not be looked at


@dataclass
class Listing:
    paths: list[bytes] = field(default_factory=list)
    stamps: list[int] = field(default_factory=list)
    problems: dict[bytes, str] = field(default_factory=dict)
    """For those of the paths that could not even be looked at, the reason."""
    entered: set[tuple[int, int]] = field(default_factory=set)
    """The device and inode of each folder."""

    def add(self, path: bytes, stamp: int) -> None:
        self.paths.append(path)
        self.stamps.append(stamp)

    def add_problem(self, path: bytes, problem: str) -> None:
        self.add(path, UNSEEN)
        self.problems[path] = problem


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


def scan(folder: Path, on_found: Callable[[int], None], *, files: bool = True) -> Listing:
    """List the picture files below `folder`, following links but entering no folder twice."""
    listing = Listing()
    waiting = deque([os.fsencode(folder)])
    while waiting:
        directory = waiting.pop()
        try:
            status = os.stat(directory)
            if (status.st_dev, status.st_ino) not in listing.entered:
                listing.entered.add((status.st_dev, status.st_ino))
                with os.scandir(directory) as entries:
                    for entry in entries:
                        _visit(entry, listing, waiting, files)
        except OSError as error:
            listing.add_problem(directory, f"cannot read this folder: {reason(error)}")
        on_found(len(listing.paths) - len(listing.problems))
    return listing


def require_picture_files(folder: Path) -> None:
    """Raise unless there is a picture file below `folder`. Looks no further than the first."""

    class Found(Exception):
        pass

    def stop_at_first(count: int) -> None:
        if count:
            raise Found

    with suppress(Found):
        scan(folder, stop_at_first)
        raise InputError(
            f"There are no pictures in {folder}. picsift reads {', '.join(FORMATS)} files, "
            "in subfolders too."
        )


def _visit(entry: os.DirEntry[bytes], listing: Listing, waiting: deque[bytes], files: bool) -> None:
    name = entry.name
    if name.startswith(b".") or name in LITTER:
        return
    if entry.is_dir(follow_symlinks=False):
        waiting.append(entry.path)
    elif entry.is_symlink() and _leads_to_a_folder(entry):
        waiting.appendleft(entry.path)  # last, so that a folder goes by its real name
    elif files and name.lower().endswith(PICTURE_ENDINGS):
        try:
            status = entry.stat()
        except OSError as error:
            listing.add_problem(
                entry.path, "a broken link" if entry.is_symlink() else reason(error)
            )
            return
        if stat.S_ISREG(status.st_mode):
            listing.add(entry.path, stamp(status))


def _leads_to_a_folder(entry: os.DirEntry[bytes]) -> bool:
    try:
        return entry.is_dir()  # which keeps its answer for `stat`
    except OSError:
        return False


def reason(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


def stamp(status: os.stat_result) -> int:
    """A number that changes when the file does.

    It takes in the inode's change time, as size and modification time stay the same when two
    frames of one batch swap names.
    """
    return hash((status.st_size, status.st_mtime_ns, status.st_ctime_ns))  # the same in every run


def identify(path: Path) -> int:
    """The picture in a file: 64 bits of the BLAKE3 hash of all its bytes."""
    hasher = blake3.blake3()
    with path.open("rb", buffering=0) as file:
        while chunk := file.read(1 << 20):
            hasher.update(chunk)
    return int.from_bytes(hasher.digest(8), signed=True)
