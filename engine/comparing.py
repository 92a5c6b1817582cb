"""Judging how alike pairs of pictures are, and the named weights that are learned from that."""

import math
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from picsift.engine import metadata as columns
from picsift.engine.arrays import Doubles, Integers
from picsift.engine.contents import Contents, StrPath
from picsift.engine.learning import likeness
from picsift.engine.learning.likeness import LEARNERS, Judged
from picsift.engine.progress import Listener, Stage, ignore
from picsift.engine.ranking import Hit, unscored
from picsift.engine.rulers import Rulers
from picsift.engine.space import SAMPLE
from picsift.engine.user_tables import column_name, read_table
from picsift.errors import InputError
from picsift.store.names import valid_name
from picsift.store.weightings import Judgements

FEWEST_PAIRS = 10
LOWEST, HIGHEST = 1, 5
RANGE = 0.05, 0.95


@dataclass(frozen=True)
class Importance:
    feature: str
    importance: float
    """Its share in how the distance varies. `low` and `high` hold 90% of the bootstrap's."""
    low: float
    high: float
    weight: float


@dataclass(frozen=True)
class Report:
    name: str
    pairs: int
    features: list[Importance]
    """The most important first."""
    agreement: float | None
    """Spearman's correlation with the levels of pairs that it did not train on."""
    agreement_of_equal_weights: float | None


class Comparison:
    """Made by `Collection.comparison`. Every change is stored, with the weights that it gives."""

    def __init__(self, contents: Contents, name: str, learner: str) -> None:
        if learner not in LEARNERS:
            raise InputError(f"There is no learner '{learner}'. Choose: {', '.join(LEARNERS)}.")
        self.name = valid_name(name)
        self._contents = contents
        self._learner = LEARNERS[learner]
        self._store = contents.library.weightings
        self._judgements = self._store.judgements(name)
        self._offered: set[frozenset[int]] = set()
        self._draws: Doubles | None = None

    def __len__(self) -> int:
        return len(self._judgements.levels)

    def next_pair(self) -> list[Hit]:
        """Two pictures whose judgement would teach much, or none if all were offered."""
        known = self._offered | set(map(frozenset, self._judgements.pairs.tolist()))
        offers = self._rulers.offers(np.random.default_rng([len(self), len(self._offered)]))
        offers = offers[[frozenset(pair) not in known for pair in offers.tolist()]]
        # Pictures not yet met come first: a few odd ones would otherwise teach everything.
        met = np.isin(offers, [picture for pair in known for picture in pair]).sum(axis=1)
        offers = offers[met <= np.quantile(met, 0.25)] if len(offers) else offers
        if not len(offers):
            return []
        pair = offers[likeness.most_telling(self._judged_as(offers).distances, self._resampled())]
        self._offered.add(frozenset(pair.tolist()))
        return hits if len(hits := unscored(self._contents, pair)) == 2 else self.next_pair()

    def judge(self, one: StrPath, other: StrPath, level: float) -> None:
        """From 1, not alike at all, to 5."""
        if not isinstance(level, Real) or not LOWEST <= level <= HIGHEST:
            raise InputError(f"The level is {level!r}. Use {LOWEST} (unlike) to {HIGHEST} (alike).")
        first, second = self._contents.pictures_at([one, other])
        new = Judgements.of([(first, second, float(level), False)])
        everything = self._judgements.plus(new)
        self._store.add(self.name, new, self._learn(everything))
        self._judgements, self._draws = everything, None

    def undo(self) -> list[Hit] | None:
        """Take back the last `judge`, and return its pictures. None if there is none."""
        own = np.flatnonzero(~self._judgements.imported)
        if not len(own):
            return None
        pair = self._judgements.pairs[own[-1]]
        rest = self._judgements.where(np.arange(len(self)) != own[-1])
        self._store.retract(self.name, pair.tolist(), self._learn(rest))
        self._judgements, self._draws = rest, None
        return unscored(self._contents, pair)

    def load(
        self,
        pairs: StrPath | None = None,
        metadata: StrPath | None = None,
        *,
        level: str = "level",
        force: bool = False,
    ) -> int:
        """Learn afresh, with these tables. Returns how many pairs of an earlier one gave way."""
        new = _read_pairs(self._contents, pairs, column_name(level)) if pairs else Judgements.of([])
        kept = self._judgements.where(~self._judgements.imported) if pairs else self._judgements
        everything, replaced = kept.plus(new), len(self) - len(kept.levels)
        _require_enough(everything, str(pairs or f"'{self.name}'"))
        if not self._contents.paths(np.unique(everything.pairs)[:SAMPLE].tolist()):
            raise InputError(
                f"No picture of these pairs is in {self._contents.folder}. Give their folder."
            )
        if metadata:
            columns.store(
                self._contents.library, columns.read(self._contents, metadata, force=force)
            )
            vars(self).pop("_rulers", None)
        self._store.add(self.name, new, self._learn(everything), replace=bool(pairs))
        self._judgements, self._draws = everything, None
        return replaced

    def report(self, progress: Listener | None = None) -> Report:
        judged = self._judged(self._judgements)
        spreads, learner = self._rulers.spreads, self._learner
        draws = likeness.importances(self._resampled(progress or ignore), spreads)
        weights = learner.fit(judged, None)
        shares = likeness.importances(weights, spreads)
        low, high = np.quantile(draws, RANGE, axis=0)
        rows = np.column_stack([shares, np.minimum(low, shares), np.maximum(high, shares), weights])
        features = [
            Importance(n, *r) for n, r in zip(self._rulers.names, rows.tolist(), strict=True)
        ]
        features.sort(key=lambda feature: -feature.importance)
        if len(judged.levels) < FEWEST_PAIRS or not judged.levels.any():
            return Report(self.name, len(self), features, None, None)
        unseen = np.zeros(len(judged.levels))
        stage = Stage(progress or ignore, "Testing the weights", len(unseen), "pairs")
        for tested, distances in likeness.held_out(judged, learner):
            unseen[tested] = distances
            stage.report(int(np.count_nonzero(unseen)))
        equal = judged.distances.sum(axis=1)
        agreements = (likeness.agreement(some, judged.levels) for some in (unseen, equal))
        return Report(self.name, len(self), features, *agreements)

    @cached_property
    def _rulers(self) -> Rulers:
        return Rulers(self._contents)

    def _learn(self, judgements: Judgements) -> dict[str, float]:
        weights = self._learner.fit(self._judged(judgements), None).tolist()
        return {name: w for name, w in zip(self._rulers.names, weights, strict=True) if w > 0}

    def _resampled(self, listener: Listener = ignore) -> Doubles:
        if self._draws is None:
            stage = Stage(listener, "Resampling", self._learner.draws, "draws")
            draws = likeness.resampled(self._judged(self._judgements), self._learner)
            self._draws = np.array(list(stage.each(draws)))
        return self._draws

    def _judged(self, judgements: Judgements) -> Judged:
        """Levels from `judge` are stretched over the range of those from a table."""
        pairs, levels, imported = judgements.where(np.not_equal(*judgements.pairs.T))
        if imported.any() and np.ptp(given := levels[imported]):
            stretched = np.interp(levels, (LOWEST, HIGHEST), (given.min(), given.max()))
            levels = np.where(imported, levels, stretched)
        return self._judged_as(pairs, levels)

    def _judged_as(self, pairs: Integers, levels: Doubles | None = None) -> Judged:
        pictures, rows = np.unique(pairs, return_inverse=True)
        levels = np.zeros(len(pairs)) if levels is None else levels
        parts = self._rulers.parts(pictures)
        return Judged.of(parts, self._rulers.spreads, rows.reshape(-1, 2), levels)


def _read_pairs(contents: Contents, file: StrPath, level: str) -> Judgements:
    table = read_table(file, "image_a", "image_b")
    if level not in table.columns:
        raise InputError(
            f"{file} has the columns {', '.join(table.columns)}, and none called {level}. Rename "
            "the one that says how alike a pair is, or name it with --level."
        )
    levels = table.numbers(level)
    for place in (place for place, value in enumerate(levels) if math.isnan(value)):
        raise table.error(
            place,
            f"the level '{table.columns[level][place]}' is no number. Give one, higher for more "
            "alike, or delete the row.",
        )
    pairs = np.array(table.pictures(contents, "image_a", "image_b"), np.int64).T
    return Judgements(pairs, np.array(levels), np.ones(len(levels), bool))


def _require_enough(judgements: Judgements, source: str) -> None:
    levels = judgements.levels[np.not_equal(*judgements.pairs.T)]
    if len(levels) < FEWEST_PAIRS:
        raise InputError(
            f"{source} has too few pairs of different pictures: {len(levels)}. Give at least "
            f"{FEWEST_PAIRS} with --pairs; a hundred or more teach much better."
        )
    if not np.ptp(levels):
        raise InputError(f"All pairs of {source} have one level. Give some alike, and some unlike.")
