"""Choosing a few vectors that stand for many."""

import numpy as np

from picsift.engine.arrays import Chance, Floats, Integers, Rows, unit

CROWD = 1000
MOST_PICKS = 100  # the rest of a longer tour is random, which by then is spread enough


def tour(pool: Rows, known: Floats, unseen: Integers, count: int, rng: Chance) -> Integers:
    """Unseen rows that are typical of the kinds which neither the seen nor the `known` show."""
    drawn = rng.choice(unseen, min(len(unseen), CROWD + count), replace=False)
    crowd, chosen = drawn[:CROWD], min(count, MOST_PICKS)
    candidates = crowd[: max(len(crowd) // 2, chosen)]  # half, so seeds differ in small folders
    seen = np.delete(np.arange(len(pool)), unseen)[:CROWD]
    taken = np.vstack([unit(pool[seen]), known])
    picks = representatives(unit(pool[candidates]), unit(pool[crowd]), taken, chosen)
    return np.concatenate([drawn[picks], np.delete(drawn, picks)])[:count]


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
