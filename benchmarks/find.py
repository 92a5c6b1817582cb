"""How much of a class a simulated user finds in ten pages, starting from one example."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import click
import numpy as np

import picsift
from benchmarks import common
from benchmarks.baselines import RULES, RuleSession

PAGES, PAGE_SIZE = 10, 12
WRONG_SHARE = 0.1


class Search(Protocol):
    def next_page(self) -> list[picsift.Hit]: ...

    def rate(self, ratings: Mapping[Path, int]) -> None: ...


class YesOnly:
    """The app's way: only the wanted pictures are marked, and Enter passes over the rest."""

    def __init__(self, session: picsift.Session) -> None:
        self._session = session

    def next_page(self) -> list[picsift.Hit]:
        return self._session.next_page(pass_over=True)

    def rate(self, ratings: Mapping[Path, int]) -> None:
        self._session.rate({path: rating for path, rating in ratings.items() if rating > 3})


def found(start: Callable[[Path], Search], paths: list[Path], wrong_share: float = 0) -> float:
    """The first and the middle picture of each class each start one search."""
    classes = defaultdict(list)
    for path in sorted(paths):
        classes[path.parent].append(path)
    rng = np.random.default_rng(0)
    shares = []
    for kind, members in classes.items():
        for example in (members[0], members[len(members) // 2]):
            search, hits = start(example), 0
            for _ in range(PAGES):
                wanted = {hit.path: hit.path.parent == kind for hit in search.next_page()}
                hits += sum(wanted.values())
                marks = {path: yes != (rng.random() < wrong_share) for path, yes in wanted.items()}
                search.rate({path: 5 if yes else 1 for path, yes in marks.items()})
            shares.append(hits / min(PAGES * PAGE_SIZE, len(members) - 1))
    return float(np.mean(shares))


def measure(collection: picsift.Collection) -> dict[str, float]:
    paths, vectors = collection.vectors("visual")

    def session(example: Path, strategy: str = "auto") -> picsift.Session:
        return collection.session(
            like=[example], strategy=strategy, page_size=PAGE_SIZE, save=False
        )

    row = {
        name: found(partial(RuleSession, rule, paths, vectors, PAGE_SIZE), paths)
        for name, rule in RULES.items()
    }
    return row | {
        "svm": found(partial(session, strategy="svm"), paths),
        "auto": found(session, paths),
        "auto_yes_only": found(lambda example: YesOnly(session(example)), paths),
        "auto_wrong_marks": found(session, paths, WRONG_SHARE),
    }


@click.command("find", help=__doc__)
@common.data
@common.sets("corel5k", "plankton")
@common.library
@common.as_json
def command(data: Path, sets: list[str], library: str | None, as_json: bool) -> None:
    rows = {}
    with TemporaryDirectory() as scratch:
        for name in sets:
            with picsift.Collection(data / name, library or scratch) as collection:
                collection.index()
                rows[name] = measure(collection)
    common.report(rows, as_json)
