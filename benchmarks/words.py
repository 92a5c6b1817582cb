"""How much of a corel5k keyword a simulated user finds in ten pages, starting from the word."""

import csv
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import click
import numpy as np

import picsift
from benchmarks import common
from benchmarks.find import PAGE_SIZE, PAGES, Search, YesOnly, share_found

FEWEST, MOST = 30, 200
WORSE_BY = 0.05


def keywords(data: Path) -> dict[str, set[Path]]:
    pictures = defaultdict(set)
    with (data / "labels/corel5k_keywords.csv").open() as file:
        for row in csv.DictReader(file):
            for keyword in row["keywords"].split():
                pictures[keyword].add(data / "corel5k" / row["path"])
    return {word: some for word, some in pictures.items() if FEWEST <= len(some) <= MOST}


def measure(
    collection: picsift.Collection, wanted: dict[str, set[Path]]
) -> dict[str, dict[str, float]]:
    def session(word: str, strategy: str = "auto") -> picsift.Session:
        return collection.session(word, strategy=strategy, page_size=PAGE_SIZE, save=False)

    most = PAGES * PAGE_SIZE
    alone = np.array(
        [
            len(some & {hit.path for hit in session(word).results(most)}) / min(most, len(some))
            for word, some in wanted.items()
        ]
    )
    ways: dict[str, Callable[[str], Search]] = {
        "svm": lambda word: session(word, "svm"),
        "auto": session,
        "auto_yes_only": lambda word: YesOnly(session(word)),
    }
    rows = {"words_alone": {"keywords": len(wanted), "found": float(alone.mean())}}
    for name, start in ways.items():
        found = np.array([share_found(start(word), some) for word, some in wanted.items()])
        rows[name] = {"found": found.mean(), "made_worse": np.mean(found < alone - WORSE_BY)}
    return rows


@click.command("words", help=__doc__)
@common.data
@common.library
@common.as_json
def command(data: Path, library: str | None, as_json: bool) -> None:
    with common.indexed(data / "corel5k", library, text=True) as collection:
        common.report(measure(collection, keywords(data)), as_json)
