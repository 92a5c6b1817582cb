"""Upper bounds on an error rate from a random sample, each holding with 95% confidence."""

import math
from bisect import bisect_left

from scipy.special import betaincinv

RISK = 0.05


def clopper_pearson(errors: int, checked: int, risk: float = RISK) -> float:
    return float(betaincinv(errors + 1, checked - errors, 1 - risk)) if errors < checked else 1.0


def among(errors: int, checked: int, total: int) -> float:
    """For a sample without replacement from so many, which is exact if it is all of them."""

    def is_refuted(wrong: int) -> bool:
        ways = (
            math.comb(wrong, n) * math.comb(total - wrong, checked - n) for n in range(errors + 1)
        )
        return sum(ways) / math.comb(total, checked) <= RISK

    return (bisect_left(range(total + 1), True, key=is_refuted) - 1) / total


def sample_size(max_error: float, errors: int = 0) -> int:
    """The least that can show `max_error`, if it turns out to hold so many errors."""
    return bisect_left(range(10**12), True, key=lambda n: clopper_pearson(errors, n) <= max_error)
