"""Taking results away, without harming any file that is already there."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from picsift.engine.imaging.formats import SUFFIXES
from picsift.errors import InputError, TargetExists
from picsift.store.atomic import replacing


def path_list(paths: Iterable[Path]) -> bytes:
    r"""One path a line. A line break in a name is written as `\n`, lest it read as two paths."""
    return b"".join(os.fsencode(path).replace(b"\n", rb"\n") + b"\n" for path in paths)


def export(paths: Iterable[Path], target: Path, folder: Path, *, force: bool = False) -> Path:
    """Write the paths to `target`, which must lie outside `folder`, and return where it is."""
    if target.suffix.lower() != ".txt":
        raise InputError(f"Cannot export to {target}: the name of a path list ends in .txt.")
    if _place(target).is_relative_to(folder):
        raise InputError(f"picsift never writes inside {folder}. Export to somewhere else.")
    with writing(target, force=force) as scratch:
        scratch.write_bytes(path_list(paths))
    return _place(target)


@contextmanager
def writing(target: Path, *, force: bool) -> Iterator[Path]:
    """A scratch file that becomes `target` once whole. Not even `force` replaces a picture."""
    place = _place(target)
    if place.suffix.lower() in SUFFIXES:
        raise InputError(f"{target} is the name of a picture. Choose another.")
    if os.path.lexists(place) and not force:
        raise TargetExists(f"{target} already exists. Choose another name, or add --force.")
    try:
        with replacing(place) as scratch:
            yield scratch
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Choose another place."
        ) from error


def _place(target: Path) -> Path:
    """A link at the target's own name is replaced, never followed."""
    path = Path(os.path.expanduser(target))
    return Path(os.path.realpath(path.parent)) / path.name
