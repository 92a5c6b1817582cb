"""Accuracy on the public multi-instance sets, beside a set-kernel SVM."""

import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from pathlib import Path

import click
import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit, cross_val_score
from sklearn.svm import SVC

import picsift
from benchmarks import common
from picsift.engine.arrays import Doubles, Integers
from picsift.engine.learning.mil.bags import Bags, Reals

CLASSIC = "musk1", "musk2", "elephant", "fox", "tiger"
FEW = 5


def load(file: Path) -> tuple[list[Reals], Integers]:
    table = np.loadtxt(file, delimiter=",", skiprows=1)
    edges = np.flatnonzero(np.diff(table[:, 0])) + 1
    return np.split(table[:, 2:], edges), table[np.append(0, edges), 1].astype(int)


def splits(name: str, labels: Integers) -> Iterator[tuple[Integers, Integers]]:
    if name in CLASSIC:
        yield from StratifiedKFold(10, shuffle=True, random_state=0).split(labels, labels)
        return
    for train, test in StratifiedShuffleSplit(5, test_size=0.5, random_state=0).split(
        labels, labels
    ):
        few = np.concatenate([train[labels[train] == label][:FEW] for label in set(labels)])
        yield few if name.endswith("few") else train, test


def set_kernels(bags: list[Reals]) -> list[Doubles]:
    """The mean Gaussian between two bags' instances, normalised, at several widths."""
    stacked = Bags.of(bags)
    spread = np.maximum(stacked.instances.std(axis=0), 1e-9)
    gaps = euclidean_distances((stacked.instances / spread).astype(np.float32), squared=True)
    gaps, kernels = gaps / gaps.mean(), []
    for sharpness in (1, 2, 4, 8):
        sums = stacked.reduce(np.add, stacked.reduce(np.add, np.exp(-sharpness * gaps)).T)
        kernels.append(sums / np.sqrt(np.outer(np.diag(sums), np.diag(sums))))
    return kernels


def set_kernel_svm(
    kernels: list[Doubles], labels: Integers, train: Integers, test: Integers
) -> float:
    def validated(choice: tuple[Doubles, SVC]) -> float:
        known = choice[0][np.ix_(train, train)]
        return float(cross_val_score(choice[1], known, labels[train], cv=5).mean())

    machines = [SVC(kernel="precomputed", C=cost) for cost in (1, 10, 100)]
    kernel, machine = max(product(kernels, machines), key=validated)
    machine.fit(kernel[np.ix_(train, train)], labels[train])
    return float(machine.score(kernel[np.ix_(test, train)], labels[test]))


def measure(data: Path, name: str) -> dict[str, float]:
    bags, labels = load(data / "mil" / f"{name.removesuffix('-few')}.csv.gz")
    kernels, figures = set_kernels(bags), defaultdict(list)
    for train, test in splits(name, labels):
        known, unknown = [bags[row] for row in train], [bags[row] for row in test]
        for method in ("DD-SVM", "DD-TSVM", "DDRS-TSVM"):
            model, start = picsift.DDTSVM(reduce="RS" in method), time.perf_counter()
            model.fit(known, labels[train], unknown if "TSVM" in method else None)
            figures[f"{method} seconds"].append(time.perf_counter() - start)
            figures[method].append(100 * model.score(unknown, labels[test]))
        figures["prototypes dropped"].append(1 - len(model.prototypes_) / model.n_prototypes_found_)
        figures["set-kernel SVM"].append(100 * set_kernel_svm(kernels, labels, train, test))
    return {figure: float(np.mean(values)) for figure, values in sorted(figures.items())}


@click.command("mil", help=__doc__)
@common.data
@common.sets("corel1000", "corel1000-few", "corel2000", *CLASSIC)
@common.as_json
def command(data: Path, sets: list[str], as_json: bool) -> None:
    common.report({name: measure(data, name) for name in sets}, as_json)
