"""In a large folder, the few rows that are worth scoring exactly."""

import numpy as np

from picsift.engine.arrays import Integers, locate
from picsift.engine.cases import Case
from picsift.engine.learning.table import Table
from picsift.engine.row_cache import LARGE
from picsift.engine.strategies import auto
from picsift.engine.strategies.base import Pool

READ, FEWEST_CELLS = 16_000, 12
KEPT, AT_RANDOM, TOURED = 600, 100, 4000
MOST_WANTED = 1000


def shortlist(case: Case, scope: Integers, seen: Integers, count: int) -> Integers:
    """Sorted rows of the scope, which hold about its best `count` beside those `seen`.

    The default strategy's model ranks the cells, and its linear part the rows in the best ones.
    """
    table, feedback = case.space.codes, case.feedback
    if not isinstance(table, Table) or len(scope) <= LARGE or count > MOST_WANTED or case.regions:
        return scope
    if not feedback.is_guiding:
        return np.union1d(scope[: TOURED + len(seen)], seen[locate(scope, seen) >= 0])
    offers = [
        scope[: AT_RANDOM + len(seen) + count],
        seen,
        *([case.match.best] if case.match else []),
    ]
    if feedback.liked.any():
        model, nothing = auto.fit(feedback), np.zeros(len(table.centres), np.float32)
        merits = model(
            Pool(
                table.centres, nothing, case.recollection(table.centres, np.full(len(nothing), -1))
            )
        )
        direction = model.expansion.coefficients @ model.expansion.centres
        for search, odds in case.recollection.searches:
            direction = direction + auto.MEMORY_WEIGHT * odds * search.direction
            offers.append(search.rows[search.liked])
        among = None if len(scope) == len(table) else np.bincount(scope, minlength=len(table)) > 0
        read = max(READ, FEWEST_CELLS * len(table) // len(table.centres)) + 4 * len(seen)
        read = read * len(table) // len(scope)
        offers.append(table.best(merits, direction, read, KEPT + len(seen) + count, among))
    rows = np.unique(np.concatenate(offers))
    return rows if len(scope) == len(table) else rows[locate(scope, rows) >= 0]
