"""Bringing the catalogue up to date with a folder."""

import os
import random
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from picsift.engine.features import BUILT_IN, RECIPES, models
from picsift.engine.indexing.reader import Outcome, Reader
from picsift.engine.indexing.scan import scan
from picsift.engine.indexing.workers import allowed_cores
from picsift.engine.progress import Listener, Stage
from picsift.errors import ModelUnavailable
from picsift.store.catalog import Catalog, FileRecord
from picsift.store.library import Library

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


def index(folder: Path, library: Library, jobs: int | None, listener: Listener) -> IndexReport:
    catalog, report = library.catalog, IndexReport()
    listing = scan(folder, Stage(listener, "Looking for pictures", unit="files").report)
    paths = catalog.reconcile(folder, listing.paths, listing.stamps)
    unlisted = [FileRecord(path, None, problem=why) for path, why in listing.problems.items()]
    _commit(catalog, report, [Outcome(file) for file in unlisted])
    del listing
    incomplete = catalog.lacking(folder, RECIPES.values())
    if not paths and not incomplete:
        return report

    graph, recipes = None, RECIPES
    try:
        graph = models.obtain(listener)
    except ModelUnavailable as error:
        report.model_problem, recipes = str(error), BUILT_IN
        incomplete = catalog.lacking(folder, recipes.values())
    paths = sorted({*paths, *incomplete})
    # In a shuffled order, whatever is done so far is a fair sample of the whole folder.
    random.Random(0).shuffle(paths)
    described = catalog.described(recipes.values())
    reader = Reader(jobs or allowed_cores(), graph, described, library.thumbnails)
    name = "Indexing" if graph else "Indexing without the model"
    _read(reader, paths, catalog, report, Stage(listener, name, len(paths), "files"))
    return report


def _read(
    reader: Reader, paths: Sequence[bytes], catalog: Catalog, report: IndexReport, stage: Stage
) -> None:
    batch: list[Outcome] = []
    done, interval, last_commit = 0, FIRST_COMMIT_SECONDS, time.monotonic()
    try:
        with closing(reader.read(paths)) as stream:
            for outcomes in stream:
                batch += outcomes
                done += len(outcomes)
                if batch and time.monotonic() - last_commit > interval:
                    _commit(catalog, report, batch)
                    batch, last_commit = [], time.monotonic()
                    interval = min(1.5 * interval, COMMIT_SECONDS)
                stage.report(done)
    finally:
        _commit(catalog, report, batch)


def _commit(catalog: Catalog, report: IndexReport, outcomes: Sequence[Outcome]) -> None:
    if not outcomes:
        return
    catalog.add([file for file, _ in outcomes], [picture for _, picture in outcomes if picture])
    for file, picture in outcomes:
        if file.problem:
            report.skipped.append(Skipped(Path(os.fsdecode(file.path)), file.problem))
        elif picture:
            report.described += 1
        else:
            report.recognised += 1
