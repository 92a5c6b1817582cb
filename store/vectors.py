"""Reading stored vectors, a stretch of their table at a time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from picsift.store.database import Connection, Database, want
from picsift.store.records import Codes, Keys

STRETCH = 400_000  # rows


class Span(NamedTuple):
    first: int
    last: int
    rows: int


class Batch(NamedTuple):
    pictures: Keys
    spans: dict[str, Span]
    """By recipe."""


class Vectors:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def batches(self, pictures: Keys, size: int) -> list[Batch]:
        """Sorted pictures in the runs that are read fastest, each with where its vectors lie."""
        if len(pictures) <= size:
            return [Batch(pictures, {})] if len(pictures) else []
        with self._transaction() as connection:
            want(connection, pictures)
            query = "SELECT picture FROM pictures SEMI JOIN wanted USING (picture) ORDER BY rowid"
            order = np.asarray(connection.execute(query).fetchnumpy()["picture"])
            connection.register("runs", {"picture": order, "run": np.arange(len(order)) // size})
            rows = connection.execute(
                """
                SELECT run, recipe, min(vectors.rowid), max(vectors.rowid), count(*)
                FROM vectors JOIN runs USING (picture) GROUP BY ALL
                """
            ).fetchall()
        batches = [Batch(np.sort(order[n : n + size]), {}) for n in range(0, len(order), size)]
        for run, recipe, *span in rows:
            batches[run].spans[recipe] = Span(*span)
        return batches

    def vectors(
        self, recipe: str, pictures: Sequence[int] | Keys, span: Span | None = None
    ) -> tuple[Keys, Codes]:
        """Those of the pictures that have this recipe's vector, and the vectors, in any order.

        A `span` saves looking for them, unless a purge has moved them since.
        """
        if span and len((result := self._read(recipe, pictures, span))[0]) == span.rows:
            return result
        # Otherwise a stretch at a time, since DuckDB keeps all that it has read until it detaches.
        with self._transaction() as connection:
            want(connection, pictures)
            spans = connection.execute(
                f"""
                SELECT min(rowid), max(rowid), count(*)
                FROM vectors SEMI JOIN wanted USING (picture)
                WHERE recipe = ? GROUP BY rowid // {STRETCH}
                """,
                [recipe],
            ).fetchall()
            if len(spans) <= 1:
                return _vectors(connection, recipe, Span(*spans[0]) if spans else Span(0, -1, 0))
        found, codes = zip(
            *(self.vectors(recipe, pictures, Span(*one)) for one in spans), strict=True
        )
        keys, firsts = np.unique(np.concatenate(found), return_index=True)
        return keys, np.vstack(codes)[firsts]

    def _read(self, recipe: str, pictures: Sequence[int] | Keys, span: Span) -> tuple[Keys, Codes]:
        with self._transaction() as connection:
            want(connection, pictures)
            return _vectors(connection, recipe, span)


def _vectors(connection: Connection, recipe: str, span: Span) -> tuple[Keys, Codes]:
    within = f"rowid BETWEEN {span.first} AND {span.last}"
    columns = connection.execute(
        f"""
        SELECT picture, codes FROM vectors WHERE {within} AND rowid IN (
            SELECT rowid FROM vectors SEMI JOIN wanted USING (picture) WHERE recipe = ? AND {within}
        )
        """,
        [recipe],
    ).fetchnumpy()
    found = np.asarray(columns["picture"])
    codes = np.frombuffer(b"".join(columns["codes"]), np.int8)
    return found, codes.reshape(len(found), len(codes) // max(len(found), 1))
