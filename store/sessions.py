"""One user's sessions. A session is a log of what was shown and what was said about it."""

import itertools
import os
import time
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from picsift.errors import InputError
from picsift.store.database import Connection, Database, scalar, table
from picsift.store.names import numbered, valid_name
from picsift.store.sorters import WholeSorter
from picsift.store.sorters import carry_in as carry_in_sorter
from picsift.store.weightings import WholeWeighting, carry_in

EventKind = Literal["example", "shown", "rated", "passed", "returned", "words", "cut"]
PICTURELESS = ("words", "cut")
Setting = Literal["strategy", "weights"]


class Event(NamedTuple):
    kind: EventKind
    picture: int = 0
    rating: int = 0
    path: bytes = b""
    value: str = ""
    """For the kinds that are about no picture; for a shown one, why; for a yes, its region."""


class WholeSession(NamedTuple):
    name: str
    folder: Path
    strategy: str
    weights: str
    seed: int
    updated: float
    remembered: bool
    steps: list[list[Event]]


@dataclass(frozen=True)
class SessionInfo:
    id: uuid.UUID
    name: str
    folder: Path
    strategy: str
    weights: str
    seed: int
    updated: datetime
    remembered: bool
    pages: int
    yes: int
    no: int
    words: str


class SessionStore:
    def __init__(self, database: Database) -> None:
        self._transaction = database.transaction

    def all(self) -> list[SessionInfo]:
        """Every session, the most recently used first."""
        with self._transaction() as connection:
            return _select(connection, "true")

    def named(self, name: str) -> SessionInfo:
        with self._transaction() as connection:
            return _named(connection, name)

    def open(self, name: str | None, folder: Path, strategy: str, seed: int) -> SessionInfo:
        """The session of this name, made if there is none. Without a name, a new one."""
        with self._transaction(write=True) as connection:
            taken = _names(connection)
            if name is None:
                usual = (f"search-{number}" for number in itertools.count(1))
                name = next(free for free in usual if free not in taken)
            if name not in taken:
                new = WholeSession(name, folder, strategy, "", seed, time.time(), True, [])
                _insert(connection, new)
            elif not _named(connection, name).folder.exists():  # it follows a folder that moved
                move = "UPDATE sessions SET folder = ? WHERE name = ?"
                connection.execute(move, [os.fsencode(folder), name])
            return _named(connection, name)

    def add(
        self,
        sessions: Sequence[WholeSession],
        weightings: Sequence[WholeWeighting],
        sorters: Sequence[WholeSorter],
    ) -> list[str | None]:
        """Store all or none. Returns the name that each got, or None for one already here:
        the weightings, the sorters, then the sessions.
        """
        with self._transaction(write=True) as connection:
            carried = [carry_in(connection, one) for one in weightings]
            renamed = {one.name: to for one, (to, _) in zip(weightings, carried, strict=True)}
            names = [name if is_new else None for name, is_new in carried]
            names += [carry_in_sorter(connection, one) for one in sorters]
            for whole in (s._replace(weights=renamed.get(s.weights, s.weights)) for s in sessions):
                name, steps, taken = whole.name, whole.steps, _names(connection)
                for free in numbered(name):
                    if free not in taken:
                        _insert(connection, whole._replace(name=free))
                        names.append(free)
                        break
                    if list(_steps(connection, _named(connection, free).id).values()) == steps:
                        names.append(None)
                        break
        return names

    def rated(self) -> dict[int, list[str]]:
        """Every picture that has a rating, and the sessions that gave one."""
        with self._transaction() as connection:
            query = """
                SELECT picture, list(name ORDER BY name) FROM ratings JOIN sessions USING (session)
                WHERE rating > 0 GROUP BY picture
            """
            return dict(connection.execute(query).fetchall())

    def rename(self, name: str, new_name: str) -> None:
        with self._transaction(write=True) as connection:
            session = _named(connection, name).id
            if new_name != name and new_name in _names(connection):
                raise InputError(f"There is already a session named '{new_name}'. Pick another.")
            query = "UPDATE sessions SET name = ? WHERE session = ?"
            connection.execute(query, [valid_name(new_name), session])

    def delete(self, name: str) -> None:
        with self._transaction(write=True) as connection:
            _delete(connection, _named(connection, name).id)
            connection.execute("DELETE FROM q_values")

    def forget(self, names: Sequence[str] = (), *, undo: bool = False) -> int:
        """Stop these sessions, or all, from teaching others. Returns how many that changed."""
        with self._transaction(write=True) as connection:
            chosen = [_named(connection, name).name for name in names] or list(_names(connection))
            query = "UPDATE sessions SET remembered = ? WHERE remembered != ? AND name IN ?"
            connection.execute("DELETE FROM q_values")
            return int(scalar(connection, query, undo, undo, chosen))

    def delete_if_unrated(self, session: uuid.UUID) -> bool:
        with self._transaction(write=True) as connection:
            said = "session = ? AND kind IN ('example', 'rated', 'words')"
            if scalar(connection, f"SELECT count(*) FROM events WHERE {said}", session):
                return False
            _delete(connection, session)
        return True

    def configure(self, session: uuid.UUID, setting: Setting, to: str) -> None:
        with self._transaction(write=True) as connection:
            query = f"UPDATE sessions SET {setting} = ? WHERE session = ?"
            connection.execute(query, [to, session])

    def steps(self, session: uuid.UUID) -> dict[int, list[Event]]:
        with self._transaction() as connection:
            return _steps(connection, session)

    def append(self, session: uuid.UUID, events: Sequence[Event]) -> int:
        """Store one step and return its number. It is on disk when this returns."""
        with self._transaction(write=True) as connection:
            touch = "UPDATE sessions SET updated = ?, last_step = last_step + 1 WHERE session = ?"
            if not scalar(connection, touch, time.time(), session):
                raise InputError("This session was deleted by another picsift. Start a new one.")
            step: int = scalar(
                connection, "SELECT last_step FROM sessions WHERE session = ?", session
            )
            _insert_steps(connection, session, {step: events})
        return step

    def retract(self, session: uuid.UUID, step: int) -> None:
        with self._transaction(write=True) as connection:
            connection.execute("DELETE FROM events WHERE session = ? AND step = ?", [session, step])
            touch = "UPDATE sessions SET updated = ? WHERE session = ?"
            connection.execute(touch, [time.time(), session])


def _insert(connection: Connection, whole: WholeSession) -> None:
    session, (name, folder, *settings, steps) = uuid.uuid4(), whole
    row = [session, valid_name(name), os.fsencode(folder), *settings, len(steps)]
    connection.execute("INSERT INTO sessions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    _insert_steps(connection, session, dict(enumerate(steps, 1)))


def _insert_steps(
    connection: Connection, session: uuid.UUID, steps: Mapping[int, Sequence[Event]]
) -> None:
    rows = [(*event, step, n) for step, events in steps.items() for n, event in enumerate(events)]
    if rows:
        connection.register("new_events", table(rows, *Event._fields, "step", "position"))
        query = "INSERT INTO events BY NAME SELECT *, ? AS session FROM new_events"
        connection.execute(query, [session])


def _steps(connection: Connection, session: uuid.UUID) -> dict[int, list[Event]]:
    query = "SELECT step, kind, picture, rating, path, value FROM events WHERE session = ?"
    steps: dict[int, list[Event]] = {}
    for step, *event in connection.execute(
        f"{query} ORDER BY step, position", [session]
    ).fetchall():
        steps.setdefault(step, []).append(Event(*event))
    return steps


def _delete(connection: Connection, session: uuid.UUID) -> None:
    connection.execute("DELETE FROM events WHERE session = ?", [session])
    connection.execute("DELETE FROM sessions WHERE session = ?", [session])


def _names(connection: Connection) -> set[str]:
    return {name for (name,) in connection.execute("SELECT name FROM sessions").fetchall()}


def _named(connection: Connection, name: str) -> SessionInfo:
    for info in _select(connection, "name = ?", valid_name(name)):
        return info
    raise InputError(f"There is no session named '{name}'. `picsift sessions` lists them.")


def _select(connection: Connection, condition: str, *parameters: object) -> list[SessionInfo]:
    rows = connection.execute(
        f"""
        SELECT session, name, folder, strategy, weights, seed, updated, remembered,
            (SELECT count(DISTINCT step) FROM events WHERE session = s.session AND kind = 'shown'),
            (SELECT count(*) FROM ratings WHERE session = s.session AND rating > 3),
            (SELECT count(*) FROM ratings WHERE session = s.session AND rating IN (1, 2)),
            (SELECT coalesce(arg_max(value, step), '') FROM events
             WHERE session = s.session AND kind = 'words')
        FROM sessions AS s WHERE {condition} ORDER BY updated DESC
        """,
        parameters,
    ).fetchall()
    return [
        SessionInfo(
            session,
            name,
            Path(os.fsdecode(folder)),
            strategy,
            weights,
            seed,
            datetime.fromtimestamp(updated).astimezone(),
            *totals,
        )
        for session, name, folder, strategy, weights, seed, updated, *totals in rows
    ]
