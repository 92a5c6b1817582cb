"""Every command, strategy and screen on a synthetic collection, in seconds and peak megabytes."""

import csv
import os
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

import picsift
from benchmarks import common
from benchmarks.pseudoterminal import PseudoTerminal
from benchmarks.scale import kind, large, turn_pages
from benchmarks.speed import PICSIFT, WORDS
from benchmarks.timing import Command, compile_picsift
from picsift.engine.strategies import STRATEGIES

QUIET_SECONDS = 3

Figures = Iterator[tuple[str, float]]


def example_in(folder: Path) -> Path:
    """Of a class that has many copies."""
    return max((folder / "0000").iterdir())


def page_seconds(collection: picsift.Collection, name: str, **options: Any) -> float:
    example = example_in(collection.folder)
    session = collection.session(like=example, name=name, **options)
    return median(seconds for seconds, _ in turn_pages(session, example, 7))


def extra_commands(folder: Path) -> Iterator[tuple[str, list[str | Path]]]:
    yield "search by words", ["search", folder, WORDS, "--no-index"]
    yield "search by regions", ["search", folder, "--session", "regions", "--no-index"]


def commands(
    collection: picsift.Collection, scratch: Path
) -> Iterator[tuple[str, list[str | Path]]]:
    folder, real = collection.folder, sorted((collection.folder / "0000").iterdir())
    few = real[:: len(real) // 200]
    quick: list[str | Path] = [folder, "--no-index"]
    pairs = np.random.default_rng(0).choice(np.array(few, object), (300, 2))
    with (scratch / "labels.csv").open("w") as labels, (scratch / "pairs.csv").open("w") as judged:
        csv.writer(labels).writerows([("path", "label"), *((path, kind(path)) for path in few)])
        rows = ((a, b, int(kind(a) == kind(b))) for a, b in pairs)
        csv.writer(judged).writerows([("image_a", "image_b", "level"), *rows])
    yield "rescan", ["index", folder]
    (new := folder / "0000/new.jpg").write_bytes(real[0].read_bytes() + os.urandom(8))
    yield "rescan, one new file", ["index", folder]
    new.unlink()
    collection.index()
    yield "status", ["status", folder]
    yield "search", ["search", *quick, "--like", real[0]]
    yield "search, filtered by size", ["search", *quick, "--like", real[0], "--min-size", "100"]
    yield "search, filtered by path", ["search", *quick, "--like", real[0], "--path", "*1.jpg"]
    yield "export", ["export", *quick, "--session", "auto", "--relevant", "--to", scratch / "a.csv"]
    yield "duplicates", ["duplicates", folder]
    yield "weights", ["weights", folder, "--pairs", scratch / "pairs.csv", "--name", "w"]
    yield "sort", ["sort", folder, "--labels", scratch / "labels.csv", "--out", scratch / "b.csv"]


def in_the_app(collection: picsift.Collection) -> Figures:
    """Synthetic pictures have no thumbnails, so this leaves out their drawing."""
    words: list[str | Path] = [PICSIFT, collection.folder, "--session", "auto"]
    start = time.perf_counter()
    with PseudoTerminal([*words, "--library", collection.library.directory]) as terminal:
        terminal.read_until(lambda: b"found" in terminal.received)
        yield "app, launch", time.perf_counter() - start
        terminal.exchange("", QUIET_SECONDS)  # for the rescan
        yield "app, a page", median(terminal.exchange("\r", 1)[1] for _ in range(5))
        for name, key in (("results", "r"), ("browse", "b")):
            yield f"app, {name}", terminal.exchange(key, QUIET_SECONDS)[1]
            terminal.exchange(key)


@click.command("everything", help=__doc__)
@common.data
@common.library
@click.option("--pictures", "count", default=100_000, show_default=True)
@click.option("--extras", is_flag=True, help="Index for words and regions, and time only those.")
@common.as_json
def command(data: Path, library: str | None, count: int, extras: bool, as_json: bool) -> None:
    compile_picsift()
    with large(data, library, count, extras=extras) as collection, TemporaryDirectory() as scratch:
        collection.index()
        starts = {n: {"strategy": n} for n, s in STRATEGIES.items() if s.needs_regions == extras}
        starts |= {"words": {"text": WORDS}} if extras else {}
        rows = {
            f"a page, {name}": {"seconds": page_seconds(collection, name, **options)}
            for name, options in starts.items()
        }
        environment = {"PICSIFT_LIBRARY": str(collection.library.directory)}
        runs = extra_commands(collection.folder) if extras else commands(collection, Path(scratch))
        for name, words in runs:
            rows[name] = Command([PICSIFT, *words], environment).run()._asdict()
        if not extras:
            rows |= {name: {"seconds": seconds} for name, seconds in in_the_app(collection)}
        for info in collection.sessions():
            collection.library.sessions.delete(info.name)
    common.report(rows, as_json)
