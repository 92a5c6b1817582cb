"""One user's named weights, and the judgements of pairs that they were learned from."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.errors import InputError
from picsift.store.database import Connection, Database, scalar
from picsift.store.names import numbered
from picsift.store.records import Keys


class Judgements(NamedTuple):
    pairs: Keys
    levels: NDArray[np.float64]
    imported: NDArray[np.bool_]

    @classmethod
    def of(cls, rows: Sequence[tuple[int, int, float, bool]]) -> "Judgements":
        pairs = np.array([row[:2] for row in rows], np.int64).reshape(-1, 2)
        return cls(
            pairs, np.array([r[2] for r in rows], float), np.array([r[3] for r in rows], bool)
        )

    def where(self, is_kept: NDArray[np.bool_]) -> "Judgements":
        return Judgements(self.pairs[is_kept], self.levels[is_kept], self.imported[is_kept])

    def plus(self, others: "Judgements") -> "Judgements":
        return Judgements(*(np.concatenate(both) for both in zip(self, others, strict=True)))


class Weighting(NamedTuple):
    name: str
    weights: dict[str, float]
    pairs: int


class WholeWeighting(NamedTuple):
    name: str
    judgements: Judgements
    weights: Mapping[str, float]


class WeightingStore:
    def __init__(self, database: Database) -> None:
        self._transaction, self._ask = database.transaction, database.ask

    def all(self) -> list[Weighting]:
        """The most recently changed first."""
        rows = self._ask(
            """
            SELECT name, map(features, weights),
                (SELECT count(*) FROM judgements WHERE name = w.name)
            FROM weightings AS w ORDER BY updated DESC
            """
        )
        return [Weighting(name, dict(weights), pairs) for name, weights, pairs in rows]

    def judgements(self, name: str) -> Judgements:
        with self._transaction() as connection:
            return _judgements(connection, name)

    def judged(self) -> list[int]:
        with self._transaction() as connection:
            query = "SELECT one FROM judgements UNION SELECT other FROM judgements"
            return [picture for (picture,) in connection.execute(query).fetchall()]

    def add(
        self, name: str, new: Judgements, weights: Mapping[str, float], *, replace: bool = False
    ) -> None:
        """With `replace`, they take the place of those that were imported before."""
        with self._transaction(write=True) as connection:
            if replace:
                connection.execute("DELETE FROM judgements WHERE name = ? AND imported", [name])
            _insert(connection, name, new, weights)

    def retract(self, name: str, pair: Sequence[int], weights: Mapping[str, float]) -> None:
        """The last judgement of this pair that was not imported."""
        with self._transaction(write=True) as connection:
            connection.execute(
                """
                DELETE FROM judgements WHERE position = (
                    SELECT max(position) FROM judgements
                    WHERE name = ? AND NOT imported AND [one, other] = ?
                )
                """,
                [name, list(pair)],
            )
            _keep(connection, name, weights)

    def delete(self, name: str) -> None:
        with self._transaction(write=True) as connection:
            connection.execute("DELETE FROM judgements WHERE name = ?", [name])
            if not scalar(connection, "DELETE FROM weightings WHERE name = ?", name):
                raise InputError(
                    f"There are no weights named '{name}'. `picsift weights` lists them."
                )


def carry_in(connection: Connection, whole: WholeWeighting) -> tuple[str, bool]:
    """Under its own name or the next free one. Returns that, and whether it was new here."""
    for name in numbered(whole.name):
        known = _judgements(connection, name)
        if is_free := not len(known.levels):
            _insert(connection, name, whole.judgements, whole.weights)
        if is_free or all(map(np.array_equal, known, whole.judgements)):
            break
    return name, is_free


def _judgements(connection: Connection, name: str) -> Judgements:
    query = "SELECT one, other, level, imported FROM judgements WHERE name = ? ORDER BY position"
    columns = connection.execute(query, [name]).fetchnumpy()
    one, other, levels, imported = map(np.asarray, columns.values())
    return Judgements(np.column_stack([one, other]), levels, imported)


def _insert(
    connection: Connection, name: str, new: Judgements, weights: Mapping[str, float]
) -> None:
    first = scalar(connection, "SELECT coalesce(max(position), 0) + 1 FROM judgements")
    columns = first + np.arange(len(new.levels)), *new.pairs.T.copy(), new.levels, new.imported
    connection.register("new_judgements", dict(zip("abcde", columns, strict=True)))
    connection.execute("INSERT INTO judgements SELECT ?, * FROM new_judgements", [name])
    _keep(connection, name, weights)


def _keep(connection: Connection, name: str, weights: Mapping[str, float]) -> None:
    connection.execute("DELETE FROM weightings WHERE name = ?", [name])
    connection.execute(
        "INSERT INTO weightings SELECT $1, $2, $3, $4 WHERE $1 IN (SELECT name FROM judgements)",
        [name, list(weights), list(weights.values()), time.time()],
    )
