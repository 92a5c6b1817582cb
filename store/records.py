"""What goes into the catalogue. Apart from it, so that a worker need not import DuckDB."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Keys = NDArray[np.int64]
Codes = NDArray[np.int8]


class FileRecord(NamedTuple):
    path: bytes
    stamp: int | None
    picture: int | None = None
    problem: str | None = None
    means: str | None = None


class PictureRecord(NamedTuple):
    picture: int
    width: int
    height: int
    taken: datetime | None
    look: bytes
    vectors: Mapping[str, Codes]
    family: int | None = None
    """That of an earlier version which looks the same, if there is one."""
