"""Writing a file without harming any that is already there."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from picsift.engine.imaging.formats import SUFFIXES
from picsift.engine.indexing.scan import folders_below
from picsift.errors import InputError, TargetExists
from picsift.store.atomic import replacing


def outside(folder: Path, target: Path) -> Path:
    """Where the target really is, which must not be among the pictures."""
    if "\0" in str(target):
        raise InputError("A file's name cannot hold a NUL character. Choose another.")
    place = _place(target)
    # A link within the folder makes the folder that it leads to a part of the collection.
    above = [parent.stat() for parent in place.parents if os.path.exists(parent)]
    inodes = {(status.st_dev, status.st_ino) for status in above}
    if place.is_relative_to(folder) or inodes & folders_below(folder):
        raise InputError(f"picsift never writes inside {folder}. Export to somewhere else.")
    return place


@contextmanager
def writing(
    target: Path, *, force: bool, is_original: Callable[[Path], bool] | None = None
) -> Iterator[Path]:
    """A scratch file that becomes `target` once whole. Not even `force` replaces an original.

    Without `is_original`, anything with a picture's name counts as one.
    """
    place = _place(target)
    with explaining(target):
        if place.suffix.lower() in SUFFIXES and (not is_original or is_original(place)):
            raise InputError(f"{target} is the name of a picture. Choose another.")
        if place.is_dir() and not place.is_symlink():
            raise InputError(f"{target} is a folder. Choose another name.")
        if os.path.lexists(place) and not force:
            raise TargetExists(f"{target} already exists. Choose another name, or add --force.")
        with replacing(place) as scratch:
            yield scratch


@contextmanager
def explaining(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror or error}. Choose another place."
        ) from error


def _place(target: Path) -> Path:
    """A link at the target's own name is replaced, never followed."""
    path = Path(os.path.expanduser(target))
    return Path(os.path.realpath(path.parent)) / path.name
