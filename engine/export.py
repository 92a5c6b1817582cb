"""Taking results away, without harming any file that is already there."""

import os
from collections.abc import Iterable
from pathlib import Path

from picsift.errors import InputError, TargetExists
from picsift.store.atomic import replacing


def path_list(paths: Iterable[Path]) -> bytes:
    r"""One path a line. A line break in a name is written as `\n`, lest it read as two paths."""
    return b"".join(os.fsencode(path).replace(b"\n", rb"\n") + b"\n" for path in paths)


def export(paths: Iterable[Path], target: Path, folder: Path, *, force: bool = False) -> Path:
    """Write the paths to `target`, which must lie outside `folder`, and return where it is."""
    target = target.expanduser()
    # A link at the target's own name is replaced, never followed.
    place = Path(os.path.realpath(target.parent)) / target.name
    if target.suffix.lower() != ".txt":
        raise InputError(f"Cannot export to {target}: the name of a path list ends in .txt.")
    if place.is_relative_to(folder):
        raise InputError(f"picsift never writes inside {folder}. Export to somewhere else.")
    if os.path.lexists(place) and not force:
        raise TargetExists(f"{target} already exists. Choose another name, or add --force.")
    try:
        with replacing(place) as scratch:
            scratch.write_bytes(path_list(paths))
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror}. Choose another place."
        ) from error
    return place
