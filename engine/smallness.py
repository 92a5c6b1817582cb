"""Whether what was liked is a small part of its pictures."""

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.cases import Case
from picsift.engine.strategies import auto, regions

FEWEST, TRIED = 4, 5  # liked pictures
POOR_RANK = 0.1
CLEARLY_BETTER = 2.0


def suggests_regions(case: Case) -> bool:
    """Each liked picture is sought by the other marks, and its rank among a crowd is taken.

    Without regions to compare with, it is enough that whole pictures rank them poorly.
    """
    model, crowd = auto.fit(case.feedback.forgetful()), case.crowd()
    if model.feedback.liked.sum() < FEWEST or len(crowd) < 2 / POOR_RANK:
        return False
    if regions.wholeness(case.feedback):
        return False
    scores = model(case.pool(crowd).forgetful())
    held_out = model.held_out()[model.feedback.liked][-TRIED:]
    whole = _typical([_rank(own, scores) for own in held_out])
    if whole < POOR_RANK / 4 or not (bags := regions.bags_of(case.feedback)):
        return whole > POOR_RANK
    ranks = []
    for row in range(len(bags.positives))[-TRIED:] if len(bags.positives) > 1 else ():
        point = bags._replace(positives=np.delete(bags.positives, row, axis=0)).prototype()
        ranks.append(_rank((bags.positives[row] @ point).max(), bags.crowd.match(point)[0]))
    return CLEARLY_BETTER * _typical(ranks or [1]) < whole


def _rank(score: float, crowd: Floats) -> float:
    return float(((crowd >= score).sum() + 1) / (len(crowd) + 1))


def _typical(ranks: list[float]) -> float:
    return float(np.exp(np.log(ranks).mean()))
