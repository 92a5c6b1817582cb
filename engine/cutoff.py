"""Where a search's results stop being wanted, and how much is left to find."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from picsift.engine.arrays import Floats, Integers, locate
from picsift.engine.cases import Case
from picsift.engine.learning import relevance
from picsift.engine.learning.recall import Recollection
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies import regions
from picsift.engine.strategies.auto import fit
from picsift.engine.weights import ENOUGH

POOR_PAGE = 0.1  # a page with a smaller share of wanted pictures is not worth its keys
MARKS_TO_JUDGE = 20
EVEN_ODDS = 0.0
WHOLE = 0.3
REGION_SCALE = 2.0  # brings a best region's lead over the usual to the range of a whole score


@dataclass(frozen=True)
class Cutoff:
    count: int
    """How many of the results lie above it, those rated yes included."""
    left: tuple[int, int] | None
    """About how many wanted pictures are not found yet. None until something is sought."""
    is_moved: bool = False
    is_dry: bool = False
    """Whether more pages are unlikely to pay."""


class Scored(NamedTuple):
    scores: Floats
    held_out: Floats
    liked: NDArray[np.bool_]
    is_judged: NDArray[np.bool_]


def _by_wholes(case: Case, rows: Integers) -> Scored:
    model = fit(case.feedback.forgetful())
    pool = replace(case, recollection=Recollection([])).pool(rows)
    is_judged = case.match.is_covered[rows] if case.match else np.ones(len(rows), bool)
    return Scored(model(pool), model.held_out(), model.feedback.liked, is_judged)


def _by_regions(case: Case, rows: Integers) -> Scored | None:
    if case.regions is None or not (model := regions.fit(case.feedback)) or model.wholeness > WHOLE:
        return None
    own = case.regions[rows]
    is_known, (cosines, _) = own.is_known, own.match(model.direction)
    usual = np.median(cosines[is_known])
    scores, held_out = (REGION_SCALE * (some - usual) for some in (cosines, model.held_out))
    return Scored(scores, held_out, np.arange(len(held_out)) < model.liked, is_known)


class Outlook:
    """The odds of the pictures in scope that are rated neither yes nor no, best first.

    They come from the default strategy's model, without its memory, or from that of the regions.
    Any other ranking is cut at the same count, so it needs no calibration of its own.
    """

    def __init__(self, case: Case, scope: Integers, among: int) -> None:
        """Only the first so many rows of the space take part."""
        self._case, every = case, np.arange(among)
        self._yes = int((case.ratings[locate(scope, case.said) >= 0] > NEUTRAL).sum())
        self._scale = len(case.space.pictures) / among
        scope = scope[: np.searchsorted(scope, among)]
        scored = _by_regions(case, every) or _by_wholes(case, every)
        scores, held_out, self._liked, is_judged = scored
        self._coverage = float(is_judged[scope].mean()) if len(scope) else 1.0
        rows = scope[case.stars(scope) == NEUTRAL] if case.feedback.is_guiding else scope[:0]
        self._rows = rows[np.argsort(-scores[rows], kind="stable")]
        self._log_odds, self._doubt = np.empty(0), 0.0
        if len(rows) and self._coverage:
            shortfall = case.match.shortfall if case.match else 0.0
            crowd = scores[case.is_open(every) & is_judged]
            odds = relevance.fit_odds(relevance.Evidence(crowd, held_out, self._liked, shortfall))
            self._log_odds, self._doubt = odds(scores[self._rows]), odds.doubt

    def cutoff(self, level: float | None, page_size: int) -> Cutoff:
        """`level` is the log-odds at which the user has put it, if they have."""
        feedback = self._case.feedback
        if not feedback.is_guiding or not self._coverage:
            return Cutoff(self._yes, None)
        waiting = self._log_odds[self._case.is_open(self._rows)]
        low, high = relevance.count_range(waiting, self._doubt, self._liked)
        left = low, min(round(high / self._coverage), len(waiting))  # the words may find more yet
        next_page = relevance.chance(waiting[:page_size])
        is_dry = next_page.sum() < POOR_PAGE * len(next_page)
        is_dry &= len(self._liked) >= MARKS_TO_JUDGE and self._coverage >= ENOUGH
        if self._scale > 1:
            count, low, high = (
                round(self._scale * n) for n in (self._above(level), low, left[1] + 1)
            )
            return Cutoff(self._yes + count, (low, high), level is not None)
        return Cutoff(self._yes + self._above(level), left, level is not None, bool(is_dry))

    def level_at(self, count: int) -> float:
        """The log-odds that leave so many results above the cut-off."""
        if not len(self._log_odds):
            return 0.0
        padded = np.concatenate(
            [self._log_odds[:1] + 0.1, self._log_odds, self._log_odds[-1:] - 0.1]
        )
        above = min(max(count - self._yes, 0), len(self._rows))
        return float(padded[above : above + 2].mean())

    def doubtful(self, level: float | None, unseen: Integers, count: int) -> Integers:
        """Unseen rows from both sides of the cut-off, spread widely enough to show a wrong one."""
        is_unseen = np.isin(self._rows, unseen)
        rows, above = self._rows[is_unseen], int(is_unseen[: self._above(level)].sum())
        last = min(max(3 * above, above // 2 + count), len(rows))
        first = max(min(above // 2, last - count), 0)
        picks = np.linspace(first, last, min(count, last - first), endpoint=False).astype(int)
        return np.take(rows, picks)

    def _above(self, level: float | None) -> int:
        if level is None:
            best = relevance.best_count(self._log_odds)
            # A new batch may well hold nothing wanted, which the best F1 takes no account of.
            return min(best, self._above(EVEN_ODDS)) if self._case.space.lens.home else best
        return int((self._log_odds >= level).sum())
