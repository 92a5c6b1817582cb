"""The paths that wait to be read, packed, since there may be millions."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from xxhash import xxh3_64_intdigest

BINS = 256


class Backlog:
    """A set. Its order is by hash, so whatever is done so far is a fair sample of the whole."""

    def __init__(self, folder: Path, paths: Iterable[bytes] = ()) -> None:
        self._start = os.path.join(os.fsencode(folder), b"")
        self._bins = [bytearray() for _ in range(BINS)]
        self.update(paths)

    def update(self, paths: Iterable[bytes]) -> None:
        for path in paths:
            rest = path.removeprefix(self._start)
            self._bins[xxh3_64_intdigest(rest) % BINS] += rest + b"\0"

    def __bool__(self) -> bool:
        return any(self._bins)

    def __len__(self) -> int:
        return sum(len(_unpacked(packed)) for packed in self._bins)

    def __iter__(self) -> Iterator[bytes]:
        for packed in self._bins:
            for rest in sorted(_unpacked(packed), key=xxh3_64_intdigest):
                yield os.path.join(self._start, rest)


def _unpacked(packed: bytearray) -> set[bytes]:
    return set(bytes(packed).split(b"\0")[:-1])
