"""A DuckDB file that many processes share.

DuckDB lets only one process open a file for writing. So nobody keeps it open: each operation
takes a lock, attaches the file, runs one transaction and detaches.
"""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
from numpy.typing import NDArray

from picsift.errors import LibraryError
from picsift.store import locks
from picsift.store.atomic import replacing

Connection = duckdb.DuckDBPyConnection

# Small row groups keep checkpoints, and so the lock, short.
WRITABLE = "STORAGE_VERSION 'v2.0.0', ROW_GROUP_SIZE 8192"


def connect() -> Connection:
    """An in-memory engine that stays off the network and takes little of a shared server."""
    return duckdb.connect(
        config={
            "autoinstall_known_extensions": False,
            "autoload_known_extensions": False,
            "threads": 2,
            "async_threads": 1,
            "memory_limit": "2GB",
            "temp_directory": "",  # the default spills into the working directory
        }
    )


def objects(values: Iterable[object]) -> NDArray[Any]:
    """A column that DuckDB reads value by value: bytes, text, or numbers with gaps."""
    return np.fromiter(values, dtype=object)


def table(rows: Sequence[Sequence[object]], *names: str) -> dict[str, NDArray[Any]]:
    """Rows as columns to register, which inserts many times faster than `executemany`."""
    return {name: objects(row[place] for row in rows) for place, name in enumerate(names)}


def scalar(connection: Connection, query: str, *parameters: object) -> Any:
    return connection.execute(query, parameters).fetchall()[0][0]


class Database:
    def __init__(self, engine: Connection, path: Path, migrations: Sequence[str]) -> None:
        self._engine = engine
        self._path = path
        self._migrations = migrations
        self._is_current = False

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        try:
            with locks.exclusive(self._path):
                if not self._is_current:
                    self._migrate()
                with self._attached(self._path, write=write) as connection:
                    self._version(connection)  # a newer picsift may have migrated it meanwhile
                    yield connection
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            cause = error.strerror if isinstance(error, OSError) else str(error).splitlines()[0]
            raise LibraryError(
                f"Cannot use {self._path}: {cause}. Check that its disk has room and that you "
                "may write there, or choose another library with --library."
            ) from error

    def _migrate(self) -> None:
        if not self._path.exists():
            with replacing(self._path) as scratch, self._attached(scratch, write=True) as fresh:
                fresh.execute("CREATE TABLE format AS SELECT 0 AS version")
                fresh.execute("COMMIT; CHECKPOINT; BEGIN")  # only the main file gets renamed
        with self._attached(self._path, write=False) as connection:
            version = self._version(connection)
        if version < len(self._migrations):
            if version > 0:
                self._back_up(version)
            with self._attached(self._path, write=True) as connection:
                for migration in self._migrations[version:]:
                    connection.execute(migration)
                connection.execute("UPDATE format SET version = ?", [len(self._migrations)])
        self._is_current = True

    def _version(self, connection: Connection) -> int:
        version: int = scalar(connection, "SELECT version FROM format")
        if version > len(self._migrations):
            raise LibraryError(
                f"{self._path} was written by a newer picsift (format {version}; this one reads "
                f"up to {len(self._migrations)}). Upgrade picsift, or choose another --library."
            )
        return version

    def _back_up(self, version: int) -> None:
        with self._attached(self._path, write=True) as connection:
            connection.execute("COMMIT; CHECKPOINT; BEGIN")
        with replacing(self._path.with_suffix(f".format{version}.backup")) as scratch:
            shutil.copy(self._path, scratch)

    @contextmanager
    def _attached(self, path: Path, *, write: bool) -> Iterator[Connection]:
        alias = f"file_{os.urandom(4).hex()}"
        literal = str(path).replace("'", "''")  # ATTACH takes no parameters
        with self._engine.cursor() as connection:
            try:
                connection.execute(
                    f"ATTACH '{literal}' AS {alias} ({WRITABLE if write else 'READ_ONLY'});"
                    f"USE {alias}; BEGIN"
                )
                yield connection
                connection.execute("COMMIT")
            except BaseException:
                with suppress(duckdb.Error):
                    connection.execute("ROLLBACK")
                raise
            finally:
                # Detaching checkpoints, which can fail on a full disk. The commit is safe in
                # the write-ahead log all the same.
                with suppress(duckdb.Error):
                    connection.execute(f"USE memory; DETACH DATABASE IF EXISTS {alias}")
