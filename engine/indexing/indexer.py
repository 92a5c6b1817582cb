"""Bringing the catalogue up to date with a folder."""

import os
import time
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from picsift.engine.arrays import locate
from picsift.engine.features import BUILT_IN
from picsift.engine.features.models import PICTURE_MODEL, REGION_PASS, WORD_MODEL, Model
from picsift.engine.features.runtime import PROVIDERS
from picsift.engine.imaging.formats import means_to_read
from picsift.engine.imaging.look import look_the_same
from picsift.engine.indexing.backlog import Backlog
from picsift.engine.indexing.reader import Outcome, Reader, Task
from picsift.engine.indexing.scan import Scan
from picsift.engine.indexing.scouts import scan_side_by_side
from picsift.engine.indexing.workers import NO_MODEL, Workers, allowed_cores
from picsift.engine.parallel import THREADS
from picsift.engine.progress import Listener, Stage
from picsift.engine.status import Skipped
from picsift.errors import InputError, ModelUnavailable
from picsift.store.library import Library
from picsift.store.records import FileRecord, PictureRecord

if TYPE_CHECKING:
    from picsift.engine.indexing.cluster import Cluster

# Commits start early, so that there is soon something to show, and then slow down to this pace.
FIRST_COMMIT_SECONDS = 0.25
COMMIT_SECONDS = 3.0
MANY_FILES = 30_000  # from here on, starting processes for a rescan pays
FOR_WORDS = "Indexing for words"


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
    text_problem: str | None = None
    """Why pictures that should have got the `text` feature did not."""


class Indexer:
    def __init__(
        self,
        folder: Path,
        library: Library,
        listener: Listener,
        on_commit: Callable[[Iterable[bytes]], None] = lambda _: None,
        device: str = "cpu",
        cluster: "Cluster | None" = None,
    ) -> None:
        if device not in PROVIDERS:
            raise InputError(f"There is no device '{device}'. Choose: {', '.join(PROVIDERS)}.")
        self._folder, self._device, self._cluster = folder, device, cluster
        self._catalog = library.catalog
        self._extras = library.extras
        self._lineage = library.lineage
        self._thumbnails = library.thumbnails
        self._listener = listener
        self._on_commit = on_commit
        self._report = IndexReport()
        self._replaced: list[tuple[int, int]] = []

    def run(self, jobs: int | None, *, text: bool = False) -> IndexReport:
        """Only `text` may download the word model. A folder that has had it keeps getting it."""
        if self._device != "cpu" and not self._cluster:  # even if there turns out to be no work
            trial = {PICTURE_MODEL.module: PICTURE_MODEL.obtain(self._listener)}
            with Workers(1, trial, device=self._device) as workers:
                workers.try_to_start()
        paths, graphs = self.look(jobs), []
        has_changed = bool(paths)
        paths.update(self.lacking(BUILT_IN))
        wanted = self._extras.subscribed(self._folder) | ({"text"} if text else set())
        extras = [model for model in (WORD_MODEL, REGION_PASS) if wanted & model.recipes.keys()]
        for model in (PICTURE_MODEL, *extras):
            lacking = self.lacking(model.recipes)
            is_asked_for = text and model is WORD_MODEL
            if (has_changed or lacking or is_asked_for) and (graph := self._graph(model, text)):
                paths.update(lacking)
                graphs.append((model, graph))
        return self.describe(paths, graphs, jobs, _stage_name([model for model, _ in graphs]))

    def describe(
        self,
        paths: Backlog,
        graphs: Sequence[tuple[Model, Path]],
        jobs: int | None,
        name: str,
        *,
        with_thumbnails: bool = True,
    ) -> IndexReport:
        """Give these files what they lack of the built-in features and the models'."""
        if paths:
            recipes = {NO_MODEL: BUILT_IN} | {model.module: model.recipes for model, _ in graphs}
            described = {by: self._catalog.described(some.values()) for by, some in recipes.items()}
            task = Task({model.module: graph for model, graph in graphs}, described, self._device)
            keep = self._thumbnails.write
            if self._cluster:
                stream = self._cluster.read(task, keep, paths)
            else:
                reader = Reader(jobs or allowed_cores(), task, keep if with_thumbnails else None)
                stream = reader.read(paths)
            self._read(stream, Stage(self._listener, name, len(paths), "files"))
            self._unite_families()
        return self._report

    def lacking(self, recipes: Mapping[str, str]) -> Backlog:
        return Backlog(self._folder, self._catalog.lacking(self._folder, recipes.values()))

    def _graph(self, model: Model, text: bool) -> Path | None:
        if model is REGION_PASS:
            return model.cached()
        try:
            if model is PICTURE_MODEL:
                return model.obtain(self._listener)
            if not text:
                return model.require("pictures")
            graph = model.obtain(self._listener)
            self._extras.subscribe(self._folder, "text")
            return graph
        except ModelUnavailable as error:
            if model is PICTURE_MODEL:
                self._report.model_problem = str(error)
            else:
                self._report.text_problem = str(error)
            return None

    def look(self, jobs: int | None) -> Backlog:
        """Scan the folder, and return the paths that are new or changed.

        Files that are gone or changed are hidden, never deleted, and show again if they return.
        """
        looking, count = Stage(self._listener, "Looking for pictures", unit="files"), 0
        means = means_to_read()
        stamps, was_present = self._catalog.stamps(self._folder, means)
        is_present, changed, unseen = np.zeros_like(was_present), Backlog(self._folder), []
        scouts = min(jobs or THREADS, THREADS) if len(stamps) >= MANY_FILES else 1
        for listing in (
            scan_side_by_side(self._folder, scouts) if scouts > 1 else Scan(self._folder)
        ):
            places = locate(stamps, listing.stamps)
            is_present[places[places >= 0]] = True
            for new in np.flatnonzero(places < 0).tolist():
                if problem := listing.problems.get(path := listing.paths[new]):
                    unseen.append(Outcome(FileRecord(path, listing.stamps[new], None, problem)))
                else:
                    changed.update([path])
            count += len(listing.paths) - len(listing.problems)
            looking.report(count)
        flipped = is_present != was_present
        self._catalog.set_present(self._folder, means, stamps[flipped], is_present[flipped])
        self._commit(unseen)
        return changed

    def _read(self, stream: Generator[list[Outcome]], stage: Stage) -> None:
        batch: list[Outcome] = []
        done, interval, last_commit = 0, FIRST_COMMIT_SECONDS, time.monotonic()
        try:
            with closing(stream):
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
        keys = {file.path: file.picture for file, _ in outcomes if file.picture is not None}
        for path, earlier, family, look in self._lineage.predecessors(list(keys)):
            if path in pictures and look_the_same(look, pictures[path].look):
                pictures[path] = pictures[path]._replace(family=family)
            if earlier != keys[path]:
                self._replaced.append((earlier, keys[path]))
        return list(pictures.values())

    def _unite_families(self) -> None:
        """For a file that was replaced by an edit which the library knew already. This waits
        until all files are seen, lest frames that were only renumbered be taken for edits.
        """
        pairs, self._replaced = self._replaced, []
        found = self._lineage.successions(self._folder, pairs) if pairs else []
        if alike := [families for families, old, new in found if look_the_same(old, new)]:
            self._lineage.unite(alike)


def _stage_name(models: Sequence[Model]) -> str:
    if WORD_MODEL in models:
        return FOR_WORDS
    if REGION_PASS in models:
        return "Indexing regions"
    return "Indexing" if models else "Indexing without the model"
