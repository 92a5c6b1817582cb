"""How good the cut-off and the estimate of what is left are, for a simulated user."""

from collections import defaultdict
from pathlib import Path

import click
import numpy as np

import picsift
from benchmarks import common
from benchmarks.find import PAGE_SIZE, PAGES, starts

JUDGED_AFTER, DOUBTFUL_PAGES = 5, 2


class Trial:
    def __init__(self, collection: picsift.Collection, example: Path, wanted: set[Path]) -> None:
        self.session = collection.session(like=example, page_size=PAGE_SIZE, save=False)
        self._wanted = wanted

    def turn(self, *, doubtful: bool = False) -> int:
        page = self.session.next_page(doubtful=doubtful)
        self.session.rate({hit.path: 5 if hit.path in self._wanted else 1 for hit in page})
        return sum(hit.path in self._wanted for hit in page)

    def judge(self) -> dict[str, float]:
        """On unrated pictures only. F1 has no meaning once none of them is wanted."""
        cutoff, session = self.session.cutoff(), self.session
        hits = session.results()
        is_unrated = np.array([session.rating(hit) is None for hit in hits])
        truth = np.array([hit.path in self._wanted for hit in hits])[is_unrated]
        above, left = int(is_unrated[: cutoff.count].sum()), int(truth.sum())
        low, high = cutoff.left or (0, 0)
        figures = {"range_holds": float(low <= left <= high), "range_ratio": (high + 1) / (low + 1)}
        if not left:
            return figures | {"above_when_none_left": above}
        f1 = 2 * np.cumsum([0, *truth]) / (np.arange(len(truth) + 1) + left)
        return figures | {
            "f1": f1[above],
            "best_f1": f1.max(),
            "share_of_best": f1[above] / f1.max(),
        }


def measure(collection: picsift.Collection) -> dict[str, float]:
    figures = defaultdict(list)
    for example, wanted in starts([hit.path for hit in collection.browse()]):
        trial = Trial(collection, example, wanted)
        for _ in range(JUDGED_AFTER):
            trial.turn()
        for name, value in trial.judge().items():
            figures[name].append(value)
        for _ in range(DOUBTFUL_PAGES):
            trial.turn(doubtful=True)
        if "share_of_best" in (after := trial.judge()):
            figures["share_after_doubtful"].append(after["share_of_best"])
        for _ in range(2 * DOUBTFUL_PAGES):
            trial.session.undo()
        for _ in range(PAGES):
            advice = "told_to_stop" if trial.session.cutoff().is_dry else "not_told"
            figures[f"next_page_if_{advice}"].append(trial.turn())
    row = {name: float(np.mean(values)) for name, values in sorted(figures.items())}
    return row | {"range_ratio": float(np.median(figures["range_ratio"]))}


@click.command("cutoff", help=__doc__)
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
