"""How much better a simulated user's first pages are in a library that was searched before."""

from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import click
import numpy as np

import picsift
from benchmarks import common
from benchmarks.find import found, share_found, starts
from benchmarks.words import keywords
from picsift.engine.weights import WITH_MODEL

FIRST = 24
NEVER_MARKED_STEP = 3
LEARNERS = "motives", "motives:unique", "motives:bandit"

Start = tuple[Path, set[Path]]


def store(collection: picsift.Collection, searches: Iterable[Start]) -> set[Path]:
    """Make these searches the library's whole history. Returns every picture that they marked."""
    collection.forget()
    marked = set()
    for example, wanted in searches:
        session = collection.session(like=example, strategy="auto:fresh")
        share_found(session, wanted)
        marked |= {hit.path for hit in session.results() if session.rating(hit)}
    return marked


def precision(collection: picsift.Collection, strategy: str, searches: Iterable[Start]) -> float:
    hits = []
    for example, wanted in searches:
        session = collection.session(None, example, None, strategy, page_size=FIRST, save=False)
        hits += [hit.path in wanted for hit in session.next_page()]
    return float(np.mean(hits))


def found_by(collection: picsift.Collection, paths: list[Path]) -> dict[str, float]:
    def start(strategy: str, example: Path) -> picsift.Session:
        return collection.session(like=example, strategy=strategy, save=False)

    return {name: found(partial(start, name), paths) for name in ("auto", "motives")}


def unrelated(data: Path, paths: list[Path]) -> Iterator[tuple[str, list[Start]]]:
    """Histories that group the same pictures in other ways than by class."""
    groups = [sorted(some) for some in keywords(data).values()]
    yield "keywords", [(group[0], set(group[1:])) for group in groups]
    rng = np.random.default_rng(0)
    halves = ({path for path in paths if rng.random() < 0.5} for _ in range(100))
    yield "coin_tosses", [(paths[rng.integers(len(paths))], half) for half in halves]


@click.command("memory", help=__doc__)
@common.data
@common.library
@common.plot_file
@common.as_json
def command(data: Path, library: str | None, plot: Path | None, as_json: bool) -> None:
    with common.indexed(data / "corel5k", library) as collection:
        paths = [hit.path for hit in collection.browse()]
        rows = {"found_no_history": found_by(collection, paths)}
        marked = store(collection, starts(paths))
        later = list(starts(paths, (0.25, 0.75)))
        everyone = starts(paths, [n / 100 for n in range(100)])
        fresh = [start for start in everyone if start[0] not in marked][::NEVER_MARKED_STEP]
        singles = [f"motives:{name}" for name in WITH_MODEL]
        for name, searches in (("first_24", later), ("first_24_never_marked", fresh)):
            rows[name] = {"searches": len(searches)} | {
                strategy: precision(collection, strategy, searches)
                for strategy in ("auto:fresh", "auto", *LEARNERS, *singles)
            }
        returns = {
            name: collection.session(strategy=name, save=False).replay() for name in LEARNERS
        }
        for name, history in unrelated(data, paths):
            store(collection, history)
            rows[f"found_after_{name}"] = found_by(collection, paths)
    common.report(rows, as_json)
    if plot:
        common.plot(plot, {"replay of 100 searches": returns}, "epoch", "return on a page of 12")
