"""One folder, with its subfolders, seen through a library."""

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from picsift.engine import available
from picsift.engine import weights as weighting
from picsift.engine.arrays import Floats, unit
from picsift.engine.cases import Means
from picsift.engine.checks import whole_number
from picsift.engine.contents import Contents, StrPath
from picsift.engine.examples import Examples
from picsift.engine.features import RECIPES
from picsift.engine.filters import Filter
from picsift.engine.history import Journal
from picsift.engine.imports import add_feature, given_vectors
from picsift.engine.indexing.scan import existing_folder, require_picture_files
from picsift.engine.memory import Memory
from picsift.engine.progress import Listener, ignore
from picsift.engine.query import tidy
from picsift.engine.ranking import Ranking
from picsift.engine.region_cache import RegionCache
from picsift.engine.scope import Scope
from picsift.engine.session import Session
from picsift.engine.space import Lens
from picsift.engine.stars import NO, YES
from picsift.engine.status import Status, status
from picsift.engine.strategies import strategy_named
from picsift.engine.words import Words
from picsift.errors import InputError, ModelUnavailable
from picsift.store.library import Library
from picsift.store.sessions import Event, SessionInfo
from picsift.store.weightings import Weighting

if TYPE_CHECKING:
    from picsift.engine.comparing import Comparison
    from picsift.engine.duplicates import Duplicates
    from picsift.engine.indexing.cluster import Cluster
    from picsift.engine.indexing.indexer import IndexReport
    from picsift.engine.sorting.sorter import Sorter


class Collection:
    """A folder of pictures. picsift only ever reads it; all that it learns goes to the library."""

    def __init__(self, folder: StrPath, library: StrPath | None = None) -> None:
        self.folder = existing_folder(folder)
        self.library = Library(library)
        self._contents = Contents(self.folder, self.library)
        self.words = Words(self._contents)
        self.regions = RegionCache(self._contents)
        self._memory = Memory(self.library.memory, None, save=False)  # for all unstored sessions

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.library.close()

    def index(
        self,
        text: bool = False,
        regions: bool = False,
        *,
        jobs: int | None = None,
        device: str = "cpu",
        scheduler: str | None = None,
        progress: Listener | None = None,
    ) -> "IndexReport":
        """Describe what is new or changed, on `jobs` cores (default: all that are allowed).

        `text` adds search by words, for good, and downloads its model if need be. `regions`
        likewise adds the search for small things.
        """
        from picsift.engine.indexing.indexer import Indexer

        jobs = None if jobs is None else whole_number("jobs", jobs, 1)
        if regions:
            self.regions.subscribe()
        with self._contents.growing() as on_commit, _cluster(scheduler) as cluster:
            indexer = Indexer(
                self.folder, self.library, progress or ignore, on_commit, device, cluster
            )
            report = indexer.run(jobs, text=bool(text))
            if self._inherit_subscriptions():
                indexer.run(jobs)
            if self.count():
                space = self._contents.refresh(progress or ignore)  # here, where it shows progress
                if space and space.shares["regions"]:
                    self.regions.of(space, progress or ignore)
        if regions and report.model_problem:
            raise ModelUnavailable(f"{report.model_problem} Regions need that model.")
        if text and report.text_problem:
            raise ModelUnavailable(
                f"{report.text_problem} `picsift models --help` says how to carry it to a machine "
                "with no network."
            )
        return report

    def _inherit_subscriptions(self) -> bool:
        """A folder that has moved goes on getting words and regions. Says if that is news."""
        extras = self.library.extras
        features = extras.stranded() - extras.subscribed(self.folder)
        coverage = available.coverage(self.library, self.folder, RECIPES) if features else {}
        inherited = [name for name in features if 2 * coverage[name].pictures > self.count()]
        for feature in inherited:
            extras.subscribe(self.folder, feature)
        return bool(inherited)

    def require_pictures(self) -> None:
        """Raise, with the cause, unless some picture in the folder is indexed."""
        if not self.count():
            require_picture_files(self.folder)
            reasons = "".join(f" ({skipped.reason})" for skipped in self.status().skipped[:1])
            raise InputError(
                f"No picture in {self.folder} could be read{reasons}. `picsift status` has more."
            )

    def count(self) -> int:
        """How many distinct pictures are indexed and present."""
        return self.library.catalog.counts(self.folder)[1]

    def status(self) -> Status:
        return status(self.library, self.folder)

    def session(
        self,
        text: str | None = None,
        like: StrPath | Iterable[StrPath] | None = None,
        unlike: StrPath | Iterable[StrPath] | None = None,
        strategy: str | None = None,
        weights: str | None = None,
        page_size: int = 12,
        seed: int | None = None,
        name: str | None = None,
        save: bool = True,
        filter: Filter | None = None,
    ) -> Session:
        """Start a search, or resume the one called `name`, adding any words and examples to it.

        `strategy`, `weights` and `seed` default to those of the resumed session. With
        `save=False` nothing is stored, and `name` must be that of a stored session.
        """
        page_size = whole_number("page_size", page_size, 1)
        seed = None if seed is None else whole_number("seed", seed, 0)
        strategy_named(strategy or "auto")
        Scope(self._contents, filter)
        if weights:
            weighting.check(self.library, self.folder, weights)
        if text is not None:
            self.words.check(text)
        examples = Examples(self.library, self.folder, save=save)
        given = _example_events(examples, _paths(like), _paths(unlike))

        store = self.library.sessions
        stored: SessionInfo | None
        if save:
            stored = store.open(name, self.folder, strategy or "auto", seed or 0)
        else:
            stored = None if name is None else store.named(name)
        journal = Journal(store, stored, save=save)
        news = [e for e in given if journal.history.ratings.get(e.picture) != e.rating]
        if text is not None and tidy(text) != journal.history.words:
            news.append(Event("words", value=tidy(text)))
        journal.record(news)
        memory = Memory(self.library.memory, stored.id, save=save) if stored else self._memory
        session = Session(
            Means(self._contents, examples, self.words, memory, self.regions),
            journal,
            Lens(stored.weights, self._contents.home(stored.folder, journal.history.paths))
            if stored
            else Lens(),
            strategy=stored.strategy if stored else "auto",
            seed=stored.seed if stored and seed is None else seed or 0,
            page_size=page_size,
        )
        session.filter = filter
        if strategy and strategy != session.strategy:
            session.use(strategy)
        if weights is not None and (weights or None) != session.weights:
            session.compare_by(weights)
        return session

    def sessions(self) -> list[SessionInfo]:
        """Your stored sessions of this folder, the most recently used first.

        A session whose own folder is gone counts if this one has that name, or its pictures.
        """
        store = self.library.sessions
        sessions = store.all()
        homeless = {info.name for info in sessions if not os.path.exists(info.folder)}
        moved = {info.name for info in sessions if info.folder.name == self.folder.name} & homeless
        if homeless:
            rated = {key: homeless.intersection(names) for key, names in store.rated().items()}
            for key in self._contents.paths(key for key, names in rated.items() if names):
                moved |= rated[key]
        return [info for info in sessions if info.folder == self.folder or info.name in moved]

    def comparison(self, name: str, learner: str = "least-squares") -> "Comparison":
        """Teach the weights called `name` what "similar" means, or go on with that."""
        from picsift.engine.comparing import Comparison

        return Comparison(self._contents, name, learner)

    def weights(self) -> list[Weighting]:
        """Your named weights, the most recently changed first."""
        return self.library.weightings.all()

    def delete_weights(self, name: str) -> None:
        """With the judgements that they were learned from."""
        self.library.weightings.delete(name)

    def add_metadata(self, table: StrPath, *, force: bool = False) -> dict[str, str]:
        """Store each column beside `path` as a feature. Returns each one's kind, by name."""
        from picsift.engine import metadata

        columns = metadata.read(self._contents, table, force=force)
        metadata.store(self.library, columns)
        return {name: column.kind for name, column in columns.items()}

    def sorter(self, name: str | None = None) -> "Sorter":
        """Start or resume a sort. With no name, it is this folder's own."""
        from picsift.engine.sorting.sorter import Sorter

        return Sorter(self._contents, name)

    def forget(self, *names: str, undo: bool = False) -> int:
        """Reset the memory: these sessions, or all of yours, stay but no longer teach others."""
        return self.library.sessions.forget(names, undo=undo)

    def browse(self, filter: Filter | None = None) -> Ranking:
        """Every picture in the order of its path, for reading in slices."""
        scope = Scope(self._contents, filter)
        pictures = scope.pictures()
        return Ranking(scope, pictures, np.zeros(len(pictures), np.float32))

    def duplicates(self, *, progress: Listener | None = None) -> "Duplicates":
        from picsift.engine.duplicates import find_duplicates  # with Pillow and scipy

        return find_duplicates(self._contents, progress or ignore)

    def vectors(self, feature: str, *, as_given: bool = False) -> tuple[list[Path], Floats]:
        """One path and one unit-length row for each picture that has the feature, by path.

        With `as_given`, an imported feature's rows keep their lengths.
        """
        catalog = self.library.catalog
        if available.known(feature, available.comparable(self.library)) in RECIPES:
            pictures, codes = catalog.vectors(RECIPES[feature], catalog.pictures(self.folder))
            values = codes.astype(np.float32)
        else:
            pictures, values = given_vectors(self.library, feature)
        paths = self._contents.paths(pictures.tolist())
        if not paths and self.count():
            raise available.lacked(feature)
        rows = {picture: row for row, picture in enumerate(pictures.tolist())}
        order = sorted(paths, key=lambda picture: paths[picture][0])
        values = values[[rows[key] for key in order]]
        is_raw = as_given and feature not in RECIPES
        return [paths[key][0] for key in order], values if is_raw else unit(values)

    def add_feature(
        self, name: str, paths: Sequence[StrPath], vectors: ArrayLike, *, force: bool = False
    ) -> int:
        """Store your own vectors, a row for each path, and return how many pictures got one."""
        return add_feature(self._contents, name, list(paths), vectors, force=force)


def _cluster(scheduler: str | None) -> "AbstractContextManager[Cluster | None]":
    if scheduler is None:
        return nullcontext()
    from picsift.engine.indexing.cluster import Cluster

    return Cluster(scheduler)


def _paths(given: StrPath | Iterable[StrPath] | None) -> list[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())


def _example_events(examples: Examples, like: list[StrPath], unlike: list[StrPath]) -> list[Event]:
    events: dict[int, Event] = {}
    for rating, group in ((YES, like), (NO, unlike)):
        for example in group:
            picture, path = examples.admit(example)
            if picture in events and events[picture].rating != rating:
                raise InputError(f"{example} is given as both like and unlike. Drop one of them.")
            events[picture] = Event("example", picture, rating, os.fsencode(path))
    return list(events.values())
