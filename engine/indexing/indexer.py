"""Bringing the catalogue up to date with a folder."""

import os
import random
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from picsift.engine.features import BUILT_IN, RECIPES, models
from picsift.engine.imaging.formats import means_to_read
from picsift.engine.imaging.look import look_the_same
from picsift.engine.indexing.reader import Outcome, Reader
from picsift.engine.indexing.scan import UNSEEN, scan
from picsift.engine.indexing.workers import allowed_cores
from picsift.engine.progress import Listener, Stage
from picsift.errors import ModelUnavailable
from picsift.store.library import Library
from picsift.store.records import FileRecord, PictureRecord

# Commits start early, so that there is soon something to show, and then slow down to this pace.
FIRST_COMMIT_SECONDS = 0.25
COMMIT_SECONDS = 3.0


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str


@dataclass
class IndexReport:
    """What one run did."""

    described: int = 0
    """Files that were decoded and described."""
    recognised: int = 0
    """Files that were moved, copied or touched, and whose picture the library already had."""
    skipped: list[Skipped] = field(default_factory=list)
    model_problem: str | None = None
    """Why the run had only the built-in features, if it had."""


class Indexer:
    def __init__(
        self,
        folder: Path,
        library: Library,
        listener: Listener,
        on_commit: Callable[[Iterable[bytes]], None],
    ) -> None:
        self._folder = folder
        self._catalog = library.catalog
        self._lineage = library.lineage
        self._thumbnails = library.thumbnails
        self._listener = listener
        self._on_commit = on_commit
        self._report = IndexReport()

    def run(self, jobs: int | None) -> IndexReport:
        changed = self._look()
        incomplete = self._catalog.lacking(self._folder, RECIPES.values())
        if not changed and not incomplete:
            return self._report
        graph, recipes = None, RECIPES
        try:
            graph = models.obtain(self._listener)
        except ModelUnavailable as error:
            self._report.model_problem, recipes = str(error), BUILT_IN
            incomplete = self._catalog.lacking(self._folder, recipes.values())
        paths = sorted({*changed, *incomplete})
        if not paths:
            return self._report
        # In a shuffled order, whatever is done so far is a fair sample of the whole folder.
        random.Random(0).shuffle(paths)
        described = self._catalog.described(recipes.values())
        reader = Reader(jobs or allowed_cores(), graph, described, self._thumbnails)
        name = "Indexing" if graph else "Indexing without the model"
        self._read(reader, paths, Stage(self._listener, name, len(paths), "files"))
        return self._report

    def _look(self) -> list[bytes]:
        """Scan the folder, and return the paths that are new or changed."""
        looking = Stage(self._listener, "Looking for pictures", unit="files")
        listing = scan(self._folder, looking.report)
        changed = self._catalog.reconcile(
            self._folder, listing.paths, listing.stamps, means_to_read()
        )
        problems = listing.problems
        unseen = [
            FileRecord(path, UNSEEN, None, problems[path]) for path in changed if path in problems
        ]
        self._commit([Outcome(file) for file in unseen])
        return [path for path in changed if path not in problems]

    def _read(self, reader: Reader, paths: Sequence[bytes], stage: Stage) -> None:
        batch: list[Outcome] = []
        done, interval, last_commit = 0, FIRST_COMMIT_SECONDS, time.monotonic()
        try:
            with closing(reader.read(paths)) as stream:
                for outcomes in stream:
                    batch += outcomes
                    done += len(outcomes)
                    if batch and time.monotonic() - last_commit > interval:
                        self._commit(batch)
                        batch, interval = [], min(1.5 * interval, COMMIT_SECONDS)
                        last_commit = time.monotonic()
                    stage.report(done)
        finally:
            self._commit(batch)

    def _commit(self, outcomes: Sequence[Outcome]) -> None:
        if not outcomes:
            return
        self._catalog.add([file for file, _ in outcomes], self._with_families(outcomes))
        for file, picture in outcomes:
            if file.problem:
                self._report.skipped.append(Skipped(Path(os.fsdecode(file.path)), file.problem))
            elif picture:
                self._report.described += 1
            else:
                self._report.recognised += 1
        self._on_commit(file.path for file, _ in outcomes)

    def _with_families(self, outcomes: Sequence[Outcome]) -> list[PictureRecord]:
        """The new pictures. One that looks as its file did before joins that picture's family."""
        pictures = {file.path: picture for file, picture in outcomes if picture}
        for path, family, look in self._lineage.predecessors(list(pictures)):
            if look_the_same(look, pictures[path].look):
                pictures[path] = pictures[path]._replace(family=family)
        return list(pictures.values())
