"""Marks on whole pictures teach which part of them is meant."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.learning.mil import concept
from picsift.engine.learning.mil.cells import BOXES, WINDOWS, Box, Regions, pooling
from picsift.engine.strategies import auto
from picsift.engine.strategies.base import Feedback, Pool, Strategy, logistic

MOST_LIKED, MOST_DISLIKED = 60, 150  # the latest
BACKGROUND = 30  # unrated pictures that stand for what is everywhere, such as sky
WORDS_WEIGHT = 0.02
UNRELATED = 0.15  # a score that pictures with nothing in common seldom give each other


class Bags(NamedTuple):
    positives: Floats
    negatives: Floats
    trust: Floats
    """In the negatives."""
    crowd: Regions

    def prototype(self) -> Floats:
        background = self.crowd[np.arange(min(BACKGROUND, len(self.crowd)))].vectors()
        return concept.prototype(self.positives, np.vstack([self.negatives, background]))


class Model(NamedTuple):
    direction: Floats
    held_out: Floats
    """About what the marked pictures would score, were they not marked: the liked ones first."""
    liked: int
    wholeness: float


class ByRegions(Strategy):
    description = "Find a small thing anywhere in a picture, and show where"
    needs_regions = True

    def score(self, pool: Pool, feedback: Feedback) -> Floats:
        """By whole pictures, until one that is liked has its regions."""
        if pool.regions is None or not (model := fit(feedback)):
            return auto.Auto().score(pool, feedback)
        values = pool.regions.match(model.direction)[0] + WORDS_WEIGHT * pool.hunches
        if model.wholeness:
            values += model.wholeness * auto.fit(feedback.forgetful())(pool.forgetful())
        return logistic(8 * values / (1 + model.wholeness) - 2)

    def boxes(self, pool: Pool, feedback: Feedback) -> list[Box | None]:
        if pool.regions is None or not (model := fit(feedback)):
            return super().boxes(pool, feedback)
        found = zip(pool.regions.is_known, pool.regions.match(model.direction)[1], strict=True)
        return [BOXES[window] if is_known else None for is_known, window in found]


def bags_of(feedback: Feedback) -> Bags | None:
    feedback = feedback.decided()
    if (marked := feedback.marked.regions) is None or not feedback.crowd:
        return None
    liked = np.flatnonzero(feedback.liked & marked.is_known)[-MOST_LIKED:]
    disliked = np.flatnonzero(~feedback.liked & marked.is_known)[-MOST_DISLIKED:]
    if not len(liked):
        return None
    windows = np.array([_windows(box) for box in feedback.boxes[liked]])
    return Bags(
        marked[liked].vectors(windows),
        marked[disliked].vectors(),
        feedback.trust[disliked],
        feedback.crowd,
    )


@lru_cache(maxsize=1)
def fit(feedback: Feedback) -> Model | None:
    if not (bags := bags_of(feedback)):
        return None
    point = bags.prototype()
    unlabelled = bags.crowd.vectors(WINDOWS[bags.crowd.match(point)[1], None])[:, 0]
    direction = concept.sharpened(point, bags.positives, bags.negatives, bags.trust, unlabelled)
    scores = concept.left_out(bags.positives, point), (bags.negatives @ point).max(axis=1)
    return Model(
        direction,
        np.concatenate(scores),
        len(bags.positives),
        0 if any(feedback.boxes) else wholeness(feedback),
    )


def wholeness(feedback: Feedback) -> float:
    """How much whole pictures should count: 0 unless the liked ones are alike as wholes too."""
    model = auto.fit(feedback.forgetful())
    return 2 * max(float(np.median(model.held_out()[model.feedback.liked])) - UNRELATED, 0)


def _windows(box: Box | None) -> Floats:
    """Where the user has pointed at a region, the bag holds that alone."""
    return pooling([box] * len(BOXES)) if box else WINDOWS
