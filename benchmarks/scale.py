"""Feedback pages in a large synthetic collection, beside a linear SVM with a flat faiss scan."""

import json
import multiprocessing
import resource
import time
from collections.abc import Iterator, Mapping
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


def searches(
    folder: Path, library: Path, options: Mapping[str, Any], *, is_exact: bool = False
) -> dict[str, float]:
    """Seconds a page, the share found, and the peak memory of the process so far."""
    times, hits = [], []
    with picsift.Collection(folder, library) as collection:
        for example in examples(folder):
            session = collection.session(like=example, **options)
            session.is_exact = is_exact
            for _ in range(PAGES):
                start = time.perf_counter()
                page = session.next_page()
                times.append(time.perf_counter() - start)
                hits += [kind(hit.path) == kind(example) for hit in page]
                session.rate({h.path: 5 if kind(h.path) == kind(example) else 1 for h in page})
            if session.name:
                collection.library.sessions.delete(session.name)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    seconds = {"seconds": median(times), "mean_seconds": mean(times)}
    return seconds | {"found": mean(hits), "peak_mb": peak}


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
        for _ in range(PAGES // 2):
            session.rate(
                {h.path: 5 if kind(h.path) == kind(example) else 1 for h in session.next_page()}
            )
        best = [hit for hit in session.ranking()[: PAGES * PAGE_SIZE] if not session.rating(hit)]
        shares.append(
            len({h.path for h in best[:PAGE_SIZE]} & {h.path for h in session.next_page()})
        )
    return mean(shares) / PAGE_SIZE


def peer(collection: picsift.Collection) -> dict[str, float]:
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
    rows, times, hits = {paths[key]: row for row, key in enumerate(keys)}, [], []
    for example in examples(collection.folder):
        marks = {rows[example]: True}
        for _ in range(PAGES):
            start = time.perf_counter()
            vectors, liked = index.reconstruct_batch(list(marks)), np.array(list(marks.values()))
            direction = linear_svm(vectors[liked], vectors[~liked])
            best = index.search(direction[None], len(marks) + PAGE_SIZE)[1][0]
            page = [row for row in best.tolist() if row not in marks][:PAGE_SIZE]
            times.append(time.perf_counter() - start)
            marks |= {row: kind(paths[keys[row]]) == kind(example) for row in page}
            hits += [marks[row] for row in page]
    return {"seconds": median(times), "found": mean(hits)}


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
        ours = in_a_new_process(collection, options)
        figures |= ours | {
            "seconds_if_stored": in_a_new_process(collection, options | {"save": True})["seconds"]
        }
        if not lean:
            exact = searches(
                collection.folder, collection.library.directory, options, is_exact=True
            )
            theirs = peer(collection)
            figures |= {
                "speedup": theirs["seconds"] / ours["seconds"],
                "found_ratio": ours["found"] / exact["found"],
                "same_as_exact": overlap(collection),
                "exact_seconds": exact["seconds"],
                "peer_seconds": theirs["seconds"],
                "peer_found": theirs["found"],
            }
    rounded = {name: round(value, 4) for name, value in figures.items()}
    if as_json:
        print(json.dumps(rounded, indent=2))
    else:
        common.report({"scale": rounded}, as_json)
