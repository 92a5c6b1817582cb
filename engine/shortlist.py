"""In a large folder, the few rows that are worth scoring exactly."""

import numpy as np

from picsift.engine.arrays import Floats, Integers, locate
from picsift.engine.cases import Case
from picsift.engine.learning.table import Table
from picsift.engine.row_cache import LARGE
from picsift.engine.strategies import auto

KEPT, AT_RANDOM, TOURED = 1000, 100, 4000
MOST_WANTED = 1000
SLOPE = 0.5  # of the kernel, at the cosines of a page
# A line that takes the dislikes at their full weight lets go of good pictures beside them.
OF_DISLIKES = 0.9


def shortlist(case: Case, scope: Integers, seen: Integers, count: int) -> Integers:
    """Sorted rows of the scope, which hold about its best `count` beside those `seen`.

    Every row is scored by a linear likeness of the default strategy's model.
    """
    table, feedback = case.space.codes, case.feedback
    if not isinstance(table, Table) or len(scope) <= LARGE or count > MOST_WANTED or case.regions:
        return scope
    if not feedback.is_guiding:
        return np.union1d(scope[: TOURED + len(seen)], seen[locate(scope, seen) >= 0])
    best = table.best(_direction(case), KEPT + len(seen) + count, _bonuses(case, scope))
    remembered = (search.rows[search.liked] for search, _ in case.recollection.searches)
    rows = np.unique(
        np.concatenate([scope[: AT_RANDOM + len(seen) + count], seen, best, *remembered])
    )
    return rows if len(scope) == len(table) else rows[locate(scope, rows) >= 0]


def _direction(case: Case) -> Floats:
    expansion = auto.fit(case.feedback).expansion
    pulls = np.maximum(expansion.coefficients, OF_DISLIKES * expansion.coefficients)
    memories = (odds * search.direction for search, odds in case.recollection.searches)
    return np.asarray(SLOPE * pulls @ expansion.centres + auto.MEMORY_WEIGHT * sum(memories))


def _bonuses(case: Case, scope: Integers) -> Floats | None:
    """What the words say of each row. Those outside the scope can never make up for it."""
    rows = len(case.space.pictures)
    if not case.match and len(scope) == rows:
        return None
    bonuses = np.full(rows, -np.inf, np.float32)
    bonuses[scope] = auto.WORDS_WEIGHT * case.match.values[scope] if case.match else 0
    return bonuses
