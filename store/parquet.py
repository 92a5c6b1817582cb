"""Parquet files, by way of DuckDB."""

import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from picsift.errors import InputError
from picsift.store.database import connect


def write(path: Path, columns: Mapping[str, NDArray[Any]], types: Mapping[str, str]) -> None:
    """A two-dimensional column becomes one of lists."""
    flat = {name: _rows(values) if values.ndim > 1 else values for name, values in columns.items()}
    selection = ", ".join(f"{name}::{types[name]} AS {name}" for name in columns)
    with connect() as connection, _plain_name() as plain:
        connection.register("rows", flat)
        try:
            connection.sql(f"SELECT {selection} FROM rows").write_parquet(str(plain))
        except duckdb.IOException as error:
            raise OSError(0, str(error)) from error
        shutil.move(plain, path)


def read(path: Path) -> dict[str, NDArray[Any]]:
    """Gaps in a column of numbers are masked; a column of lists holds an array a row."""
    with connect() as connection, _plain_name() as plain:
        os.stat(path)
        plain.symlink_to(path.absolute())
        try:
            return dict(connection.read_parquet(str(plain)).fetchnumpy())
        except duckdb.Error as error:
            cause = str(error).replace(str(plain), path.name).partition("\n")[0]
            raise InputError(f"Cannot read {path} as Parquet ({cause}). Save it again.") from error


def _rows(matrix: NDArray[Any]) -> NDArray[Any]:
    return np.fromiter(matrix, dtype=object, count=len(matrix))


@contextmanager
def _plain_name() -> Iterator[Path]:
    """DuckDB would take a user's `[1]` or `*` for a pattern, and opens only UTF-8 names."""
    with TemporaryDirectory() as directory:
        yield Path(directory, "table.parquet")
