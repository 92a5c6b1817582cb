"""A strategy put to work on a case: its scores, rankings and pages, as hits."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from picsift.engine.arrays import Chance, Floats, Integers, locate
from picsift.engine.cases import Case
from picsift.engine.cutoff import Outlook
from picsift.engine.learning.mil.cells import Box
from picsift.engine.ranking import Boxes, Hit, Ranking, as_hits, no_boxes
from picsift.engine.row_cache import LARGE
from picsift.engine.scope import Scope
from picsift.engine.shortlist import shortlist
from picsift.engine.stars import NEUTRAL
from picsift.engine.strategies.base import Strategy


@dataclass(frozen=True)
class Chooser:
    case: Case
    strategy: Strategy
    scope: Scope
    pointed: Mapping[int, Box]
    is_exact: bool

    @property
    def boxes(self) -> Boxes:
        return self._boxes if self.strategy.needs_regions else no_boxes

    def hits(self, rows: Integers, reasons: Iterable[str]) -> list[Hit]:
        pictures = self.case.space.pictures[rows]
        return as_hits(self.scope, pictures, self._score(rows), self.boxes, reasons)

    def ranking(self, count: int | None = None) -> Ranking:
        """Of all, or of enough to hold the best `count`."""
        case = self.case
        rows = self._rows if count is None else self._candidates(case.said, count)
        scores = self._score(rows) + (case.stars(rows) - NEUTRAL).astype(np.float32)
        return Ranking(self.scope, case.space.pictures[rows], scores, self.boxes)

    def outlook(self, *, rough: bool = False) -> Outlook:
        is_sampled = rough and len(self._rows) > 2 * LARGE
        return Outlook(
            self.case, self._rows, LARGE if is_sampled else len(self.case.space.pictures)
        )

    def page(self, seen: Integers, count: int, rng: Chance) -> list[Hit]:
        """`seen` are sorted rows."""
        case, rows = self.case, self._candidates(seen, count)
        unseen = np.flatnonzero(locate(seen, rows) < 0)
        known = unseen[locate(case.space.blank, rows[unseen]) < 0]
        unseen = known if len(known) else unseen
        picks, scores, reasons = self.strategy.pick(
            case.pool(rows), case.feedback, unseen, count, rng
        )
        return as_hits(self.scope, case.space.pictures[rows[picks]], scores, self.boxes, reasons)

    def doubtful_page(self, seen: Integers, count: int, cut: float | None) -> list[Hit]:
        unseen = self._rows[locate(seen, self._rows) < 0]
        return self.hits(self.outlook().doubtful(cut, unseen, count), [""] * count)

    @property
    def _rows(self) -> Integers:
        return self.scope.rows(self.case.space)

    def _candidates(self, seen: Integers, count: int) -> Integers:
        return self._rows if self.is_exact else shortlist(self.case, self._rows, seen, count)

    def _score(self, rows: Integers) -> Floats:
        scores = self.strategy.score(self.case.pool(rows), self.case.feedback)
        return np.where(locate(self.case.space.blank, rows) < 0, scores, 0)

    def _boxes(self, pictures: Integers) -> list[Box | None]:
        pool = self.case.pool(locate(self.case.space.pictures, pictures))
        found = self.strategy.boxes(pool, self.case.feedback)
        return list(map(self.pointed.get, pictures.tolist(), found))
