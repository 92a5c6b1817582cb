"""A region of a picture, as fractions: left, top, right, bottom."""

from collections.abc import Iterable

from picsift.engine.learning.mil.cells import Box
from picsift.errors import InputError


def checked_box(given: str | Iterable[float]) -> Box:
    try:
        left, top, right, bottom = map(float, given.split(",") if isinstance(given, str) else given)
    except (TypeError, ValueError):
        left = top = right = bottom = 0
    if not (0 <= left < right - 1e-3 and right <= 1 and 0 <= top < bottom - 1e-3 and bottom <= 1):
        raise InputError(
            f"{given} is no region. Give left, top, right and bottom as fractions of the picture, "
            "such as 0.5,0,1,0.5 for its upper right quarter."
        )
    return left, top, right, bottom
