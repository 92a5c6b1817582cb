"""What the catalogue knows of pictures apart from their vectors: size, date and look."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.store.catalog import PRESENT, below
from picsift.store.database import Database, scalar, want
from picsift.store.records import Keys

LOOKS_AT_ONCE = 16384
FACTS = {"date_taken": "epoch(taken)", "picture_size": "width::DOUBLE * height"}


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

    def looks(self, pictures: Keys) -> Iterator[Looks]:
        """Of sorted pictures, some at a time, in any order. Each miniature is one flat row."""
        with self._transaction() as connection:
            want(connection, pictures)
            spans = connection.execute(
                f"""
                SELECT min(rowid), max(rowid) FROM pictures SEMI JOIN wanted USING (picture)
                GROUP BY rowid // {LOOKS_AT_ONCE} ORDER BY 1
                """
            ).fetchall()
        for first, last in spans:
            with self._transaction() as connection:
                query = "SELECT picture, width, height, look FROM pictures"
                connection.execute(f"{query} WHERE rowid BETWEEN {first} AND {last}")
                columns = connection.fetchnumpy()
            found = np.asarray(columns["picture"])
            rows = pictures.take(np.searchsorted(pictures, found), mode="clip") == found
            if rows.any():
                sizes = np.column_stack([columns["width"], columns["height"]]).astype(np.int64)
                flat = np.frombuffer(b"".join(columns["look"][rows]), np.uint8)
                yield Looks(found[rows], sizes[rows], flat.reshape(rows.sum(), -1))
