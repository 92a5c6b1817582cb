"""Classes for further pictures, by a vote of those that have been guessed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, unit
from picsift.engine.learning.transduction import Guesses

SHARPNESS = 20.0
ROWS_AT_ONCE = 512
STRANGEST = 0.02  # a picture that is further from all than this share of the voters is doubted


@dataclass(frozen=True)
class Vote:
    voters: Floats
    guesses: Guesses

    def __call__(self, codes: NDArray[np.number]) -> Guesses:
        return self._guesses(*self._count(codes, is_own=False))

    def held_out(self) -> Guesses:
        """What each voter gets from the others."""
        return self._guesses(*self._own)

    @cached_property
    def _own(self) -> tuple[Guesses, Floats]:
        return self._count(self.voters, is_own=True)

    def _guesses(self, counted: Guesses, nearest: Floats) -> Guesses:
        far = float(np.quantile(self._own[1], STRANGEST))
        familiar = np.clip(nearest / max(far, 0.01), 0, 1) ** 4
        return Guesses(counted.classes, (counted.confidence * familiar).astype(np.float32))

    def _count(self, codes: NDArray[np.number], *, is_own: bool) -> tuple[Guesses, Floats]:
        classes, confidence = self.guesses
        ballots = np.eye(classes.max() + 1, dtype=np.float32)[classes] * confidence[:, None]
        winners, (shares, nearest) = (
            np.zeros(len(codes), np.int64),
            np.zeros((2, len(codes)), np.float32),
        )
        for start in range(0, len(codes), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            say = unit(codes[rows]) @ self.voters.T
            if is_own:
                np.fill_diagonal(say[:, start:], -1)
            nearest[rows] = say.max(axis=1)
            say *= SHARPNESS
            np.exp(say, out=say)
            totals = say @ ballots / say.sum(axis=1, keepdims=True)
            winners[rows], shares[rows] = totals.argmax(axis=1), totals.max(axis=1)
        return Guesses(winners, shares), nearest
