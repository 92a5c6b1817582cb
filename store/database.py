"""A DuckDB file that many processes share.

DuckDB lets only one process open a file for writing. So nobody keeps it open: each operation
takes a lock, attaches the file, runs one transaction and detaches.
"""

import errno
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
from picsift.store import interrupts, locks
from picsift.store.atomic import replacing
from picsift.store.permissions import copy_access, share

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


def want(connection: Connection, pictures: Sequence[int] | NDArray[np.int64]) -> None:
    connection.register("wanted", {"picture": np.asarray(pictures, np.int64)})


def scalar(connection: Connection, query: str, *parameters: object) -> Any:
    return connection.execute(query, parameters).fetchall()[0][0]


class Database:
    """Made on first use. A `private` one is its owner's alone, even in a shared library."""

    def __init__(
        self, engine: Connection, path: Path, migrations: Sequence[str], *, private: bool = False
    ) -> None:
        self._engine = engine
        self._path = path
        self._migrations = migrations
        self._private = private
        self._is_current = False
        self._checked_at: bytes | None = None
        self._answers: tuple[bytes, dict[tuple[str, str], list[Any]]] = b"", {}

    def check(self) -> None:
        """Raise, changing nothing, if the file is from a newer picsift."""
        if self._exists():
            with self._locked(), self._attached(self._path, write=False) as connection:
                self._is_current = self._version(connection) == len(self._migrations)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        with self._locked():
            if not self._is_current:
                self._migrate()
            if write:
                locks.restamp(self._path)
            with self._attached(self._path, write=write) as connection:
                if (stamp := locks.stamp(self._path)) != self._checked_at:
                    self._version(connection)  # a newer picsift may have migrated it meanwhile
                    self._checked_at = stamp
                yield connection

    def ask(
        self, query: str, parameters: list[object] | dict[str, object] | None = None
    ) -> list[Any]:
        """The rows of a small query, which runs again only once the file may have changed."""
        key, stamp = (query, repr(parameters)), locks.stamp(self._path)
        answers = self._answers[1] if self._answers[0] == stamp else {}
        if key not in answers:
            with self.transaction() as connection:
                rows = connection.execute(query, parameters).fetchall()
                now = locks.stamp(self._path)
            answers = (answers if now == stamp else {}) | {key: rows}
            self._answers = now, answers
        return answers[key]

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with locks.exclusive(self._path), interrupts.deferred():
                yield
        except (OSError, duckdb.OperationalError, duckdb.FatalException) as error:
            raise LibraryError(self._explain(error)) from error

    def _explain(self, error: Exception) -> str:
        cause = getattr(error, "strerror", None) or str(error).splitlines()[0]
        if any(os.strerror(code) in cause for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
            return (
                f"There is no room left for {self._path}. All that was saved before is safe. "
                "Free some space and try again, or choose another library with --library."
            )
        return (
            f"Cannot use {self._path}: {cause}. Check that you may write there. If the file is "
            "damaged, move it away; or choose another library with --library."
        )

    def _exists(self) -> bool:
        return os.path.isfile(self._path) and os.path.getsize(self._path) > 0

    def _migrate(self) -> None:
        if not self._exists():
            with replacing(self._path) as scratch, self._attached(scratch, write=True) as fresh:
                fresh.execute("CREATE TABLE format AS SELECT 0 AS version")
                fresh.execute("COMMIT; CHECKPOINT; BEGIN")  # only the main file gets renamed
                if self._private:
                    scratch.chmod(0o600)
                else:
                    share(scratch)
        with self._attached(self._path, write=False) as connection:
            version = self._version(connection)
        if version < len(self._migrations):
            locks.restamp(self._path)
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
        literal = os.fsencode(path).decode().replace("'", "''")  # ATTACH takes no parameters
        with self._engine.cursor() as connection:
            try:
                connection.execute(
                    f"ATTACH '{literal}' AS {alias} ({WRITABLE if write else 'READ_ONLY'});"
                    f"USE {alias}; BEGIN"
                )
                yield connection
                if write:
                    _prepare_log(path)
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


def _prepare_log(path: Path) -> None:
    """DuckDB would make it by the writer's umask, and left by a crash it would shut others out."""
    log = path.with_name(f"{path.name}.wal")
    if path.suffix == ".duckdb" and not log.exists():
        log.touch()
        copy_access(path, log)
