"""How much of a class a simulated user finds in ten pages, starting from one example."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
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


def starts(
    paths: list[Path], places: Sequence[float] = (0, 0.5)
) -> Iterator[tuple[Path, set[Path]]]:
    """The pictures at these places of each class, each with the rest of its class."""
    classes = defaultdict(list)
    for path in sorted(paths):
        classes[path.parent].append(path)
    for members in classes.values():
        for example in (members[int(len(members) * place)] for place in places):
            yield example, set(members) - {example}


def share_found(search: Search, wanted: set[Path], errs: Callable[[], bool] = bool) -> float:
    hits = 0
    for _ in range(PAGES):
        page = [hit.path for hit in search.next_page()]
        hits += len(wanted.intersection(page))
        search.rate({path: 5 if (path in wanted) != errs() else 1 for path in page})
    return hits / min(PAGES * PAGE_SIZE, len(wanted))


def found(start: Callable[[Path], Search], paths: list[Path], wrong_share: float = 0) -> float:
    rng = np.random.default_rng(0)
    shares = [
        share_found(start(example), wanted, lambda: rng.random() < wrong_share)
        for example, wanted in starts(paths)
    ]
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
@common.text
@common.library
@common.as_json
def command(data: Path, sets: list[str], text: bool, library: str | None, as_json: bool) -> None:
    rows = {}
    for name in sets:
        with common.indexed(data / name, library, text=text) as collection:
            rows[name] = measure(collection)
    common.report(rows, as_json)
