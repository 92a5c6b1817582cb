"""Reading stored vectors, a stretch of their table at a time."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from picsift.store.database import Connection, Database, want
from picsift.store.records import Codes, Keys

STRETCH = 200_000  # rows. DuckDB keeps all that it has read until it detaches.
WANTED = "vectors SEMI JOIN wanted USING (picture) WHERE recipe IN $recipes"


class Span(NamedTuple):
    first: int
    last: int
    rows: int


class Batch(NamedTuple):
    pictures: Keys
    spans: list[Span] | None = None
    """Where their vectors lie, if that is known."""


class Found(NamedTuple):
    """Those of some pictures that have a recipe's vector, sorted, and the vectors."""

    pictures: Keys
    codes: Codes


class Vectors:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def batches(self, recipes: Iterable[str], pictures: Keys, size: int) -> list[Batch]:
        """Sorted pictures in the runs that are read fastest."""
        if len(pictures) <= size:
            return [Batch(pictures)] if len(pictures) else []
        with self._transaction() as connection:
            want(connection, pictures)
            query = "SELECT picture FROM pictures SEMI JOIN wanted USING (picture) ORDER BY rowid"
            order = np.asarray(connection.execute(query).fetchnumpy()["picture"])
            connection.register("runs", {"picture": order, "run": np.arange(len(order)) // size})
            rows = connection.execute(
                f"""
                SELECT run, min(vectors.rowid), max(vectors.rowid), count(*)
                FROM vectors JOIN runs USING (picture) WHERE recipe IN $recipes
                GROUP BY run, vectors.rowid // {STRETCH}
                """,
                {"recipes": list(recipes)},
            ).fetchall()
        spans: list[list[Span]] = [[] for _ in range(0, len(order), size)]
        for run, *span in rows:
            spans[run].append(Span(*span))
        return [Batch(np.sort(order[n * size :][:size]), some) for n, some in enumerate(spans)]

    def vectors(self, recipe: str, pictures: Sequence[int] | Keys | Batch) -> Found:
        batch = pictures if isinstance(pictures, Batch) else Batch(np.asarray(pictures, np.int64))
        return self.several([recipe], batch)[recipe]

    def several(self, recipes: Sequence[str], batch: Batch) -> dict[str, Found]:
        """In one pass, since a picture's vectors lie side by side."""
        spans, parts = batch.spans, []
        if spans is None:
            with self._transaction() as connection:
                want(connection, batch.pictures)
                spans = _spans(connection, recipes)
                parts = [_read(connection, recipes, spans.pop())] if spans else []
        for span in spans:
            with self._transaction() as connection:
                want(connection, batch.pictures)
                parts.append(_read(connection, recipes, span))
            if len(parts[-1]["picture"]) != span.rows:  # a purge has moved them
                return self.several(recipes, Batch(batch.pictures))
        return {recipe: _gathered(parts, recipes.index(recipe)) for recipe in recipes}

    def gaps(self, recipes: Iterable[str], pictures: Keys) -> Keys:
        """A row for each of these pictures that lacks some recipe: it, and how many it has."""
        with self._transaction() as connection:
            want(connection, pictures)
            columns = connection.execute(
                f"""
                SELECT picture, count(recipe) AS has
                FROM wanted LEFT JOIN (SELECT picture, recipe FROM {WANTED}) USING (picture)
                GROUP BY picture HAVING has < len($recipes) ORDER BY picture
                """,
                {"recipes": list(recipes)},
            ).fetchnumpy()
        return np.column_stack([columns["picture"], columns["has"]])


def _spans(connection: Connection, recipes: Sequence[str]) -> list[Span]:
    query = f"SELECT min(rowid), max(rowid), count(*) FROM {WANTED} GROUP BY rowid // {STRETCH}"
    return [Span(*row) for row in connection.execute(query, {"recipes": recipes}).fetchall()]


def _read(connection: Connection, recipes: Sequence[str], span: Span) -> dict[str, Any]:
    within = f"rowid BETWEEN {span.first} AND {span.last}"
    return connection.execute(
        f"""
        SELECT list_position($recipes, recipe) - 1 AS number, picture, codes FROM vectors
        WHERE {within} AND rowid IN (SELECT rowid FROM {WANTED} AND {within})
        """,
        {"recipes": recipes},
    ).fetchnumpy()


def _gathered(parts: list[dict[str, Any]], number: int) -> Found:
    own = [(part, part["number"] == number) for part in parts]
    if not any(is_own.any() for _, is_own in own):
        return Found(np.empty(0, np.int64), np.empty((0, 0), np.int8))
    pictures, blobs = (
        np.concatenate([part[column][is_own] for part, is_own in own])
        for column in ("picture", "codes")
    )
    pictures, firsts = np.unique(pictures, return_index=True)
    return Found(pictures, np.frombuffer(b"".join(blobs[firsts]), np.int8).reshape(len(firsts), -1))
