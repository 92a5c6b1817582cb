"""Simpler ways to search, run on picsift's own `visual` vectors."""

from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from sklearn.svm import LinearSVC

from picsift import Hit
from picsift.engine.arrays import Floats, largest

Rule = Callable[[Floats, Floats], Floats]
"""From the liked vectors (the example first) and the disliked ones, a direction to rank along."""


def no_feedback(liked: Floats, disliked: Floats) -> Floats:
    return np.asarray(liked[0])


def add_and_subtract(liked: Floats, disliked: Floats) -> Floats:
    """How rclip combines examples."""
    return np.asarray(liked.sum(axis=0) - disliked.sum(axis=0))


def linear_svm(liked: Floats, disliked: Floats) -> Floats:
    """Exquisitor's learner."""
    if not len(disliked):
        return add_and_subtract(liked, disliked)
    labels = np.arange(len(liked) + len(disliked)) < len(liked)
    machine = LinearSVC(class_weight="balanced", random_state=0)
    return np.asarray(machine.fit(np.vstack([liked, disliked]), labels).coef_[0], np.float32)


RULES: dict[str, Rule] = {
    rule.__name__: rule for rule in (no_feedback, add_and_subtract, linear_svm)
}


class RuleSession:
    """A rule behind the two methods that a simulated user calls."""

    def __init__(
        self, rule: Rule, paths: list[Path], vectors: Floats, page_size: int, example: Path
    ) -> None:
        self._rule, self._paths, self._vectors, self._page_size = rule, paths, vectors, page_size
        self._rows = {path: row for row, path in enumerate(paths)}
        self._liked = [self._rows[example]]
        self._disliked: list[int] = []

    def next_page(self) -> list[Hit]:
        vectors = self._vectors
        scores = vectors @ self._rule(vectors[self._liked], vectors[self._disliked])
        scores[self._liked + self._disliked] = -np.inf
        rows = largest(scores, self._page_size)
        return [Hit(self._paths[row], scores[row]) for row in rows if scores[row] > -np.inf]

    def rate(self, ratings: Mapping[Path, int]) -> None:
        for path, rating in ratings.items():
            (self._liked if rating > 3 else self._disliked).append(self._rows[path])
