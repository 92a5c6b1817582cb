"""A lock that processes, threads and hosts take in turn."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from picsift.errors import LibraryError
from picsift.store.permissions import share

PATIENCE_SECONDS = 60.0
POLL_SECONDS = 0.002


@contextmanager
def exclusive(path: Path) -> Iterator[None]:
    """Hold the lock that guards `path`.

    Whoever waits for the lock holds a gate in front of it. A busy process must pass that gate
    to come back, so it cannot starve the others.
    """
    deadline = time.monotonic() + PATIENCE_SECONDS
    with ExitStack() as held:
        with _flock(path.with_suffix(".gate"), deadline):
            held.enter_context(_flock(path.with_suffix(".lock"), deadline))
        yield


@contextmanager
def _flock(path: Path, deadline: float) -> Iterator[None]:
    if not path.exists():
        path.touch()
        share(path)
    descriptor = os.open(path, os.O_RDWR)
    try:
        while not _try_flock(descriptor, path):
            if time.monotonic() > deadline:
                raise LibraryError(
                    f"Another picsift has held {path} for {PATIENCE_SECONDS:.0f} seconds. "
                    "If it is suspended (Ctrl-Z), resume or end it, then try again."
                )
            time.sleep(POLL_SECONDS)
        yield
    finally:
        os.close(descriptor)


def _try_flock(descriptor: int, path: Path) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError as error:
        raise LibraryError(
            f"The file system of {path.parent} grants no locks ({error.strerror}), so a library "
            "is not safe there. Choose a place on a local disk with --library."
        ) from error
    return True


def stamp(path: Path) -> bytes:
    """It changes before every write to `path`. Reading it takes no lock."""
    try:
        return path.with_suffix(".lock").read_bytes()
    except OSError:
        return b""


def restamp(path: Path) -> None:
    """For the holder of the lock."""
    with path.with_suffix(".lock").open("r+b", buffering=0) as file:
        file.write(os.urandom(8))
