"""Where a search stands."""

import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from picsift.engine.arrays import Integers, locate
from picsift.engine.features import models
from picsift.engine.history import History
from picsift.engine.space import Space
from picsift.engine.stars import NEUTRAL
from picsift.engine.words import Match


@dataclass(frozen=True)
class Summary:
    """The counts are of the folder's pictures that pass the filter."""

    like: list[Path]
    yes: int
    no: int
    seen: int
    pictures: int
    without_text: int
    """How many of them the session's words cannot reach yet."""
    without_regions: int
    """How many lack the regions that its strategy needs."""
    without_weights: int
    """How many have none of the features that it compares by."""
    advice: str | None
    """What to do about pictures that lack the model's features, if any do."""


def summarise(
    history: History, space: Space, scope: Integers, match: Match | None, without_regions: int
) -> Summary:
    pictures = space.pictures if len(scope) == len(space.pictures) else space.pictures[scope]
    stars = np.array(list(history.ratings.values()))[locate(pictures, list(history.ratings)) >= 0]
    return Summary(
        like=[Path(os.fsdecode(path)) for path in history.liked_examples],
        yes=int((stars > NEUTRAL).sum()),
        no=int((stars < NEUTRAL).sum()),
        seen=int((locate(pictures, list(history.paths)) >= 0).sum()),
        pictures=len(pictures),
        without_text=int((~match.is_covered[scope]).sum()) if match else 0,
        without_regions=without_regions,
        without_weights=int((locate(scope, space.blank) >= 0).sum()),
        advice=None if space.shares["visual"] == 1 else models.advice(),
    )
