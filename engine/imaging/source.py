"""A picture file with its header read: what every reader makes."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from PIL import Image


class Pixels(NamedTuple):
    image: Image.Image
    """In mode L, RGB, CMYK or RGBA, and as stored: not yet upright."""
    profile: bytes | None = None
    tags: Mapping[str, Any] = {}
    """EXIF tags, by name."""


@dataclass(frozen=True)
class Source:
    format: str
    size: tuple[int, int]
    memory: int
    """About how many bytes loading will take."""
    load: Callable[[], Pixels]
    part: Callable[[], str] = str
    """Which part stands for a file that holds several pictures."""


def fitted(size: tuple[int, int], side: int) -> tuple[int, int]:
    """Scaled down so that neither edge is longer than `side`."""
    scale = min(side / max(size), 1)
    return max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)


def first_of(count: int, noun: str) -> str:
    return f"{noun} 1 of {count:,}" if count > 1 else ""


def taken(tags: Mapping[str, Any]) -> datetime | None:
    with suppress(ValueError):  # absent, or all zeros
        return datetime.strptime(str(tags.get("DateTimeOriginal"))[:19], "%Y:%m:%d %H:%M:%S")
    return None


def camera(tags: Mapping[str, Any]) -> str:
    make, model = (str(tags.get(name, "")).strip("\0 ") for name in ("Make", "Model"))
    repeats_make = model.lower().startswith(make.lower().partition(" ")[0])
    return model if repeats_make else f"{make} {model}".strip()
