"""Telling whether an edited file still shows the same picture."""

import numpy as np

SIDE = 16
TOLERANCE = 10  # of 255, in any one cell: saving again stays below it, and a new object does not


def look_the_same(first: bytes, second: bytes) -> bool:
    """For two RGB miniatures. One may be turned or mirrored, which a single tag can do."""
    ours, theirs = (
        np.frombuffer(look, np.uint8).reshape(SIDE, SIDE, 3).astype(int) for look in (first, second)
    )
    turns = (np.rot90(side, turn) for side in (theirs, theirs[::-1]) for turn in range(4))
    return any(np.abs(ours - turned).max() <= TOLERANCE for turned in turns)
