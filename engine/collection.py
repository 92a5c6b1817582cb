"""One folder, with its subfolders, seen through a library."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Self

import numpy as np

from picsift.engine.arrays import Floats
from picsift.engine.checks import whole_number
from picsift.engine.contents import Contents, StrPath
from picsift.engine.examples import Examples
from picsift.engine.features import RECIPES, models
from picsift.engine.history import Journal
from picsift.engine.indexing.indexer import Indexer, IndexReport
from picsift.engine.indexing.scan import existing_folder, require_picture_files
from picsift.engine.progress import Listener, ignore
from picsift.engine.ranking import Ranking
from picsift.engine.session import NO, YES, Session
from picsift.engine.space import read_features
from picsift.engine.status import Status, status
from picsift.engine.strategies import strategy_named
from picsift.errors import InputError
from picsift.store.library import Library
from picsift.store.sessions import Event, SessionInfo


class Collection:
    """A folder of pictures. picsift only ever reads it; all that it learns goes to the library."""

    def __init__(self, folder: StrPath, library: StrPath | None = None) -> None:
        self.folder = existing_folder(folder)
        self.library = Library(library)
        self._contents = Contents(self.folder, self.library)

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
        progress: Listener | None = None,
    ) -> IndexReport:
        """Describe what is new or changed, on `jobs` cores (default: all that are allowed)."""
        _refuse(text=text, regions=regions)
        jobs = None if jobs is None else whole_number("jobs", jobs, 1)
        with self._contents.growing() as on_commit:
            report = Indexer(self.folder, self.library, progress or ignore, on_commit).run(jobs)
            if self.count():
                self._contents.refresh(progress or ignore)  # here, where it shows progress
        return report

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
    ) -> Session:
        """Start a search, or resume the one called `name`, adding any examples to it.

        `strategy` and `seed` default to those of the resumed session, or else to "auto" and 0.
        With `save=False` nothing is stored, and `name` must be that of a stored session.
        """
        _refuse(text=text, weights=weights)
        page_size = whole_number("page_size", page_size, 1)
        seed = None if seed is None else whole_number("seed", seed, 0)
        strategy_named(strategy or "auto")
        examples = Examples(self.library.catalog, save=save)
        given = _example_events(examples, _paths(like), _paths(unlike))

        store = self.library.sessions
        stored: SessionInfo | None
        if save:
            stored = store.open(name, self.folder, strategy or "auto", seed or 0)
        else:
            stored = None if name is None else store.named(name)
        journal = Journal(store, stored, save=save)
        journal.record([e for e in given if journal.history.ratings.get(e.picture) != e.rating])
        session = Session(
            self._contents,
            examples,
            journal,
            strategy=stored.strategy if stored else "auto",
            seed=stored.seed if stored and seed is None else seed or 0,
            page_size=page_size,
        )
        if strategy and strategy != session.strategy:
            session.use(strategy)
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

    def browse(self) -> Ranking:
        """Every picture in the order of its path, for reading in slices."""
        pictures = self.library.catalog.in_path_order(self.folder)
        return Ranking(self._contents, pictures, np.zeros(len(pictures), np.float32))

    def vectors(self, feature: str) -> tuple[list[Path], Floats]:
        """One path and one unit-length row for each picture that has the feature, by path."""
        if feature not in RECIPES:
            raise InputError(f"There is no feature '{feature}'. Choose from: {', '.join(RECIPES)}.")
        pictures = self.library.catalog.pictures(self.folder)
        vectors = read_features(self.library.catalog, [feature], pictures)[feature]
        paths = self._contents.paths(pictures[vectors.any(axis=1)].tolist())
        if len(pictures) and not paths:
            raise InputError(f"No picture here has the feature '{feature}'. {models.advice()}")
        order = sorted(paths, key=lambda picture: paths[picture][0])
        return [paths[picture][0] for picture in order], vectors[np.searchsorted(pictures, order)]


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


def _refuse(**options: object) -> None:
    for name, value in options.items():
        if value:
            raise InputError(f"This version of picsift does not support `{name}`. Leave it out.")
