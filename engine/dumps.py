"""Sessions as plain JSON, for backups and for moving to another library."""

import json
import math
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
from msgspec import Meta, Struct

from picsift.engine.query import parse
from picsift.engine.strategies import strategy_named
from picsift.errors import InputError
from picsift.store.library import Library
from picsift.store.sessions import Event, EventKind, SessionInfo, WholeSession

FORMAT = 1
LARGEST_BYTES = 500_000_000


class DumpedEvent(Struct, forbid_unknown_fields=True, omit_defaults=True):
    kind: EventKind
    picture: Annotated[str, Meta(pattern="^[0-9a-fA-F]{16}$")]
    path: str
    rating: Annotated[int, Meta(ge=0, le=5)]
    value: str = ""


class DumpedSession(Struct, forbid_unknown_fields=True):
    name: str
    folder: str
    strategy: str
    seed: Annotated[int, Meta(ge=0, le=2**63 - 1)]
    updated: datetime
    steps: list[Annotated[list[DumpedEvent], Meta(min_length=1)]]
    weights: str = ""
    remembered: bool = True


class Dump(Struct, forbid_unknown_fields=True):
    picsift_sessions: int
    """The version of this format."""
    sessions: list[DumpedSession]


def dump(library: Library, names: Sequence[str] = ()) -> str:
    chosen = [library.sessions.named(name) for name in names] or library.sessions.all()
    whole = Dump(FORMAT, [_dumped(library, info) for info in chosen])
    return json.dumps(msgspec.to_builtins(whole), indent=1)


def load(library: Library, file: BinaryIO) -> list[tuple[str, str | None]]:
    """Add all the sessions or none. Returns each one's name, and the name that it is stored under:
    another if that was taken, and None if the same session was there already.
    """
    try:
        content = file.read(LARGEST_BYTES + 1)
        if len(content) > LARGEST_BYTES:
            raise ValueError(f"it is over {LARGEST_BYTES // 10**6} MB")
        plain = json.loads(content)
        version = plain.get("picsift_sessions") if isinstance(plain, dict) else None
        if isinstance(version, int) and version != FORMAT:
            raise InputError(
                "This dump is in another version's format. Upgrade picsift to load it."
            )
        sessions = [_whole(session) for session in msgspec.convert(plain, Dump).sessions]
    except InputError:
        raise
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(
            f"Nothing was loaded: {error}. Give a file that `picsift sessions dump` wrote."
        ) from error
    stored_as = library.sessions.add(sessions)
    return [(session.name, name) for session, name in zip(sessions, stored_as, strict=True)]


def _dumped(library: Library, info: SessionInfo) -> DumpedSession:
    steps = library.sessions.steps(info.id).values()
    # Another library will see only the files as they are now, so name the present versions.
    now = library.lineage.kin([event.picture for step in steps for event in step], present=True)
    dumped = [
        [
            DumpedEvent(kind, version.to_bytes(8, signed=True).hex(), _text(path), rating, value)
            for kind, picture, rating, path, value in step
            for version in now.get(picture, [picture])
        ]
        for step in steps
    ]
    folder = _text(os.fsencode(info.folder))
    return DumpedSession(
        info.name,
        folder,
        info.strategy,
        info.seed,
        info.updated,
        dumped,
        info.weights,
        info.remembered,
    )


def _whole(session: DumpedSession) -> WholeSession:
    strategy_named(session.strategy)
    steps = [
        [
            Event(
                e.kind,
                int.from_bytes(bytes.fromhex(e.picture), signed=True),
                e.rating,
                _raw(e.path),
                _checked_value(e),
            )
            for e in step
        ]
        for step in session.steps
    ]
    folder = Path(os.fsdecode(_raw(session.folder)))
    settings = session.strategy, session.weights, session.seed, session.updated.timestamp()
    return WholeSession(session.name, folder, *settings, session.remembered, steps)


def _checked_value(event: DumpedEvent) -> str:
    if event.kind == "words" and event.value:
        parse(event.value)
    elif event.kind == "cut" and event.value and not math.isfinite(float(event.value)):
        raise ValueError(f"a cut-off is at {event.value}")
    return event.value


def _text(path: bytes) -> str:
    """The same under every locale, and for any bytes."""
    return path.decode(errors="surrogateescape")


def _raw(path: str) -> bytes:
    return path.encode(errors="surrogateescape")
