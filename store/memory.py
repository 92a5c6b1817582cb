"""What a user's sessions teach later ones: their ratings, and the values learned from them."""

import uuid
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.store.database import Database, table

TEACHING = "SELECT * FROM sessions WHERE remembered AND session IS DISTINCT FROM ?"
MOST_MARKS = 200_000


class Ratings(NamedTuple):
    """Session by session, the latest first, and in the order in which they were given."""

    sessions: NDArray[Any]
    pictures: NDArray[Any]
    ratings: NDArray[Any]


class QValue(NamedTuple):
    state: int
    motive: str
    value: float


class MemoryStore:
    def __init__(self, database: Database) -> None:
        self._transaction, self._ask = database.transaction, database.ask

    def fingerprint(self, but: uuid.UUID | None) -> int | None:
        """Changes whenever `ratings` may have. None if there is no such session."""
        query = f"SELECT bit_xor(hash(session, updated)) FROM ({TEACHING})"
        fingerprint: int | None = self._ask(query, [but])[0][0]
        return fingerprint

    def ratings(self, but: uuid.UUID | None) -> Ratings:
        """Each yes and no that was given, in all remembered sessions but one."""
        with self._transaction() as connection:
            columns = connection.execute(
                f"""
                SELECT dense_rank() OVER (ORDER BY updated DESC, session), picture, rating
                FROM ratings JOIN ({TEACHING}) USING (session) WHERE rating IN (1, 2, 4, 5)
                ORDER BY 1, moment LIMIT {MOST_MARKS}
                """,
                [but],
            ).fetchnumpy()
        return Ratings(*(np.asarray(column, np.int64) for column in columns.values()))

    def values(self, lesson: str) -> list[QValue]:
        with self._transaction() as connection:
            query = "SELECT state, motive, value FROM q_values WHERE lesson = ? ORDER BY rowid"
            return [QValue(*row) for row in connection.execute(query, [lesson]).fetchall()]

    def keep(self, lesson: str, values: Sequence[QValue]) -> None:
        """In place of the last lesson's, which the present sessions would no longer give."""
        with self._transaction(write=True) as connection:
            connection.register("new_values", table(values, *QValue._fields))
            connection.execute("DELETE FROM q_values")
            connection.execute("INSERT INTO q_values SELECT ?, * FROM new_values", [lesson])
