"""Sessions, named weights and sorters as plain JSON, for backups and other libraries."""

import json
import math
import os
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec
from msgspec import Meta, Struct

from picsift.engine.boxes import checked_box
from picsift.engine.query import parse
from picsift.engine.strategies import strategy_named
from picsift.errors import InputError
from picsift.store.library import Library
from picsift.store.names import valid_name
from picsift.store.sessions import Event, EventKind, SessionInfo, WholeSession
from picsift.store.sorters import Label, LabelKind, SorterInfo, WholeSorter
from picsift.store.weightings import Judgements, Weighting, WholeWeighting

FORMAT = 1
LARGEST_BYTES = 500_000_000

Hash = Annotated[str, Meta(pattern="^[0-9a-fA-F]{16}$")]


class DumpedEvent(Struct, forbid_unknown_fields=True, omit_defaults=True):
    kind: EventKind
    picture: Hash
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


class DumpedWeights(Struct, forbid_unknown_fields=True):
    name: str
    weights: Annotated[dict[str, Annotated[float, Meta(gt=0, le=1)]], Meta(min_length=1)]
    pairs: Annotated[
        list[tuple[Hash, Hash, Annotated[float, Meta(ge=-1e300, le=1e300)], bool]],
        Meta(min_length=1),
    ]


class DumpedSorter(Struct, forbid_unknown_fields=True):
    name: str
    folder: str
    classes: list[str]
    labels: list[tuple[Annotated[int, Meta(ge=0, le=2**53)], LabelKind, Hash, str]]


class Dump(Struct, forbid_unknown_fields=True):
    picsift_sessions: int
    """The version of this format."""
    sessions: list[DumpedSession]
    weights: list[DumpedWeights] = []
    sorters: list[DumpedSorter] = []


def dump(library: Library, names: Sequence[str] = ()) -> str:
    chosen = [library.sessions.named(name) for name in names] or library.sessions.all()
    used = {info.weights for info in chosen}
    weights = [one for one in library.weightings.all() if not names or one.name in used]
    whole = Dump(
        FORMAT,
        [_dumped(library, info) for info in chosen],
        [_dumped_weights(library, one) for one in weights],
        [] if names else [_dumped_sorter(library, one) for one in library.sorters.all()],
    )
    return json.dumps(msgspec.to_builtins(whole), indent=1)


def load(library: Library, file: BinaryIO) -> list[tuple[str, str | None]]:
    """Add all of it or nothing. Returns each one's name, and the name that it is stored under:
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
        dumped = msgspec.convert(plain, Dump)
        sessions = [_whole(session) for session in dumped.sessions]
        weights = [_whole_weights(one) for one in dumped.weights]
        sorters = [_whole_sorter(one) for one in dumped.sorters]
    except InputError:
        raise
    except (ValueError, RecursionError, OverflowError) as error:
        raise InputError(
            f"Nothing was loaded: {error}. Give a file that `picsift sessions dump` wrote."
        ) from error
    names = [one.name for some in (dumped.weights, dumped.sorters, dumped.sessions) for one in some]
    return list(zip(names, library.sessions.add(sessions, weights, sorters), strict=True))


def _dumped_sorter(library: Library, info: SorterInfo) -> DumpedSorter:
    log = library.sorters.labels(info.name)
    now = library.lineage.current([label.picture for label in log])
    labels = [(step, kind, _hex(now[key]), label) for step, kind, key, label in log]
    return DumpedSorter(info.name, _text(os.fsencode(info.folder)), info.classes, labels)


def _whole_sorter(dumped: DumpedSorter) -> WholeSorter:
    folder, classes = Path(os.fsdecode(_raw(dumped.folder))), list(map(valid_name, dumped.classes))
    labels = [
        Label(n, kind, _key(key), text and valid_name(text)) for n, kind, key, text in dumped.labels
    ]
    return WholeSorter(SorterInfo(valid_name(dumped.name), folder, classes), labels)


def _dumped_weights(library: Library, weighting: Weighting) -> DumpedWeights:
    keys, levels, flags = (some.tolist() for some in library.weightings.judgements(weighting.name))
    now = library.lineage.current([key for pair in keys for key in pair])
    rows = zip(keys, levels, flags, strict=True)
    pairs = [(_hex(now[one]), _hex(now[other]), level, flag) for (one, other), level, flag in rows]
    return DumpedWeights(weighting.name, weighting.weights, pairs)


def _whole_weights(dumped: DumpedWeights) -> WholeWeighting:
    rows = [(_key(one), _key(other), level, flag) for one, other, level, flag in dumped.pairs]
    return WholeWeighting(valid_name(dumped.name), Judgements.of(rows), dumped.weights)


def _dumped(library: Library, info: SessionInfo) -> DumpedSession:
    steps = library.sessions.steps(info.id).values()
    # Another library will see only the files as they are now, so name the present versions.
    now = library.lineage.kin([event.picture for step in steps for event in step], present=True)
    dumped = [
        [
            DumpedEvent(kind, _hex(version), _text(path), rating, value)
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
        [Event(e.kind, _key(e.picture), e.rating, _raw(e.path), _checked_value(e)) for e in step]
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
    elif event.kind == "rated" and event.value:
        checked_box(event.value)
    return event.value


def _hex(picture: int) -> str:
    return picture.to_bytes(8, signed=True).hex()


def _key(text: str) -> int:
    return int.from_bytes(bytes.fromhex(text), signed=True)


def _text(path: bytes) -> str:
    """The same under every locale, and for any bytes."""
    return path.decode(errors="surrogateescape")


def _raw(path: str) -> bytes:
    return path.encode(errors="surrogateescape")
