"""One concept from a handful of bags of unit vectors, quickly enough for every page.

Each bag is an array of windows, and all have as many.
"""

import numpy as np

from picsift.engine.arrays import Floats, largest, unit
from picsift.engine.learning.mil.tsvm import fit_tsvm

STARTING_BAGS, STARTS, ROUNDS = 8, 32, 3
COST, UNLABELLED_WEIGHT, PROTOTYPE_SHARE = 4.0, 0.02, 0.5
NEARLY = 0.9


def prototype(positives: Floats, negatives: Floats) -> Floats:
    """The point of highest diverse density, by EM-DD: only a bag's nearest instance counts."""

    def density(points: Floats) -> Floats:
        near, far = (
            _cosines(bags, points).max(axis=1).mean(axis=0) for bags in (positives, negatives)
        )
        return np.asarray(near - far)

    points = positives[-STARTING_BAGS:].reshape(-1, positives.shape[2])
    points = points[largest(density(points), STARTS)]
    for _ in range(ROUNDS):
        points = unit(nearest(positives, points).sum(axis=0))
    return np.asarray(points[density(points).argmax()])


def nearest(bags: Floats, points: Floats) -> Floats:
    """For each bag and point, the bag's instance that is nearest."""
    return np.asarray(bags[np.arange(len(bags))[:, None], _cosines(bags, points).argmax(axis=1)])


def left_out(positives: Floats, point: Floats) -> Floats:
    """How near each bag comes to the prototype, once its own share in that is taken out."""
    own = nearest(positives, point[None])[:, 0]
    rest = unit(own.sum(axis=0) - own) if len(own) > 1 else own
    return np.asarray(np.einsum("bwd,bd->bw", positives, rest).max(axis=1))


def sharpened(
    point: Floats, positives: Floats, negatives: Floats, trust: Floats, unlabelled: Floats
) -> Floats:
    """By a transductive SVM on each bag's instance that is nearest to the prototype.

    `unlabelled` has those already. As many of them are taken to be positive as come nearly as
    close as a positive bag does.
    """
    share = float((unlabelled @ point > NEARLY * np.median(left_out(positives, point))).mean())
    # The zero vector is a region like no other, and so a negative even where none was given.
    known = [*(nearest(bags, point[None])[:, 0] for bags in (positives, negatives)), 0 * point]
    rows = np.vstack([*known, unlabelled])
    costs = COST * np.concatenate([np.ones(len(positives)), trust, [1]])
    is_positive = np.arange(len(costs)) < len(positives)
    machine = fit_tsvm(rows @ rows.T, is_positive, costs, share, UNLABELLED_WEIGHT * COST)
    return unit(unit(machine.coefficients @ rows) + PROTOTYPE_SHARE * point)


def _cosines(bags: Floats, points: Floats) -> Floats:
    return (bags.reshape(-1, bags.shape[2]) @ points.T).reshape(*bags.shape[:2], len(points))
