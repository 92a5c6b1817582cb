"""One search: its start, its pages and its ratings."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from numbers import Real
from pathlib import Path

import numpy as np

from picsift.engine import weights as weighting
from picsift.engine.arrays import locate
from picsift.engine.boxes import checked_box
from picsift.engine.cases import PASSED_RATING, Case, Means, Said, make_case
from picsift.engine.checks import whole_number
from picsift.engine.choosing import Chooser
from picsift.engine.contents import AnyPath, StrPath, absolute
from picsift.engine.cutoff import Cutoff
from picsift.engine.export import Exported, export
from picsift.engine.export.selection import Row, Selection
from picsift.engine.filters import Filter
from picsift.engine.history import History, Journal
from picsift.engine.progress import Listener, ignore
from picsift.engine.query import tidy
from picsift.engine.ranking import Boxes, Hit, Ranking, no_boxes
from picsift.engine.scope import Scope
from picsift.engine.smallness import FEWEST, suggests_regions
from picsift.engine.space import Lens, Space
from picsift.engine.stars import NEUTRAL, YES
from picsift.engine.strategies import strategy_named
from picsift.engine.strategies.motives import Motives
from picsift.engine.summary import Summary, summarise
from picsift.errors import InputError
from picsift.store.sessions import Event


class Session:
    """Made by `Collection.session`. Every change is stored before its method returns."""

    def __init__(
        self, means: Means, journal: Journal, lens: Lens, strategy: str, seed: int, page_size: int
    ) -> None:
        self.strategy = strategy
        self.seed = seed
        self.page_size = page_size
        self.is_exact = False
        """Whether pages score every picture of a large folder, and not just a shortlist."""
        self._means = means
        self._contents = means.contents
        self._journal = journal
        self._lens = lens
        self._scope = Scope(means.contents, Filter())
        self._related_in: Space | None = None
        self._contents.expect(lens)

    @property
    def name(self) -> str | None:
        """What the session is stored under, or None if it is not stored."""
        return self._journal.name

    @property
    def text(self) -> str | None:
        return self._history.words or None

    @property
    def weights(self) -> str | None:
        return self._lens.weights or None

    @property
    def filter(self) -> Filter:
        """It holds for pages, results and exports, and is not stored."""
        return self._scope.filter

    @filter.setter
    def filter(self, filter: Filter | None) -> None:
        self._scope = Scope(self._contents, filter)

    @property
    def needs_regions(self) -> bool:
        return strategy_named(self.strategy).needs_regions

    @property
    def page_number(self) -> int:
        return len(self._history.pages)

    @property
    def _history(self) -> History:
        return self._journal.history

    def rating(self, hit: Hit) -> int | None:
        return self._history.ratings.get(hit.picture)

    def summary(self) -> Summary:
        space = self._contents.space(self._lens, fresh=False)
        match = self._means.words.match(space, self.text, fresh=False) if self.text else None
        rows = self._scope.rows(space)
        regions = self._means.regions.of(space) if self.needs_regions else None
        lacking = len(rows) - (regions.is_known[rows].sum() if regions else 0)
        return summarise(self._history, space, rows, match, int(lacking) * self.needs_regions)

    def next_page(
        self, *, pass_over: bool = False, doubtful: bool = False, unseen: Iterable[Hit] = ()
    ) -> list[Hit]:
        """Learn from the ratings and show pictures not yet seen; none, once all have been.

        With `pass_over`, the current page's unrated pictures count as a weak "no", except for
        the `unseen` ones, which may come again. `doubtful` shows those near the cut-off.
        """
        space, history, events = self._space(), self._history, _returns(unseen)
        page = set(history.pages[-1] if pass_over and history.pages else ())
        page -= {*history.ratings, *history.passed, *(event.picture for event in events)}
        passed = self._scope.paths(page & history.paths.keys())
        events += [Event("passed", key, 0, history.paths[key]) for key in sorted(passed)]
        said = self._said()._replace(passed={*history.passed, *passed})
        return self._turn_page(self._case(said, space), events, doubtful)

    def more_like(self, path: StrPath, *, unseen: Iterable[Hit] = ()) -> list[Hit]:
        """Rate a picture yes, and show the unseen pictures that are most like that one."""
        [event] = self._rating_events({path: YES})
        case = self._case(Said({event.picture: YES}, set(), "", remembers=False), self._space())
        return self._turn_page(case, [*_returns(unseen), event])

    def point_at(self, path: StrPath, box: str | Iterable[float]) -> None:
        """Rate a picture yes for the sake of this region, and go on with `regions`."""
        value = ",".join(map(str, checked_box(box)))
        picture, place = self._means.examples.admit(path)
        self._journal.record([Event("rated", picture, YES, os.fsencode(place), value)])
        self.use("regions")

    def might_be_in_regions(self) -> bool:
        """Whether the marks suggest a small thing, which this strategy is not made for."""
        if self.needs_regions or sum(n > NEUTRAL for n in self._history.ratings.values()) < FEWEST:
            return False
        space = self._space()
        return suggests_regions(
            self._case(None, space, space.shares["regions"] >= weighting.ENOUGH)
        )

    def search_for(self, text: str | None, *, unseen: Iterable[Hit] = ()) -> list[Hit]:
        """Go on with other words, or with none, and show a page. The ratings still count."""
        if text is not None:
            self._means.words.check(text)
        event, space = Event("words", value=tidy(text or "")), self._space()
        case = self._case(self._said()._replace(words=event.value), space)
        return self._turn_page(case, [*_returns(unseen), event])

    def page(self) -> list[Hit]:
        """The current page again, less any picture that has left the folder or the filter."""
        if not self._history.pages:
            return []
        case = self._case()
        rows = locate(case.space.pictures, self._history.pages[-1])
        rows = rows[locate(self._scope.rows(case.space), rows) >= 0]
        pictures = case.space.pictures[rows]
        reasons = [self._history.origins[picture].reason for picture in pictures.tolist()]
        return self._chooser(case).hits(rows, reasons)

    def rate(self, ratings: Mapping[AnyPath, int | None]) -> None:
        """Rate pictures by path: 1 and 2 are no, 3 is neutral, 4 and 5 are yes; None unrates."""
        self._journal.record(self._rating_events(ratings))

    def undo(self) -> bool:
        """Take back the last rating, page or move of the cut-off. False if there is none."""
        return self._journal.undo()

    def results(self, n: int | None = None) -> list[Hit]:
        """The best `n` pictures, or all: those rated yes first, and those rated no last."""
        n = None if n is None else whole_number("n", n, 0)
        return self._chooser().ranking(n)[:n]

    def ranking(self) -> Ranking:
        """The whole collection, best first, for reading in slices."""
        return self._chooser().ranking()

    def cutoff(self, *, rough: bool = False) -> Cutoff:
        """A `rough` one goes by a sample of a large folder."""
        return self._chooser().outlook(rough=rough).cutoff(self._history.cut, self.page_size)

    def move_cutoff(self, count: int | None) -> None:
        """Put it after so many results, or with None where picsift would."""
        if count is None:
            self._journal.record([Event("cut")])
        else:
            level = self._chooser().outlook().level_at(whole_number("count", count, 0))
            self._journal.record([Event("cut", value=repr(level))])

    def relevant(self) -> list[Hit]:
        """The results above the cut-off."""
        return self.results(self.cutoff().count)

    def marked(self) -> list[Path]:
        """Every path in the folder of the pictures rated yes: most stars first, then as rated."""
        return [hit.path for hit, _ in self.rows()]

    def rows(self, *, relevant: bool = False) -> list[Row]:
        """What `export` would write: one row for every path."""
        hits = self.relevant() if relevant else self._liked()
        paths = self._scope.paths(hit.picture for hit in hits)
        return [
            Row(Hit(path, hit.score, hit.box, hit.picture), self.rating(hit))
            for hit in hits
            for path in paths.get(hit.picture, [])
        ]

    def export(
        self,
        target: StrPath,
        *,
        relevant: bool = False,
        link: bool = False,
        force: bool = False,
        progress: Listener | None = None,
    ) -> Exported:
        """Write the pictures rated yes, or all above the cut-off, in the format of its ending."""
        rows, contents = self.rows(relevant=relevant), self._contents
        title = self._journal.source_name or self.text or "picsift"
        selection = Selection(rows, title, contents.folder, contents.library, progress or ignore)
        return export(selection, os.fspath(target), link=link, force=force)

    def generations(self) -> list[float]:
        """The mean stars of each page that has any. Passing over counts as two."""
        stars = dict.fromkeys(self._history.passed, PASSED_RATING) | self._history.ratings
        pages = ([stars[key] for key in page if key in stars] for page in self._history.pages)
        return [sum(page) / len(page) for page in pages if page]

    def motives(self) -> dict[str, float]:
        """Each motive's Q value as things stand, highest first. Empty for other strategies."""
        if not isinstance(strategy := strategy_named(self.strategy), Motives):
            return {}
        case = self._case()
        return dict(Counter(strategy.values(case.pool(case.crowd()), case.feedback)).most_common())

    def replay(self) -> list[float]:
        """Learn the motives' values afresh, and give the mean return after each epoch."""
        strategy = strategy_named(self.strategy)
        learner = strategy.learner if isinstance(strategy, Motives) else Motives().learner
        return self._means.memory.returns(self._space(), learner)

    def use(self, strategy: str) -> None:
        """Go on with another strategy, which learns from all the ratings so far."""
        strategy_named(strategy)
        self._journal.configure("strategy", strategy)
        self.strategy = strategy

    def compare_by(self, weights: str | None) -> None:
        """Go on with these features, as "grain" or "grain=2,colour", or with the usual blend."""
        lens = self._lens._replace(weights=weights or "")
        weighting.check(self._contents.library, self._contents.folder, lens.weights)
        self._journal.configure("weights", lens.weights)
        self._lens = lens
        self._contents.expect(lens)

    def rename(self, name: str) -> None:
        self._journal.rename(name)

    def discard_if_unrated(self) -> None:
        """Delete the stored session if it holds no words, no example and no rating."""
        self._journal.discard_if_unrated()

    def _space(self) -> Space:
        """The folder as it is now, with the history carried over to files that were edited."""
        space = self._contents.space(self._lens)
        if space is not self._related_in:
            self._relate()
            self._related_in = space
        return space

    def _relate(self) -> None:
        self._journal.relate(self._contents.library.lineage.kin(list(self._history.paths)))

    def _said(self) -> Said:
        return Said(self._history.ratings, self._history.passed, self._history.words)

    def _case(
        self, said: Said | None = None, space: Space | None = None, by_regions: bool = False
    ) -> Case:
        space = space or self._space()
        by_regions = by_regions or self.needs_regions
        return make_case(
            space, said or self._said(), self._history, self._means, by_regions=by_regions
        )

    def _chooser(self, case: Case | None = None) -> Chooser:
        strategy, pointed = strategy_named(self.strategy), dict(self._history.boxes)
        return Chooser(case or self._case(), strategy, self._scope, pointed, self.is_exact)

    def _liked(self) -> list[Hit]:
        """Scored by their stars alone, so that no model is needed to get one's marks out."""
        self._relate()
        stars = self._history.ratings
        liked = np.array([key for key in stars if stars[key] > NEUTRAL], np.int64)
        liked = liked[self._scope.admits(liked)]
        scores = np.array([stars[key] - NEUTRAL + 1 for key in liked.tolist()], np.float32)
        boxes: Boxes = no_boxes
        with suppress(InputError):
            boxes = self._chooser().boxes if self.needs_regions else boxes
        return Ranking(self._scope, liked, scores, boxes)[:]

    def _turn_page(self, case: Case, events: list[Event], doubtful: bool = False) -> list[Hit]:
        history, chooser = self._history, self._chooser(case)
        count = whole_number("page_size", self.page_size, 1)
        seen = np.unique(locate(case.space.pictures, history.seen_after(events)))
        if doubtful and case.feedback.is_guiding:
            hits = chooser.doubtful_page(seen[seen >= 0], count, history.cut)
        else:
            rng = np.random.default_rng([self.seed, self.page_number])
            hits = chooser.page(seen[seen >= 0], count, rng)
        shown = [Event("shown", hit.picture, 0, os.fsencode(hit.path), hit.reason) for hit in hits]
        self._journal.record(events + shown)
        return hits

    def _rating_events(self, ratings: Mapping[AnyPath, int | None]) -> list[Event]:
        for path, rating in ratings.items():
            is_number = isinstance(rating, Real) and not isinstance(rating, bool)
            if rating is not None and not (is_number and rating in (1, 2, 3, 4, 5)):
                raise InputError(f"The rating of {path} is {rating!r}. Use 1 (no) to 5 (yes).")
        pictures = self._contents.pictures_at(list(ratings))
        return [
            Event("rated", picture, int(rating or 0), os.fsencode(absolute(path)))
            for picture, (path, rating) in zip(pictures, ratings.items(), strict=True)
        ]


def _returns(unseen: Iterable[Hit]) -> list[Event]:
    return [Event("returned", hit.picture, 0, os.fsencode(hit.path)) for hit in unseen]
