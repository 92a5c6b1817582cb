"""Feedback pages in a large synthetic collection, beside a linear SVM with a flat faiss scan."""

import json
import multiprocessing
import resource
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import Any

import click
import numpy as np

import picsift
from benchmarks import common, synthetic
from benchmarks.find import PAGE_SIZE, PAGES
from picsift.engine.arrays import unit
from picsift.engine.features import RECIPES


@contextmanager
def large(
    data: Path, library: str | None, count: int, *, lean: bool = False, extras: bool = False
) -> Iterator[picsift.Collection]:
    """Its links lie in the library's directory."""
    with TemporaryDirectory() as scratch:
        home = Path(library or scratch).resolve()
        with picsift.Collection(data / "corel5k", home) as real:
            real.index(text=extras, regions=extras)
            synthetic.grow(real, home / f"pictures-{count}", count, lean=lean)
        with picsift.Collection(home / f"pictures-{count}", home) as collection:
            yield collection


def kind(path: Path) -> str:
    return path.name.partition("-")[0]


def examples(folder: Path) -> list[Path]:
    """The first and the middle picture of each rare class."""
    real = sorted((folder / "0000").iterdir())
    rare = [
        [p for p in real if kind(p) == name] for name in synthetic.rare_classes(map(kind, real))
    ]
    return [members[place] for members in rare for place in (0, len(members) // 2)]


Pages = list[tuple[float, float]]
"""Each one's seconds, and the share of it that was wanted."""


def turn_pages(session: picsift.Session, example: Path, count: int) -> Pages:
    """A simulated user marks the example's kind yes, and the rest no."""
    pages = []
    for _ in range(count):
        start = time.perf_counter()
        page = session.next_page()
        seconds = time.perf_counter() - start
        pages.append((seconds, mean(kind(hit.path) == kind(example) for hit in page)))
        session.rate({h.path: 5 if kind(h.path) == kind(example) else 1 for h in page})
    return pages


def search(
    collection: picsift.Collection,
    example: Path,
    options: Mapping[str, Any],
    is_exact: bool = False,
) -> Pages:
    session = collection.session(like=example, **options)
    session.is_exact = is_exact
    pages = turn_pages(session, example, PAGES)
    if session.name:
        collection.library.sessions.delete(session.name)
    return pages


def summed_up(searches: Iterable[Pages]) -> dict[str, float]:
    times, shares = zip(*(page for pages in searches for page in pages), strict=True)
    return {"seconds": median(times), "mean_seconds": mean(times), "found": mean(shares)}


def searches(folder: Path, library: Path, options: Mapping[str, Any]) -> dict[str, float]:
    """With the peak memory of the process."""
    with picsift.Collection(folder, library) as collection:
        figures = summed_up(search(collection, example, options) for example in examples(folder))
    return figures | {"peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000}


def in_a_new_process(
    collection: picsift.Collection, options: Mapping[str, Any]
) -> dict[str, float]:
    # By way of a fork server, or the peak of this process would count as its own.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as pool:
        return pool.submit(
            searches, collection.folder, collection.library.directory, options
        ).result()


def overlap(collection: picsift.Collection) -> float:
    """How much of the exactly best page the shortlist's has, after five pages of marks."""
    shares = []
    for example in examples(collection.folder):
        session = collection.session(like=example, save=False)
        turn_pages(session, example, PAGES // 2)
        best = [hit for hit in session.ranking()[: PAGES * PAGE_SIZE] if not session.rating(hit)]
        shares.append(
            len({h.path for h in best[:PAGE_SIZE]} & {h.path for h in session.next_page()})
        )
    return mean(shares) / PAGE_SIZE


def peer(collection: picsift.Collection) -> Callable[[Path], Pages]:
    """It holds all in memory, and looks up no paths."""
    import faiss

    from benchmarks.baselines import linear_svm

    catalog, recipe = collection.library.catalog, RECIPES["visual"]
    index, keys = faiss.IndexFlatIP(384), []
    for batch in catalog.batches([recipe], catalog.pictures(collection.folder), 16384):
        found, codes = catalog.vectors(recipe, batch)
        index.add(unit(codes))
        keys += found.tolist()
    paths = {
        key: Path(raw.decode()) for raw, key in collection.library.files.all(collection.folder)
    }
    rows = {paths[key]: row for row, key in enumerate(keys)}

    def its_search(example: Path) -> Pages:
        marks, pages = {rows[example]: True}, []
        for _ in range(PAGES):
            start = time.perf_counter()
            vectors, liked = index.reconstruct_batch(list(marks)), np.array(list(marks.values()))
            direction = linear_svm(vectors[liked], vectors[~liked])
            best = index.search(direction[None], len(marks) + PAGE_SIZE)[1][0]
            page = [row for row in best.tolist() if row not in marks][:PAGE_SIZE]
            seconds = time.perf_counter() - start
            marks |= {row: kind(paths[keys[row]]) == kind(example) for row in page}
            pages.append((seconds, mean(marks[row] for row in page)))
        return pages

    return its_search


def beside_rivals(collection: picsift.Collection, options: Mapping[str, Any]) -> dict[str, float]:
    """They take turns, so that a busy minute slows all alike."""
    its_search = peer(collection)
    turns = [
        (search(collection, one, options), its_search(one), search(collection, one, options, True))
        for one in examples(collection.folder)
    ]
    ours, theirs, exact = map(summed_up, zip(*turns, strict=True))
    return ours | {
        "speedup": theirs["seconds"] / ours["seconds"],
        "mean_speedup": theirs["mean_seconds"] / ours["mean_seconds"],
        "found_ratio": ours["found"] / exact["found"],
        "same_as_exact": overlap(collection),
        "exact_seconds": exact["seconds"],
        "peer_seconds": theirs["seconds"],
        "peer_found": theirs["found"],
    }


@click.command("scale", help=__doc__)
@common.data
@common.library
@click.option("--pictures", "count", default=1_000_000, show_default=True)
@click.option("--lean", is_flag=True, help="Only `visual` and `colour`, no files, and no rivals.")
@common.as_json
def command(data: Path, library: str | None, count: int, lean: bool, as_json: bool) -> None:
    with large(data, library, count, lean=lean) as collection:
        options: dict[str, Any] = {
            "weights": "visual=1.7,colour=0.65" if lean else None,
            "save": False,
        }
        start = time.perf_counter()
        collection.session(**options).next_page()
        figures = {"pictures": count, "seconds_to_prepare": time.perf_counter() - start}
        figures |= in_a_new_process(collection, options)
        stored = in_a_new_process(collection, options | {"save": True})
        figures["seconds_if_stored"] = stored["seconds"]
        if not lean:
            figures |= beside_rivals(collection, options)
    rounded = {name: round(value, 4) for name, value in figures.items()}
    if as_json:
        print(json.dumps(rounded, indent=2))
    else:
        common.report({"scale": rounded}, as_json)
