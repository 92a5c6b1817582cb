"""Choosing a few vectors that stand for many."""

import numpy as np

from picsift.engine.arrays import Floats, Integers


def representatives(candidates: Floats, crowd: Floats, taken: Floats, count: int) -> Integers:
    """Greedy facility location: each pick is the candidate that most helps the crowd to have
    something like it among the picks and those already `taken`.

    Unlike farthest-point sampling, this favours typical members of each group over oddities.
    """
    likeness = candidates @ crowd.T
    served = (taken @ crowd.T).max(axis=0, initial=0)
    picks: list[int] = []
    for _ in range(min(count, len(candidates))):
        gains = np.maximum(likeness - served, 0).sum(axis=1)
        gains[picks] = -1
        picks.append(int(gains.argmax()))
        served = np.maximum(served, likeness[picks[-1]])
    return np.array(picks, np.int64)
