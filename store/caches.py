"""Files that can be made again. A missing or damaged one reads as absent; a failed write is
passed over, since the work that it would save can be done again.
"""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import blake3
import numpy as np
from numpy.typing import NDArray

from picsift.store.atomic import replacing
from picsift.store.permissions import make_directories, share


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    make_directories(path.parent)
    with replacing(path) as scratch:
        yield scratch
        share(scratch)


class Thumbnails:
    """One JPEG a picture. The odd suffix keeps scanners, ours too, from taking them for photos."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def read(self, picture: int) -> bytes:
        try:
            return self._path(picture).read_bytes()
        except OSError:
            return b""

    def write(self, picture: int, jpeg: bytes) -> None:
        with suppress(OSError), _writing(self._path(picture)) as scratch:
            scratch.write_bytes(jpeg)

    def remove(self, picture: int) -> None:
        with suppress(OSError):
            self._path(picture).unlink()

    def _path(self, picture: int) -> Path:
        name = picture.to_bytes(8, signed=True).hex()
        return self._directory / name[:2] / f"{name}.thumbnail"


class Matrices:
    """A few sets of named arrays a folder, one of each kind."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory

    def read(self, folder: Path, kind: str) -> dict[str, NDArray[Any]]:
        try:
            with self._path(folder, kind).open("rb") as file, np.load(file) as archive:
                return dict(archive)
        except Exception:  # a damaged archive fails in many ways, its checksums among them
            return {}

    def write(self, folder: Path, kind: str, arrays: Mapping[str, Any]) -> None:
        path = self._path(folder, kind)
        with suppress(OSError), _writing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, **arrays)

    def read_block(self, folder: Path, kind: str, name: str) -> NDArray[Any] | None:
        with suppress(OSError, ValueError):
            path = self._path(folder, f"{kind}.{name}", "npy")
            return np.asarray(np.lib.format.open_memmap(path, "r"))
        return None

    def write_block(
        self, folder: Path, kind: str, length: int, chunks: Callable[[], Iterable[NDArray[Any]]]
    ) -> tuple[str, NDArray[Any]]:
        """So many rows, for good. Returns their name, and them, mapped if that can be."""
        name = os.urandom(6).hex()
        path = self._path(folder, f"{kind}.{name}", "npy")
        with suppress(OSError), _writing(path) as scratch, scratch.open("wb") as file:
            for chunk in chunks():
                if not file.tell():
                    header = np.lib.format.header_data_from_array_1_0(chunk)
                    whole = {"shape": (length, *chunk.shape[1:]), "fortran_order": False}
                    np.lib.format.write_array_header_1_0(file, header | whole)
                file.write(chunk.tobytes())
        mapped = self.read_block(folder, kind, name)
        return name, np.concatenate([*chunks()]) if mapped is None else mapped

    def prune_blocks(self, folder: Path, kind: str, kept: Collection[str]) -> None:
        with suppress(OSError):
            for path in self._directory.glob(self._path(folder, f"{kind}.*", "npy").name):
                if path.stem.rpartition(".")[2] not in kept:
                    path.unlink()

    def remove(self, folder: Path) -> None:
        with suppress(OSError):
            for path in self._directory.glob(self._path(folder, "*", "np[yz]").name):
                path.unlink()

    def _path(self, folder: Path, kind: str, ending: str = "npz") -> Path:
        name = blake3.blake3(os.fsencode(folder)).hexdigest(16)
        return self._directory / f"{name}.{kind}.{ending}"
