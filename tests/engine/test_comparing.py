import io
import itertools
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import picsift
from picsift.engine import dumps
from picsift.engine.imports import delete_feature
from picsift.store.library import Library
from tests.pictures import KINDS, PER_KIND, draw

NAMES = [f"{kind}/{number:02}.png" for kind in KINDS for number in range(PER_KIND)]


def number(path):
    return int(Path(path).stem)


def write_pairs(level, count=200, file="pairs.csv"):
    every = list(itertools.combinations(NAMES, 2))
    pairs = [every[row] for row in np.random.default_rng(0).permutation(len(every))[:count]]
    rows = "".join(f"{a},{b},{level(a, b)}\n" for a, b in pairs)
    Path(file).write_text(f"image_a,image_b,level\n{rows}")
    return file


def by_heat(a, b):
    return -abs(number(a) - number(b))


def by_kind(a, b):
    return int(Path(a).parent == Path(b).parent)


def write_metadata():
    rows = [f"{name};{number(name)},5;{'NS'[number(name) % 2]};red" for name in NAMES[:-1]]
    Path("facts.csv").write_text(
        "\n".join(["Path;Heat (°C);Site;Colour", *rows, f"{NAMES[-1]};n/a"])
    )
    return "facts.csv"


@pytest.mark.parametrize("learner", ["least-squares", "featuresrank"])
def test_the_column_that_explains_the_levels_comes_first(collection, learner):
    comparison = collection.comparison("warmth", learner)
    comparison.load(write_pairs(by_heat), write_metadata())
    report = comparison.report()
    first = report.features[0]
    assert first.feature == "heat_c"
    assert 0.3 < first.low <= first.importance <= first.high
    assert report.agreement > 0.7 > report.agreement_of_equal_weights


@pytest.mark.parametrize("strategy", ["auto", "svm", "evolve", "motives"])
def test_every_strategy_searches_by_the_learned_distance(collection, strategy):
    collection.comparison("warmth").load(write_pairs(by_heat), write_metadata())
    like = collection.folder / "discs/02.png"
    session = collection.session(like=like, weights="warmth", strategy=strategy, page_size=6)
    page = session.next_page()
    assert len({hit.path.parent for hit in page}) == 3
    assert np.median([abs(number(hit.path) - 2) for hit in page]) <= 1


def test_a_ranking_is_the_weighted_sum_of_each_features_own_distance(collection):
    collection.comparison("mixed").load(write_pairs(lambda a, b: by_kind(a, b) + number(a) / 9))
    [(_, weights, _)], total = collection.weights(), 0
    assert len(weights) > 1
    for name, weight in weights.items():
        paths, vectors = collection.vectors(name)
        centred = vectors - vectors.sum(axis=0) / (len(vectors) + 1)
        centred /= np.linalg.norm(centred, axis=1, keepdims=True)
        total = total + weight * (1 - centred @ centred[0])
    hits = collection.session(like=paths[0], weights="mixed").results()
    assert np.diff([total[paths.index(hit.path)] for hit in hits]).min() > -0.01


def test_metadata_counts_only_when_asked_for_and_changes_only_by_force(collection):
    like = collection.folder / "discs/02.png"
    before = collection.session(like=like, save=False).results()
    kinds = collection.add_metadata(write_metadata())
    assert kinds == {"heat_c": "numbers", "site": "categories", "colour_column": "categories"}
    assert collection.session(like=like, save=False).results() == before
    north = collection.session(like=like, weights="site").results(21)
    assert {number(hit.path) % 2 for hit in north} == {0}
    Path("more.csv").write_text("path,site\ndiscs/02.png,W\n")
    with pytest.raises(picsift.PicsiftError, match="--force"):
        collection.add_metadata("more.csv")
    collection.add_metadata("more.csv", force=True)
    assert collection.status().features["site"] == len(NAMES) - 1


def test_the_date_taken_and_the_size_are_features_even_of_an_outside_example(tmp_path):
    def save(path, day):
        exif = Image.Exif()
        exif.get_ifd(0x8769)[0x9003] = f"2024:05:{day:02} 12:00:00"
        draw(KINDS[day % 3], day).resize((50 + day % 7 * 20, 60)).save(path, exif=exif)

    (tmp_path / "days").mkdir()
    for day in range(1, 25):
        save(tmp_path / ("days" if day != 12 else "") / f"{day}.jpg", day)
    with picsift.Collection("days") as days:
        days.index()

        def nearest(weights):
            hits = days.session(like="12.jpg", weights=weights, save=False).results(2)
            return {number(hit.path) for hit in hits}

        assert nearest("date_taken") == {11, 13}
        assert nearest("picture_size") == {5, 19}


def test_judgements_are_stored_undone_resumed_and_felt_by_an_open_session(collection):
    collection.add_metadata(write_metadata())
    comparison, seen = collection.comparison("site"), set()
    for _ in range(30):
        a, b = (hit.path for hit in comparison.next_pair())
        seen.add(frozenset([a, b]))
        comparison.judge(a, b, 5 if number(a) % 2 == number(b) % 2 else 1)
    assert len(seen) == 30
    assert comparison.report().features[0].feature == "site"
    session = collection.session(like=a, weights="site")
    before, again = session.results(), collection.comparison("site")
    assert [hit.path for hit in again.undo()] == [a, b]
    assert [one.pairs for one in collection.weights()] == [29]
    assert session.results() != before
    while again.undo():
        pass
    assert collection.weights() == []


def test_a_new_file_replaces_the_last_ones_pairs_but_not_those_judged(collection):
    comparison = collection.comparison("w")
    comparison.judge(*(hit.path for hit in comparison.next_pair()), 4)
    assert comparison.load(write_pairs(by_kind, 50)) == 0
    assert comparison.load(write_pairs(by_kind, 20)) == 50
    assert len(collection.comparison("w")) == 21


@pytest.mark.parametrize(
    ("row", "count", "message"),
    [
        ("discs/00.png,nope.png,1", 20, "row 22: 'nope.png' is not an indexed picture"),
        ("discs/00.png,discs/01.png,high", 20, "row 22: the level 'high' is no number"),
        ("discs/00.png,discs/01.png", 20, "row 22: the level '' is no number"),
        ("discs/00.png,discs/00.png,1", 9, "too few pairs of different pictures: 9"),
    ],
)
def test_a_bad_file_saves_nothing(collection, row, count, message):
    with open(write_pairs(by_kind, count), "a") as file:
        file.write(row)
    with pytest.raises(picsift.PicsiftError, match=message):
        collection.comparison("w").load("pairs.csv", write_metadata())
    assert collection.weights() == []
    assert "site" not in collection.status().features


def test_a_slip_in_a_column_of_numbers_is_named(collection):
    Path(write_metadata()).write_text(Path("facts.csv").read_text().replace(";3,5", ";3,S", 1))
    with pytest.raises(picsift.PicsiftError, match="row 5: the heat_c '3,S' is no number"):
        collection.add_metadata("facts.csv")


def test_weights_serve_a_folder_without_their_metadata_but_not_a_library(collection, tmp_path):
    both = write_pairs(lambda a, b: by_heat(a, b) + 6 * by_kind(a, b))
    collection.comparison("w").load(both, write_metadata())
    (tmp_path / "new").mkdir()
    for seed, kind in enumerate(KINDS * 2):
        draw(kind, 100 + seed).save(tmp_path / "new" / f"{kind}{seed}.png")
    with picsift.Collection("new") as new:
        new.index()
        assert new.session(like="new/discs0.png", weights="w").results()[1].path.stem == "discs3"
        delete_feature(new.library, "heat_c")
        with pytest.raises(picsift.PicsiftError, match="'heat_c', which is not in this library"):
            new.session(weights="w")


def test_a_dump_carries_weights_and_replaces_none(collection, tmp_path):
    collection.comparison("w").load(write_pairs(by_kind))
    collection.session(like=collection.folder / NAMES[0], weights="w", name="s")
    dump, [learned] = dumps.dump(collection.library).encode(), collection.weights()
    assert dumps.load(collection.library, io.BytesIO(dump)) == [("w", None), ("s", None)]
    shutil.copytree(collection.library.directory, "other", ignore=shutil.ignore_patterns("sess*"))
    with picsift.Collection(collection.folder, "other") as other:
        other.comparison("w").load(write_pairs(by_heat))
        assert dumps.load(other.library, io.BytesIO(dump)) == [("w", "w-2"), ("s", "s")]
        assert other.weights()[0] == learned._replace(name="w-2")
    assert Library("other").sessions.named("s").weights == "w-2"


def test_the_command_learns_lists_and_deletes(collection, cli):
    learn = "weights", collection.folder, "--pairs", write_pairs(by_heat), "--name", "[b]w"
    assert (
        "Imported heat_c" in cli("features", "import", collection.folder, write_metadata()).stderr
    )
    assert cli(*learn).stdout.splitlines()[1].startswith("heat_c")
    report = json.loads(cli(*learn, "--json").stdout)
    assert report["agreement"] > report["agreement_of_equal_weights"]
    assert cli("weights").stdout.startswith("[b]w  (200 pairs)  heat_c")
    search = (
        "search",
        collection.folder,
        "--like",
        collection.folder / NAMES[0],
        "--weights",
        "[b]w",
    )
    assert max(map(number, cli(*search, "-n", 3).stdout.splitlines())) <= 1
    cli("weights", "delete", "[b]w")
    assert json.loads(cli("weights", "--json").stdout) == []
    assert "no weights have that name" in cli(*search, status=1).stderr
