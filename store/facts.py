"""What the catalogue knows of pictures apart from their vectors: size, date and look."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.store.catalog import PRESENT, below
from picsift.store.database import Database, scalar, want
from picsift.store.records import Keys

FACTS = {"date_taken": "epoch(taken)", "picture_size": "width::DOUBLE * height"}

Edges = tuple[int, int]
"""The shorter, then the longer."""


class Looks(NamedTuple):
    pictures: Keys
    sizes: NDArray[np.int64]
    miniatures: NDArray[np.uint8]


def facts_of(width: int, height: int, taken: datetime | None) -> dict[str, float]:
    seconds = taken.replace(tzinfo=UTC).timestamp() if taken else np.nan
    return dict(zip(FACTS, (seconds, width * height), strict=True))


class Facts:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def files(self, folder: Path, *bounds: datetime | Edges | None) -> Iterator[tuple[bytes, int]]:
        """As `pictures`, each with its path."""
        columns = self._within("path, picture", folder, *bounds)
        return zip(map(bytes, columns["path"]), map(int, columns["picture"]), strict=True)

    def pictures(self, folder: Path, *bounds: datetime | Edges | None) -> Keys:
        """Those of the files within the bounds that are given, in the order of their paths."""
        return np.asarray(self._within("picture", folder, *bounds)["picture"])

    def _within(self, columns: str, folder: Path, *bounds: datetime | Edges | None) -> Any:
        start, end, least, most = bounds or [None] * 4
        with self._transaction() as connection:
            return connection.execute(
                f"""
                SELECT {columns} FROM ({PRESENT}) JOIN pictures USING (picture)
                WHERE ($start::TIMESTAMP IS NULL OR taken >= $start)
                    AND ($end::TIMESTAMP IS NULL OR taken < $end)
                    AND least(width, height) BETWEEN $least[1] AND $most[1]
                    AND greatest(width, height) BETWEEN $least[2] AND $most[2]
                ORDER BY path
                """,
                below(folder)
                | {"start": start, "end": end}
                | {"least": least or (0, 0), "most": most or (2**31, 2**31)},
            ).fetchnumpy()

    def values(self, fact: str, pictures: Keys) -> tuple[Keys, NDArray[np.float64]]:
        """Those of the pictures that have this one of `FACTS`, and its values."""
        with self._transaction() as connection:
            want(connection, pictures)
            columns = connection.execute(
                f"""
                SELECT picture, {FACTS[fact]} AS value FROM pictures
                SEMI JOIN wanted USING (picture) WHERE value IS NOT NULL
                """
            ).fetchnumpy()
        return np.asarray(columns["picture"]), np.asarray(columns["value"])

    def undated(self, folder: Path) -> int:
        with self._transaction() as connection:
            query = f"SELECT count(*) FROM pictures SEMI JOIN ({PRESENT}) USING (picture)"
            rows = connection.execute(f"{query} WHERE taken IS NULL", below(folder)).fetchall()
        return int(rows[0][0])

    def copied(self, folder: Path) -> list[int]:
        """The pictures that are in more than one file."""
        with self._transaction() as connection:
            query = f"SELECT picture FROM ({PRESENT}) GROUP BY picture HAVING count(*) > 1"
            return [key for (key,) in connection.execute(query, below(folder)).fetchall()]

    def is_known(self, picture: int) -> bool:
        with self._transaction() as connection:
            return bool(
                scalar(connection, "SELECT count(*) FROM pictures WHERE picture = ?", picture)
            )

    def looks(self, pictures: Keys) -> Looks:
        """In any order. Each miniature is one flat row."""
        with self._transaction() as connection:
            want(connection, pictures)
            columns = connection.execute(
                """
                SELECT picture, width, height, look FROM pictures
                WHERE rowid IN (SELECT rowid FROM pictures SEMI JOIN wanted USING (picture))
                """
            ).fetchnumpy()
        found = np.asarray(columns["picture"])
        sizes = np.column_stack([columns["width"], columns["height"]]).astype(np.int64)
        flat = np.frombuffer(b"".join(columns["look"]), np.uint8)
        return Looks(found, sizes, flat.reshape(len(found), -1))
