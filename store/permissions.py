"""A library is shared if its directory lets others write. What is made in it then lets them too."""

import os
import stat
from contextlib import suppress
from pathlib import Path


def share(path: Path) -> None:
    """Whatever its maker's umask, give it the access of a shared parent directory."""
    parent = path.parent.stat()
    if parent.st_mode & (stat.S_IWGRP | stat.S_IWOTH):
        _grant(path, parent, 0o2777 if path.is_dir() else 0o666)


def copy_access(model: Path, path: Path) -> None:
    _grant(path, model.stat(), 0o666)


def make_directories(path: Path) -> None:
    if not path.is_dir():
        make_directories(path.parent)
        path.mkdir(exist_ok=True)
        share(path)


def _grant(path: Path, model: os.stat_result, mask: int) -> None:
    with suppress(OSError):  # it is someone else's, or the file system keeps no modes
        path.chmod(model.st_mode & mask)
        os.chown(path, -1, model.st_gid)
