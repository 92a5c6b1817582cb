"""Classes for further pictures, learned from the guesses at a sample by kernel ridge regression."""

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, unit
from picsift.engine.learning.kernel import kernel
from picsift.engine.learning.transduction import Guesses, margins

RIDGE = 0.1
ROWS_AT_ONCE = 512
BINS = 20
# A picture that is further from the sample than all but this share of it is doubted.
STRANGEST = 0.01


class Pupil:
    def __init__(self, vectors: Floats, guesses: Guesses) -> None:
        classes, confidence = guesses
        targets = np.eye(max(classes.max() + 1, 2), dtype=np.float32)[classes] * confidence[:, None]
        gram = kernel(vectors, vectors)
        inverse = np.linalg.inv(gram + RIDGE * np.eye(len(gram), dtype=np.float32))
        self._vectors, self._coefficients = vectors, inverse @ targets
        scores = targets - self._coefficients / np.diag(inverse)[:, None]
        np.fill_diagonal(gram, 0)
        self._far = max(float(np.quantile(gram.max(axis=1), STRANGEST)), 0.01)

        right, leads = confidence * (scores.argmax(axis=1) == classes), margins(scores)
        bins = np.array_split(np.argsort(leads), min(BINS, len(leads) // 10 + 1))
        self._leads = [0, *(leads[rows].mean() for rows in bins), 2]
        chances = np.array([0, *(right[rows].mean() for rows in bins), 1])
        self._chances = np.sort(chances)  # it never falls as the lead grows
        self.held_out = self._guesses(scores, gram.max(axis=1))
        """What each of the sample gets from the others."""

    def __call__(self, codes: NDArray[np.number]) -> Guesses:
        scores, nearest = [self._coefficients[:0]], [np.empty(0, np.float32)]
        for start in range(0, len(codes), ROWS_AT_ONCE):
            near = kernel(unit(codes[start : start + ROWS_AT_ONCE]), self._vectors)
            scores.append(near @ self._coefficients)
            nearest.append(near.max(axis=1))
        return self._guesses(np.vstack(scores), np.concatenate(nearest))

    def _guesses(self, scores: Floats, nearest: Floats) -> Guesses:
        chances = np.interp(margins(scores), self._leads, self._chances)
        familiar = np.clip(nearest / self._far, 0, 1) ** 2
        return Guesses(scores.argmax(axis=1), (chances * familiar).astype(np.float32))
