"""Narrowing a search to some of a folder's files: by path, date taken, or size in pixels."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from pathlib import Path

from picsift.errors import InputError

When = str | int | date
Size = str | int | tuple[int, int]


@dataclass(frozen=True)
class Filter:
    """A file passes if it meets every condition that is given."""

    path: str | Iterable[str] = ()
    """Patterns, of which its path within the folder must match one."""
    exclude: str | Iterable[str] = ()
    since: When | None = None
    """A year, month or day. `until` includes the whole of its own."""
    until: When | None = None
    min_size: Size | None = None
    """Pixels, as 800 or "800x600", whichever way up the picture is."""
    max_size: Size | None = None

    def __post_init__(self) -> None:
        for name in ("path", "exclude"):
            given = getattr(self, name) or ()
            patterns = given if isinstance(given, Iterable) and given != str(given) else [given]
            object.__setattr__(self, name, tuple(str(each) for each in patterns if each))
        (start, end), (least, most) = self.period, self.sizes
        if start and end and start >= end:
            raise InputError(f"No date is since {self.since} and until {self.until}. Swap them.")
        if least and most and (least[0] > most[0] or least[1] > most[1]):
            raise InputError(f"No size is from {self.min_size} up to {self.max_size}. Swap them.")

    def __bool__(self) -> bool:
        return bool(str(self))

    def __str__(self) -> str:
        words = "path", "not", "since", "until", "at least", "at most"
        values = (getattr(self, field.name) for field in fields(self))
        return ", ".join(
            f"{word} {' '.join(map(str, value)) if isinstance(value, tuple) else value}"
            for word, value in zip(words, values, strict=True)
            if value
        )

    @property
    def period(self) -> tuple[datetime | None, datetime | None]:
        """The first moment that passes, and the first that no longer does."""
        return (
            _period(self.since)[0] if self.since else None,
            _period(self.until)[1] if self.until else None,
        )

    @property
    def sizes(self) -> tuple[tuple[int, int] | None, tuple[int, int] | None]:
        """The least and the most, each as its shorter and its longer edge."""
        return (
            _edges(self.min_size) if self.min_size else None,
            _edges(self.max_size) if self.max_size else None,
        )

    def globs(self, folder: Path) -> tuple[list[str], list[str]]:
        """`path` and `exclude`, for whole paths within the folder that are set in slashes."""
        wanted, unwanted = (
            [glob for pattern in patterns for glob in _globs(pattern, folder)]
            for patterns in (self.path, self.exclude)
        )
        return wanted, unwanted


def _globs(pattern: str, folder: Path) -> Iterator[str]:
    """Plain text is found anywhere. A pattern with * or ? must match whole names."""
    pattern = pattern.replace("**/", "*")
    if pattern.startswith("./"):
        yield _from_the_top(pattern[2:])
    else:
        yield f"*/{pattern.strip('/')}/*" if {"*", "?"} & set(pattern) else f"*{pattern}*"
    # A full path, or one that leads into the folder from outside, as a shell completes it.
    leads_in = os.path.isabs(pattern) or ("/" in pattern and not Path.cwd().is_relative_to(folder))
    if leads_in and "\0" not in pattern:
        for place in map(Path, {os.path.abspath(pattern), os.path.realpath(pattern)}):
            if place.is_relative_to(folder):
                yield _from_the_top("/".join(place.relative_to(folder).parts))


def _from_the_top(pattern: str) -> str:
    return f"/{pattern.strip('/')}/*" if pattern.strip("/") else "*"


def _period(when: When) -> tuple[datetime, datetime]:
    if isinstance(when, datetime):
        moment = when.replace(tzinfo=None)  # a camera's clock has no zone
        return moment, moment + timedelta(seconds=1)
    text = str(when).strip()
    with suppress(ValueError, OverflowError):
        if match := re.fullmatch(r"(\d{4})(?:[-/.:](\d\d?)(?:[-/.:](\d\d?))?)?", text):
            year, month, day = match.groups()
            start = datetime(int(year), int(month or 1), int(day or 1))
            after = start + timedelta(days=1 if day else 31 if month else 366)
            return start, after if day else after.replace(day=1)
        if ":" in text:
            start, after = _period(datetime.fromisoformat(text))
            has_seconds = re.search(r"[ T]\d\d:\d\d:", text)
            return start, after if has_seconds else start + timedelta(minutes=1)
    raise InputError(f"'{when}' is not a date. Write it as 2024, 2024-05 or 2024-05-17.")


def _edges(size: Size) -> tuple[int, int]:
    text = "x".join(map(str, size)) if isinstance(size, tuple) else str(size)
    match = re.fullmatch(r"(\d{1,9})(?: *[x\u00d7*] *(\d{1,9}))? *(?:px)?", text.strip().lower())
    if not match:
        raise InputError(f"'{size}' is not a size in pixels. Write it as 800 or 800x600.")
    shorter, longer = sorted((int(match[1]), int(match[2] or match[1])))
    return shorter, longer
