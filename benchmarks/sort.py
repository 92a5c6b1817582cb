"""Sorting from the labels that picsift asks for, and what the cascade saves on a new folder."""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from sklearn.linear_model import LogisticRegression

import picsift
from benchmarks import common

EACH, MORE = 3, 8  # labels a class, on average
DRAWS, TAUGHT_SHARE = 20, 3


def baseline(collection: picsift.Collection, count: int) -> float:
    """Random labels, and logistic regression on `visual`."""
    paths, vectors = collection.vectors("visual")
    labels, errors = np.array([path.parent.name for path in paths]), []
    for draw in range(DRAWS):
        known, rest = np.split(np.random.default_rng(draw).permutation(len(paths)), [count])
        model = LogisticRegression(C=100, max_iter=500).fit(vectors[known], labels[known])
        errors.append(1 - model.score(vectors[rest], labels[rest]))
    return float(np.mean(errors))


def taught(
    collection: picsift.Collection, name: str, each: int, every_nth: int = 1
) -> dict[str, float]:
    """With `every_nth` above 1, the user labels only some of the classes."""
    kinds, sorter = sorted(collection.folder.iterdir()), collection.sorter(name)
    paths = [hit.path for hit in sorter.suggest(each * len(kinds))]
    sorter.label({path: path.parent.name for path in paths if path.parent in kinds[::every_nth]})
    sorting = sorter.sort()
    figures = judged([(one.path, one.label, one.status) for one in sorting])
    return figures | {"estimated": sorting.estimated_error or 0}


def judged(rows: list[tuple[Path, str, str]]) -> dict[str, float]:
    rest = [
        (path.parent.name != label, status == "accepted")
        for path, label, status in rows
        if status != "given"
    ]
    is_wrong, is_accepted = np.array(rest).T
    error = float(is_wrong[is_accepted].sum() / max(is_accepted.sum(), 1))
    return {"error": is_wrong.mean(), "accepted": is_accepted.mean(), "their error": error}


def on_a_new_folder(folder: Path) -> dict[str, dict[str, float]]:
    """A third of the pictures teach, and the command then sorts the rest, both ways."""
    rows = {}
    with TemporaryDirectory() as scratch:
        root = Path(scratch)
        for number, path in enumerate(sorted(folder.glob("*/*"))):
            link = root / ("new" if number % TAUGHT_SHARE else "home") / path.relative_to(folder)
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(path)
        with picsift.Collection(root / "home", root / "taught") as home:
            home.index()
            taught(home, "s", MORE)
        for way, flags in (("last stage", ["--thorough"]), ("cascade", [])):
            shutil.copytree(root / "taught", root / way)
            command = [
                sys.executable,
                "-m",
                "picsift",
                "sort",
                str(root / "new"),
                "--name",
                "s",
                "--out",
                "-",
            ]
            start, env = time.perf_counter(), os.environ | {"PICSIFT_LIBRARY": str(root / way)}
            run = subprocess.run(
                [*command, *flags], env=env, capture_output=True, text=True, check=True
            )
            seconds, (_, *table) = time.perf_counter() - start, csv.reader(run.stdout.splitlines())
            print(*(line for line in run.stderr.splitlines() if "settled" in line), file=sys.stderr)
            rows[way] = judged([(Path(row[0]), row[1], row[3]) for row in table]) | {
                "seconds": seconds
            }
    return rows


@click.command("sort", help=__doc__)
@common.data
@common.sets("neu", "corel1k", "plankton", "caltech20")
@common.library
@common.as_json
def command(data: Path, sets: list[str], library: str | None, as_json: bool) -> None:
    rows = {}
    for name in sets:
        with common.indexed(data / name, library) as collection:
            count = EACH * len(list(collection.folder.iterdir()))
            rows[name] = taught(collection, "few", EACH) | {"baseline": baseline(collection, count)}
            rows[f"{name}, {MORE} each"] = taught(collection, "more", MORE)
            rows[f"{name}, half the classes"] = taught(collection, "half", MORE, every_nth=2)
        rows |= {f"{name}, {way}": row for way, row in on_a_new_folder(data / name).items()}
    common.report(rows, as_json)
