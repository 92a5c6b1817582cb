"""Where a search's results stop being wanted, and how much is left to find."""

from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Integers
from picsift.engine.cases import Case
from picsift.engine.learning import relevance
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies.auto import fit
from picsift.engine.weights import ENOUGH

POOR_PAGE = 0.1  # a page with a smaller share of wanted pictures is not worth its keys
MARKS_TO_JUDGE = 20
EVEN_ODDS = 0.0


@dataclass(frozen=True)
class Cutoff:
    count: int
    """How many of the results lie above it, those rated yes included."""
    left: tuple[int, int] | None
    """About how many wanted pictures are not found yet. None until something is sought."""
    is_moved: bool = False
    is_dry: bool = False
    """Whether more pages are unlikely to pay."""


class Outlook:
    """The odds of the pictures in scope that are rated neither yes nor no, best first.

    They come from the default strategy's model, without its memory. Any other ranking is cut at
    the same count, so a new strategy needs no calibration of its own.
    """

    def __init__(self, case: Case, scope: Integers) -> None:
        self._case = case
        self._yes = int((case.stars[scope] > NEUTRAL).sum())
        model = fit(case.feedback.forgetful())
        scores, self._liked = model(case.pool.forgetful()), model.feedback.liked
        is_judged = case.match.is_covered if case.match else np.ones(len(scores), bool)
        self._coverage = float(is_judged[scope].mean()) if len(scope) else 1.0
        rows = scope[case.stars[scope] == NEUTRAL] if case.feedback.is_guiding else scope[:0]
        self._rows = rows[np.argsort(-scores[rows], kind="stable")]
        self._log_odds, self._doubt = np.empty(0), 0.0
        if len(rows) and self._coverage:
            shortfall = case.match.shortfall if case.match else 0.0
            evidence = (
                scores[case.is_open & is_judged],
                model.held_out(),
                self._liked,
                shortfall,
            )
            odds = relevance.fit_odds(relevance.Evidence(*evidence))
            self._log_odds, self._doubt = odds(scores[self._rows]), odds.doubt

    def cutoff(self, level: float | None, page_size: int) -> Cutoff:
        """`level` is the log-odds at which the user has put it, if they have."""
        feedback = self._case.feedback
        if not feedback.is_guiding or not self._coverage:
            return Cutoff(self._yes, None)
        waiting = self._log_odds[self._case.is_open[self._rows]]
        low, high = relevance.count_range(waiting, self._doubt, self._liked)
        left = low, min(round(high / self._coverage), len(waiting))  # the words may find more yet
        is_dry = relevance.chance(waiting[:page_size]).sum() < POOR_PAGE * min(
            page_size, len(waiting)
        )
        is_dry &= len(self._liked) >= MARKS_TO_JUDGE and self._coverage >= ENOUGH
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
