"""Vectors with their paths, in a .npy file and a list, or in one Parquet file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats
from picsift.engine.export.tables import as_unicode, path_list
from picsift.engine.imaging.formats import SUFFIXES
from picsift.engine.targets import outside, writing
from picsift.engine.user_tables import read_text
from picsift.errors import InputError
from picsift.store import parquet
from picsift.store.database import objects


def read(file: Path, paths: Path | None = None) -> tuple[list[str], NDArray[Any]]:
    """The list of a .npy file is the .txt of the same name, unless `paths` is given."""
    try:
        if _is_parquet(file):
            if paths:
                raise InputError(f"{file} holds its own paths. Leave out --paths.")
            return _read_parquet(file)
        vectors = _read_array(file)
        if not (paths or file.with_suffix(".txt").exists()):
            raise InputError(f"There is no {file.with_suffix('.txt')}. Name the list with --paths.")
        return _read_list(paths or file.with_suffix(".txt")), vectors
    except OSError as error:
        raise InputError(f"Cannot read {file}: {error.strerror}. Check the path.") from error


def write(
    file: Path, folder: Path, paths: Sequence[Path], vectors: Floats, *, force: bool
) -> list[Path]:
    """Returns the files that were written."""
    if _is_parquet(file):
        place = outside(folder, file)
        with writing(place, force=force) as scratch:
            columns = {"path": objects(map(as_unicode, paths)), "vector": vectors}
            parquet.write(scratch, columns, {"path": "VARCHAR", "vector": "FLOAT[]"})
        return [place]
    places = [outside(folder, file), outside(folder, file.with_suffix(".txt"))]
    with writing(places[0], force=force) as array, writing(places[1], force=force) as listing:
        listing.write_bytes(path_list(Path(as_unicode(path)) for path in paths))
        with array.open("wb") as out:
            np.save(out, vectors)
    return places


def _is_parquet(file: Path) -> bool:
    if file.suffix.lower() not in (".npy", ".parquet"):
        raise InputError(f"Cannot tell a format from '{file}'. Use a .npy or a .parquet file.")
    return file.suffix.lower() == ".parquet"


def _read_array(file: Path) -> NDArray[Any]:
    try:
        return np.lib.format.open_memmap(file, mode="r")
    except ValueError as error:
        raise InputError(f"{file} is not an array of numbers. Write it with numpy.save.") from error


def _read_list(file: Path) -> list[str]:
    """One path a line, bare or in quotes. Blank lines, and a heading, are passed over."""
    lines = [_unquoted(line.strip()) for line in read_text(file).replace("\r", "\n").split("\n")]
    is_path = [line.lower().endswith(tuple(SUFFIXES)) for line in lines]
    if not any(is_path):
        raise InputError(f"{file} names no picture. It must have one path a line.")
    return [line for line in lines[is_path.index(True) :] if line]


def _unquoted(line: str) -> str:
    return line[1:-1].replace('""', '"') if line[:1] == line[-1:] == '"' else line


def _read_parquet(file: Path) -> tuple[list[str], NDArray[Any]]:
    columns = {name.strip().lower(): values for name, values in parquet.read(file).items()}
    columns.pop("__index_level_0__", None)  # pandas' row numbers
    if "path" not in columns or len(columns) < 2:
        raise InputError(
            f"{file} has the columns {', '.join(columns)}. It needs 'path', and one column of "
            "lists or several of numbers."
        )
    paths = [str(path) for path in columns.pop("path")]
    if not paths:
        raise InputError(f"{file} has no rows.")
    return paths, np.column_stack([_numbers(name, column) for name, column in columns.items()])


def _numbers(name: str, column: NDArray[Any]) -> NDArray[Any]:
    if column.dtype.kind in "biuf":
        return np.ma.filled(np.ma.asarray(column, np.float64), np.nan)
    shape = np.shape(column[0])
    for row, cell in enumerate(column):
        if not isinstance(cell, np.ndarray) or cell.dtype.kind not in "biuf" or cell.ndim != 1:
            raise InputError(f"Row {row + 1} of the column '{name}' holds no numbers. Remove it.")
        if cell.shape != shape:
            raise InputError(
                f"Row {row + 1} of '{name}' has {len(cell)} numbers, and row 1 has {shape[0]}."
            )
    return np.array([np.ma.filled(cell.astype(np.float32), np.nan) for cell in column])
