"""How well weights learned from people's ratings of rock pairs agree with those of other rocks."""

import csv
import time
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
from scipy.optimize import nnls
from scipy.stats import spearmanr

import picsift
from benchmarks import common
from picsift.engine.arrays import Doubles
from picsift.engine.features import BUILT_IN, LEARNED

DRAWS, PAIRS, FEW_PAIRS = 10, 300, 40
PLANTED = {"a": 0.5, "b": 0.3, "c": 0.15, "d": 0.05}

Ratings = dict[tuple[Path, Path], float]


def ratings(data: Path, paths: Iterable[Path]) -> Ratings:
    """Less those of a byte-identical copy, which is no picture of its own."""
    known = set(paths)
    with (data / "labels/rocks360_pairs.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    every = {(data / "rocks360" / a, data / "rocks360" / b): float(n) for a, b, n, _ in rows}
    return {pair: level for pair, level in every.items() if known.issuperset(pair)}


def learn(collection: picsift.Collection, name: str, learner: str, pairs: Ratings) -> None:
    with TemporaryDirectory() as scratch:
        with Path(scratch, "pairs.csv").open("w") as file:
            rows = ((*pair, level) for pair, level in pairs.items())
            csv.writer(file).writerows([("image_a", "image_b", "level"), *rows])
        collection.comparison(name, learner).load(file.name)


def by_searching(collection: picsift.Collection, weights: str | None, test: Ratings) -> float:
    """A pair's nearness is the score of one picture in a search for the other."""
    scores = {}
    for example in {first for first, _ in test}:
        hits = collection.session(like=example, weights=weights, save=False).results()
        scores[example] = {hit.path: hit.score for hit in hits}
    return float(spearmanr([scores[a][b] for a, b in test], list(test.values())).statistic)


def baselines(collection: picsift.Collection, train: Ratings, test: Ratings) -> dict[str, float]:
    """On the cosine distances of the features as they are stored."""
    names = [*BUILT_IN, *LEARNED]
    rows = {path: row for row, path in enumerate(collection.vectors("colour")[0])}
    every = np.stack([1 - (v := collection.vectors(name)[1]) @ v.T for name in names], axis=-1)
    every /= every.mean(axis=(0, 1))

    def agreement(weights: Doubles, pairs: Ratings) -> float:
        distances = np.array([every[rows[a], rows[b]] for a, b in pairs]) @ weights
        return float(spearmanr(-distances, list(pairs.values())).statistic)

    known = np.array([every[rows[a], rows[b]] for a, b in train])
    levels = np.array(list(train.values()))
    alone = np.eye(len(names))
    rules = {
        "visual alone": alone[names.index("visual")],
        "best single feature": max(alone, key=lambda weights: agreement(weights, train)),
        "equal weights": np.ones(len(names)),
        "plain least squares": nnls(known - known.mean(axis=0), levels.mean() - levels)[0],
    }
    return {rule: agreement(weights, test) for rule, weights in rules.items()}


def judge(collection: picsift.Collection, name: str, known: Ratings) -> None:
    """Answer the pairs that picsift asks for, and skip those that are not `known`."""
    comparison = collection.comparison(name)
    while len(comparison) < FEW_PAIRS:
        a, b = (hit.path for hit in comparison.next_pair())
        if level := known.get((a, b)) or known.get((b, a)):
            comparison.judge(a, b, (level + 1) / 2)


def seconds_a_key(collection: picsift.Collection, name: str) -> float:
    """All that the compare screen asks of the engine."""
    comparison, times = collection.comparison(name), []
    pair = comparison.next_pair()
    for _ in range(10):
        start = time.perf_counter()
        comparison.judge(pair[0].path, pair[1].path, 3)
        pair = comparison.next_pair()
        comparison.report()
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def planted(seed: int) -> bool:
    rng = np.random.default_rng(seed)
    features = {name: rng.normal(size=(120, 4)) for name in PLANTED}
    pairs = rng.integers(120, size=(600, 2))
    gaps = [np.linalg.norm(v[pairs[:, 0]] - v[pairs[:, 1]], axis=1) for v in features.values()]
    levels = -np.dot(list(PLANTED.values()), gaps)
    return picsift.FeaturesRank().fit(features, pairs, levels).ranking_ == list(PLANTED)


def seconds_to_learn(collection: picsift.Collection, pairs: Ratings) -> float:
    start = time.perf_counter()
    learn(collection, "timed", "least-squares", pairs)
    collection.comparison("timed").report()
    return time.perf_counter() - start


@click.command("weights", help=__doc__)
@common.data
@common.library
@common.as_json
def command(data: Path, library: str | None, as_json: bool) -> None:
    figures, held = defaultdict(list), []
    with common.indexed(data / "rocks360", library) as collection:
        paths, _ = collection.vectors("colour")
        every = ratings(data, paths)
        learn(collection, "all", "least-squares", every)
        truth = {
            row.feature: row.importance for row in collection.comparison("all").report().features
        }
        collection.delete_weights("all")
        for draw in range(DRAWS):
            rng = np.random.default_rng(draw)
            half = {paths[row] for row in rng.permutation(len(paths))[: len(paths) // 2]}
            inside = [pair for pair in every if half.issuperset(pair)]
            chosen = [inside[row] for row in rng.choice(len(inside), PAIRS, replace=False)]
            train = {pair: every[pair] for pair in chosen}
            test = {pair: level for pair, level in every.items() if half.isdisjoint(pair)}
            for learner in ("featuresrank", "least-squares"):
                learn(collection, learner, learner, train)
            learn(collection, "few at random", "least-squares", dict([*train.items()][:FEW_PAIRS]))
            judge(collection, "few asked for", {pair: every[pair] for pair in inside})
            searched = {
                name: by_searching(collection, name, test) for name, *_ in collection.weights()
            }
            collection.delete_weights("few asked for")
            ranges = collection.comparison("least-squares").report().features
            held += [row.low <= truth[row.feature] <= row.high for row in ranges]
            for name, value in (baselines(collection, train, test) | searched).items():
                figures[name].append(value)
        seconds = {
            f"{len(some):,} pairs": seconds_to_learn(collection, some) for some in (train, every)
        }
        seconds["a key at 300"] = seconds_a_key(collection, "least-squares")
    rows = {"spearman": {name: float(np.mean(some)) for name, some in figures.items()}}
    rows["planted"] = {"in order": float(np.mean([planted(seed) for seed in range(50)]))}
    rows["ranges"] = {"hold the all-pairs value": float(np.mean(held))}
    common.report(rows | {"seconds": seconds}, as_json)
