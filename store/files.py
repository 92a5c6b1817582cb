"""Which of a folder's files meet some conditions: on their paths, dates and sizes."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from picsift.store.catalog import PRESENT, below
from picsift.store.database import Connection, Database, objects
from picsift.store.records import Keys

ROWS_AT_ONCE = 50_000
BYTES_WITHIN = "path[octet_length($folder) + 1:]"
# DuckDB's own tolerant decoding swallows the byte after a bad one, such as the dot of a name.
WITHIN = f"coalesce(try(decode({BYTES_WITHIN})), decode_anyhow({BYTES_WITHIN})) || '/'"

Edges = tuple[int, int]
"""The shorter, then the longer."""


class Patterns(NamedTuple):
    """With * and ?, for a whole path within the folder, with a slash before and after it."""

    wanted: Sequence[str] = ()
    unwanted: Sequence[str] = ()


class Conditions(NamedTuple):
    patterns: Patterns = Patterns()
    start: datetime | None = None
    end: datetime | None = None
    least: Edges | None = None
    most: Edges | None = None


BOUNDS = {
    "start": "taken >= $start",
    "end": "taken < $end",
    "least": "least(width, height) >= $least[1] AND greatest(width, height) >= $least[2]",
    "most": "least(width, height) <= $most[1] AND greatest(width, height) <= $most[2]",
}


class Files:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def pictures(self, folder: Path, conditions: Conditions, *, by_path: bool = False) -> Keys:
        """One for each file that meets the conditions."""
        test, parameters = _path_test(folder, conditions.patterns)
        bounds = {name: value for name in BOUNDS if (value := getattr(conditions, name))}
        if bounds:
            within = " AND ".join(BOUNDS[name] for name in bounds)
            test += f" AND picture IN (SELECT picture FROM pictures WHERE {within})"
        query = f"SELECT picture FROM ({PRESENT}) WHERE {test}{' ORDER BY path' * by_path}"
        with self._decoding() as connection:
            connection.execute(query, parameters | bounds)
            return np.asarray(connection.fetchnumpy()["picture"])

    def matching(self, folder: Path, patterns: Patterns, paths: Sequence[bytes]) -> set[bytes]:
        test, parameters = _path_test(folder, patterns)
        with self._decoding() as connection:
            connection.register("given", {"path": objects(paths)})
            query = f"FROM (SELECT path::BLOB AS path FROM given) WHERE {test}"
            return {path for (path,) in connection.execute(query, parameters).fetchall()}

    def all(self, folder: Path) -> Iterator[tuple[bytes, int]]:
        """Each path with its picture, in order. The lock is free while the caller works."""
        with self._transaction() as connection:
            query = f"SELECT path, picture FROM ({PRESENT}) ORDER BY path"
            pieces = list(_packed(connection.execute(query, below(folder))))
        for paths, pictures in pieces:
            yield from zip(paths.split(b"\0"), pictures.tolist(), strict=True)

    @contextmanager
    def _decoding(self) -> Iterator[Connection]:
        with self._transaction() as connection:
            connection.create_function("decode_anyhow", _decode)
            try:
                yield connection
            finally:
                connection.remove_function("decode_anyhow")


def _packed(connection: Connection) -> Iterator[tuple[bytes, Keys]]:
    while rows := connection.fetchmany(ROWS_AT_ONCE):
        yield b"\0".join(row[0] for row in rows), np.array([row[1] for row in rows], np.int64)


def _path_test(folder: Path, patterns: Patterns) -> tuple[str, dict[str, object]]:
    parameters, tests = below(folder), ["true"]
    for group, some, sign in zip(Patterns._fields, patterns, ("", "NOT"), strict=True):
        if some:
            regex = "|".join(re.sub(r"[\\.+^$|(){}\[\]]", r"\\\g<0>", text) for text in some)
            parameters[group] = (
                _decode(regex.encode(errors="surrogateescape")).replace("*", ".*").replace("?", ".")
            )
            tests.append(
                f"{sign} regexp_full_match({_folded(WITHIN)}, {_folded(f'${group}')}, 's')"
            )
    return " AND ".join(tests), parameters


def _folded(text: str) -> str:
    return f"replace(lower(upper(nfc_normalize({text}))), 'ß', 'ss')"


def _decode(raw: bytes) -> str:
    """Each byte that is not UTF-8 becomes one character."""
    return raw.decode(errors="replace")
