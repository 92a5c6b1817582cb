"""Searches from nothing, by a simulated user who gives noisy stars."""

import csv
import itertools
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

import picsift
from benchmarks import common
from benchmarks.find import PAGE_SIZE, Search

WAYS = {
    "random": "",
    "plain GA": "evolve:0",
    "GA after a tour": "evolve:0.01",
    "evolve": "evolve",
    "SVM alone": "evolve:1",
    "auto": "auto",
}
NOISE = 0.7  # stars
ENOUGH, MOST_PAGES, PLOTTED_PAGES, EMOTION_PAGES = 10, 100, 10, 5
SEEDS = 50
DIMENSIONS = 10
RANKS = 0.02, 0.1, 0.25, 0.5  # the share of a pool that deserves five stars, four or more, ...
FUNCTIONS = {
    "sphere": lambda points: (points**2).sum(axis=1),
    "rastrigin": lambda points: (points**2 + 10 - 10 * np.cos(2 * np.pi * points)).sum(axis=1),
}


class Taste(NamedTuple):
    stars: Mapping[Path, float]
    """What each picture deserves. Five stars are wanted."""
    seed: int
    weights: str | None = None


class AtRandom:
    def __init__(self, paths: list[Path], seed: int) -> None:
        self._paths = (paths[row] for row in np.random.default_rng(seed).permutation(len(paths)))

    def next_page(self) -> list[picsift.Hit]:
        return [picsift.Hit(path, 0) for path in itertools.islice(self._paths, PAGE_SIZE)]

    def rate(self, ratings: Mapping[Path, int]) -> None:
        pass


def pages(collection: picsift.Collection, strategy: str, taste: Taste) -> Iterator[list[Path]]:
    search: Search = AtRandom(list(taste.stars), taste.seed)
    if strategy:
        search = collection.session(
            strategy=strategy, weights=taste.weights, seed=taste.seed, save=False
        )
    rng = np.random.default_rng([1, taste.seed])
    while page := [hit.path for hit in search.next_page()]:
        yield page
        stars = [taste.stars[path] for path in page] + rng.normal(0, NOISE, len(page))
        search.rate(dict(zip(page, np.rint(stars).clip(1, 5).astype(int).tolist(), strict=True)))


def search(collection: picsift.Collection, strategy: str, taste: Taste) -> tuple[int, list[float]]:
    """The ratings until enough are found, and the mean true stars of the first pages."""
    stars: list[float] = []
    for number, page in enumerate(pages(collection, strategy, taste), 1):
        stars += [taste.stars[path] for path in page]
        if number == MOST_PAGES or (number >= PLOTTED_PAGES and stars.count(5) >= ENOUGH):
            break
    needed = int((np.cumsum(np.equal(stars, 5)) < ENOUGH).sum()) + 1
    return needed, np.reshape(stars, (-1, PAGE_SIZE))[:PLOTTED_PAGES].mean(axis=1).tolist()


def class_tastes(paths: list[Path]) -> list[Taste]:
    return [
        Taste({path: 5 if path.parent == kind else 1 for path in paths}, seed)
        for seed, kind in enumerate(sorted({path.parent for path in paths}) * 2)
    ]


def function_tastes(collection: picsift.Collection, paths: list[Path], name: str) -> list[Taste]:
    """Each picture stands for a random point, by way of an imported feature."""
    points = np.random.default_rng(0).uniform(-5.12, 5.12, (len(paths), DIMENSIONS))
    collection.add_feature("point", paths, points)
    values = FUNCTIONS[name](points)
    stars = 5 - np.searchsorted(np.quantile(values, RANKS), values)
    return [Taste(dict(zip(paths, stars, strict=True)), seed, "point") for seed in range(SEEDS)]


def emotions(data: Path) -> dict[str, dict[Path, float]]:
    """For each emotion, the share of each painting's votes that went to it."""
    paths = {path.name: path for path in sorted((data / "abstract").glob("*/*"))}
    with (data / "labels/abstract_votes.csv").open() as file:
        rows = {paths[row.pop("filename")]: row for row in csv.DictReader(file)}
    return {
        emotion: {
            path: int(row[emotion]) / sum(map(int, row.values())) for path, row in rows.items()
        }
        for emotion in next(iter(rows.values()))
    }


def mean_vote(collection: picsift.Collection, strategy: str, shares: dict[Path, float]) -> float:
    """On the pages after the first. The paintings at the 95th percentile get five stars."""
    top = np.quantile(list(shares.values()), 0.95)
    stars = {path: 1 + 4 * min(share / top, 1) for path, share in shares.items()}
    runs = (pages(collection, strategy, Taste(stars, seed)) for seed in range(SEEDS // 5))
    later = (page for run in runs for page in itertools.islice(run, 1, EMOTION_PAGES))
    return float(np.mean([shares[path] for page in later for path in page]))


@click.command("evolve", help=__doc__)
@common.data
@common.library
@common.plot_file
@common.as_json
def command(data: Path, library: str | None, plot: Path | None, as_json: bool) -> None:
    rows: dict[str, dict[str, float]] = {}
    panels: dict[str, dict[str, list[float]]] = {}
    with common.indexed(data / "corel5k", library) as collection:
        paths = [hit.path for hit in collection.browse()]
        for name in ("corel5k", *FUNCTIONS):
            is_function = name in FUNCTIONS
            tastes = (
                function_tastes(collection, paths, name) if is_function else class_tastes(paths)
            )
            rows[name], panels[name] = {}, {}
            for way, strategy in WAYS.items():
                needed, curves = zip(
                    *(search(collection, strategy, t) for t in tastes), strict=True
                )
                rows[name][way], panels[name][way] = np.mean(needed), np.mean(curves, axis=0)
    with common.indexed(data / "abstract", library) as collection:
        for emotion, shares in emotions(data).items():
            rows[emotion] = {way: mean_vote(collection, s, shares) for way, s in WAYS.items()}
    common.report(rows, as_json)
    if plot:
        common.plot(plot, panels, "generation", "mean stars deserved")
