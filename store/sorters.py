"""One user's sorters. A sorter is its classes and a log of labels."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from picsift.errors import InputError
from picsift.store.database import Connection, Database, scalar, table
from picsift.store.names import numbered

LabelKind = Literal["given", "imported", "audited"]


class Label(NamedTuple):
    step: int
    kind: LabelKind
    picture: int
    label: str


class SorterInfo(NamedTuple):
    name: str
    folder: Path
    classes: list[str]


class WholeSorter(NamedTuple):
    info: SorterInfo
    labels: list[Label]


class SorterStore:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def all(self) -> list[SorterInfo]:
        """The most recently changed first."""
        with self._transaction() as connection:
            query = "SELECT name, folder, classes FROM sorters ORDER BY updated DESC"
            rows = connection.execute(query).fetchall()
        return [SorterInfo(name, Path(os.fsdecode(raw)), classes) for name, raw, classes in rows]

    def labels(self, name: str) -> list[Label]:
        with self._transaction() as connection:
            return _labels(connection, name)

    def labelled(self) -> dict[int, list[str]]:
        """Every picture that has had a label, and the sorters that gave one."""
        with self._transaction() as connection:
            query = "SELECT picture, list(DISTINCT name) FROM labels GROUP BY picture"
            return dict(connection.execute(query).fetchall())

    def append(self, info: SorterInfo, labels: Sequence[Label]) -> list[Label]:
        """As one new step. Imported ones replace the last import. Returns the whole log."""
        with self._transaction(write=True) as connection:
            step = scalar(connection, "SELECT coalesce(max(step), 0) + 1 FROM labels")
            if any(label.kind == "imported" for label in labels):
                connection.execute(
                    "DELETE FROM labels WHERE name = ? AND kind = 'imported'", [info.name]
                )
            _insert(connection, info, [label._replace(step=step) for label in labels])
            return _labels(connection, info.name)

    def retract(self, name: str, step: int) -> list[Label]:
        with self._transaction(write=True) as connection:
            connection.execute("DELETE FROM labels WHERE name = ? AND step = ?", [name, step])
            return _labels(connection, name)

    def relabel(self, info: SorterInfo, old: str, new: str) -> list[Label]:
        with self._transaction(write=True) as connection:
            query = "UPDATE labels SET label = ? WHERE name = ? AND label = ?"
            connection.execute(query, [new, info.name, old])
            _insert(connection, info, [])
            return _labels(connection, info.name)

    def delete(self, name: str) -> None:
        with self._transaction(write=True) as connection:
            connection.execute("DELETE FROM labels WHERE name = ?", [name])
            if not scalar(connection, "DELETE FROM sorters WHERE name = ?", name):
                raise InputError(f"There is no sorter named '{name}'. `picsift sort` lists them.")


def carry_in(connection: Connection, whole: WholeSorter) -> str | None:
    """Under its own name or the next free one, which is returned; None if it was here."""
    for name in numbered(whole.info.name):
        if not scalar(connection, "SELECT count(*) FROM sorters WHERE name = ?", name):
            _insert(connection, whole.info._replace(name=name), whole.labels)
            return name
        if _labels(connection, name) == whole.labels:
            break
    return None


def _labels(connection: Connection, name: str) -> list[Label]:
    query = "SELECT step, kind, picture, label FROM labels WHERE name = ? ORDER BY step, picture"
    return [Label(*row) for row in connection.execute(query, [name]).fetchall()]


def _insert(connection: Connection, info: SorterInfo, labels: Sequence[Label]) -> None:
    connection.execute("DELETE FROM sorters WHERE name = ?", [info.name])
    row = [info.name, os.fsencode(info.folder), info.classes, time.time()]
    connection.execute("INSERT INTO sorters VALUES (?, ?, ?, ?)", row)
    if labels:
        connection.register("new_labels", table(labels, *Label._fields))
        connection.execute("INSERT INTO labels SELECT ?, * FROM new_labels", [info.name])
