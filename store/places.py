"""Finding the files of a few pictures without scanning all. DuckDB keeps no index for it."""

from collections.abc import Sequence

import numpy as np

from picsift.store.database import Connection, want
from picsift.store.records import Keys

FEW = 200
PATIENCE = 2  # look-ups by a scan, so that a single search does not pay for the index
COLUMNS = "picture, path, present AND problem IS NULL"


class Places:
    """The row numbers of each picture's files, for as long as the catalogue stays the same."""

    def __init__(self) -> None:
        self._revision = ""
        self._scans = 0
        self._index: tuple[Keys, Keys] | None = None

    def files(
        self, connection: Connection, revision: str, pictures: Sequence[int] | Keys
    ) -> list[tuple[int, bytes, bool]]:
        """Each one's picture and path, and whether it is there and readable."""
        keys = np.unique(np.asarray(pictures, np.int64))
        if len(keys) <= FEW and (index := self._index_if_it_pays(connection, revision)):
            starts, ends = (np.searchsorted(index[0], keys, side) for side in ("left", "right"))
            numbers = [n for a, b in zip(starts, ends, strict=True) for n in index[1][a:b].tolist()]
            listed = ", ".join(map(str, [-1, *numbers]))
            rows = connection.execute(
                f"SELECT {COLUMNS} FROM files WHERE rowid IN ({listed})"
            ).fetchall()
            if sorted(row[0] for row in rows) == keys.repeat(ends - starts).tolist():
                return rows
            self._index = None  # a checkpoint has moved the rows
        want(connection, keys)
        query = f"SELECT {COLUMNS} FROM files SEMI JOIN wanted USING (picture)"
        return connection.execute(query).fetchall()

    def _index_if_it_pays(self, connection: Connection, revision: str) -> tuple[Keys, Keys] | None:
        if revision != self._revision:
            self._revision, self._scans, self._index = revision, 0, None
        self._scans += 1
        if not self._index and self._scans > PATIENCE:
            query = "SELECT picture, rowid FROM files WHERE picture IS NOT NULL ORDER BY picture"
            columns = connection.execute(query).fetchnumpy()
            self._index = np.asarray(columns["picture"]), np.asarray(columns["rowid"])
        return self._index
