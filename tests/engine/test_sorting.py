import csv
import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import picsift
from picsift.engine import dumps
from picsift.engine.arrays import unit
from picsift.engine.learning.transduction import Neighbourhood, classify, telling
from picsift.engine.sorting import teacher
from tests.pictures import KINDS, PER_KIND, SAMPLES, draw, write_kinds


def teach(collection, kinds=KINDS, name=None):
    sorter = collection.sorter(name)
    paths = [hit.path for hit in sorter.suggest(9)]
    sorter.label({path: path.parent.name for path in paths if path.parent.name in kinds})
    return sorter


def write_labels(*rows, file="labels.csv"):
    with open(file, "w") as out:
        csv.writer(out).writerows([("path", "label"), *rows])
    return file


def read(file):
    with open(file) as table:
        return list(csv.DictReader(table))


def test_the_unlabelled_pictures_set_right_what_the_nearest_label_gets_wrong():
    truth, rows = np.arange(400) % 4, np.arange(4)
    vectors = np.eye(32)[truth] + np.random.default_rng(0).normal(0, 0.26, (400, 32))
    vectors = unit(vectors - vectors.mean(axis=0))
    assert ((vectors @ vectors[rows].T).argmax(axis=1) == truth).mean() < 0.9
    assert (classify(Neighbourhood(vectors), rows, truth[rows]).classes == truth).mean() > 0.98


def test_suggestions_reach_every_cluster_and_then_those_not_yet_labelled():
    groups = np.repeat(np.arange(6), [90, 60, 30, 20, 20, 15])
    pictures = Neighbourhood(
        unit(np.eye(16)[groups] + np.random.default_rng(0).normal(0, 0.1, (235, 16)))
    )
    doubt = np.ones(235, np.float32)
    assert sorted(groups[telling(pictures, groups[:0], doubt, 6)]) == [0, 1, 2, 3, 4, 5]
    assert sorted(groups[telling(pictures, np.array([0, 100, 160]), doubt, 3)]) == [3, 4, 5]


@pytest.mark.parametrize("graph", [8000, 25])
def test_a_few_labels_sort_the_folder(collection, monkeypatch, graph):
    monkeypatch.setattr(teacher, "GRAPH", graph)
    teach(collection)
    sorting = collection.sorter().sort()
    assert all(one.label == one.path.parent.name for one in sorting)
    assert sorting.totals()["given"] == 9
    assert sorting.totals()["accepted"] > 20
    assert [error for _, error in sorting.curve()] == sorted(error for _, error in sorting.curve())


def test_a_kind_that_has_no_label_stays_unsure(collection):
    sorting = teach(collection, KINDS[:2]).sort()
    assert {one.status for one in sorting if one.path.parent.name == KINDS[2]} == {"unsure"}
    assert sorting.totals()["accepted"] > 10


def test_labels_are_undone_renamed_dumped_and_follow_a_moved_folder(folder):
    with picsift.Collection(folder) as collection:
        collection.index()
        sorter = teach(collection)
        sorter.label({folder / "discs/13.png": "DISCS", folder / "discs/12.png": "slip"})
        assert sorter.classes == [*sorted([*KINDS, "slip"])]
        assert sorter.undo()
        sorter.rename_class("discs", "round")
        dump = dumps.dump(collection.library).encode()
        assert dumps.load(collection.library, io.BytesIO(dump)) == [("pictures", None)]
    Path("moved").mkdir()
    with picsift.Collection(shutil.move(folder, "moved"), "other") as moved:
        moved.index()
        dumps.load(moved.library, io.BytesIO(dump))
        again = moved.sorter()
        assert (again.labels, again.classes) == (sorter.labels, ["checks", "round", "stripes"])
        again.settle_here()
        assert again.sort().totals()["given"] == 9


def test_labels_come_from_subfolders_and_sessions_and_replace_only_imports(folder):
    shutil.copy(folder / "discs/00.png", folder / "checks/copy.png")
    with picsift.Collection(folder) as collection:
        collection.index()
        sorter = collection.sorter()
        sorter.label({folder / "stripes/00.png": "mine"})
        remark, kept = sorter.load(subfolders=True)
        assert "Kept your own 1 label" in kept
        assert "1 picture with two labels" in remark
        assert len(sorter.labels) == 3 * PER_KIND - 1
        collection.session(like=folder / "discs/01.png", unlike=folder / "discs/02.png", name="a")
        assert "take the place" in sorter.load(sessions=["a"])[0]
        assert sorted(sorter.labels.values()) == sorter.lone_classes() == ["a", "mine"]


def test_another_folder_of_the_same_name_leaves_an_absent_ones_sorter_alone(folder):
    with picsift.Collection(folder) as first:
        first.index()
        labels = teach(first).labels
    shutil.rmtree(folder)
    with picsift.Collection(shutil.copytree(SAMPLES / "birds", "drive/pictures")) as second:
        second.index()
        assert second.sorter().name == "pictures-2"
        with pytest.raises(picsift.PicsiftError, match="takes its labels in"):
            second.sorter("pictures").load(subfolders=True)
        assert second.sorter("pictures").labels == labels


def test_answers_may_agree_but_not_just_refuse_and_outlast_a_new_name(collection):
    sorter = teach(collection)
    sorting = sorter.sort(0.3)
    paths = [hit.path for hit in sorter.audit(sorting).sample()]
    with pytest.raises(picsift.PicsiftError, match="Give its class"):
        sorter.answer(sorting, {paths[0]: "n"})
    assert sorter.answer(sorting, dict.fromkeys(paths, "slip")) == ["slip"]
    sorter.answer(sorting, dict.fromkeys(paths, "Yes."))
    assert (sorting.totals()["given"], sorter.audit(sorting).mistakes) == (9, 0)
    bound = sorter.audit(sorting).bound
    sorter.rename_class("discs", "zeroes")
    assert sorter.audit(sorter.sort(0.3)).bound == bound


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (
            [("discs/00.png", "a"), ("discs/00.png", "b")],
            "row 3: .* is 'b' here, and 'a' further up",
        ),
        ([("discs/00.png", "a"), ("nope.png", "b")], "row 3: 'nope.png' is not an indexed"),
        ([("discs/00.png", "a\x1b[2J")], "row 2: the label cannot be used"),
        ([("discs/00.png", "")], "gives no picture a label"),
    ],
)
def test_a_bad_table_stores_nothing(collection, rows, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        collection.sorter().load(write_labels(*rows))
    assert not collection.library.sorters.all()


def test_labels_stay_names_in_tables_and_folders(collection, cli, tmp_path):
    names = dict(zip(KINDS, ["../x", "=1+1", "_unsure"], strict=True))
    write_labels(*((f"{kind}/0{n}.png", names[kind]) for kind in KINDS for n in range(4)))
    sort = "sort", collection.folder, "--labels", "labels.csv"
    assert "estimated" in cli(*sort, "--out", "out.csv").stderr
    assert {row["label"] for row in read("out.csv")} == {"../x", "'=1+1", "_unsure"}
    assert "only guessed" in cli("sort", collection.folder, "--labels", "out.csv").stderr
    assert sorted(collection.sorter().classes) == sorted(names.values())
    cli(*sort, "--out", "to/", "--link")
    assert {"%2E.%2Fx", "=1+1", "%5Funsure"} <= {path.name for path in Path("to").iterdir()}
    assert len(list(Path("to").glob("*/*"))) == 3 * PER_KIND
    assert not (tmp_path / "x").exists()
    assert "not empty" in cli(*sort, "--out", "to/", status=1).stderr
    assert "is an input" in cli(*sort, "--out", "labels.csv", "--force", status=1).stderr
    assert (
        "never writes inside" in cli(*sort, "--out", collection.folder / "o.csv", status=1).stderr
    )
    assert cli("sort").stdout.startswith("pictures ")
    cli("sort", "delete", "pictures")
    assert "has no labels" in cli("sort", collection.folder, status=1).stderr


def test_a_bound_comes_only_from_the_whole_random_sample(collection, cli):
    teach(collection)
    sort = "sort", collection.folder, "--max-error", "0.3", "--audit", "audit.csv", "--json"
    assert "needs at least 9 checked" in cli(*sort).stderr
    assert json.loads(cli(*sort).stdout)["bound"] is None
    paths = [row["path"] for row in read("audit.csv")]
    write_labels(*((path, "y") for path in paths[1:]), file="audit.csv")
    assert "not the random sample" in cli(*sort, status=1).stderr
    write_labels((paths[0], "other"), *((path, "Y") for path in paths[1:]), file="audit.csv")
    run = cli(*sort)
    assert f"1 of {len(paths)} checked were wrong" in run.stderr
    assert 1 / 33 <= json.loads(run.stdout)["bound"] < 0.3
    sorter = collection.sorter()
    sorting = sorter.sort(0.3)
    assert len(sorter.labels) == 9
    assert [one.status for one in sorting if one.label == "other"] == ["given"]
    sorter.label({paths[1]: Path(paths[1]).parent.name})
    assert len(sorter.labels) == 9 + len(paths)
    assert sorter.audit(sorter.sort(0.3)).bound is None


def test_a_new_folder_gets_the_model_only_where_cheap_features_fail(model, cli):
    with picsift.Collection(write_kinds(Path("home"), 30)) as home:
        home.index()
        teach(home, name="kinds")
    shutil.rmtree("home")
    Path("new").mkdir()
    for seed in range(100, 160):
        draw(KINDS[seed % 3], seed).save(f"new/{KINDS[seed % 3]}-{seed}.png")
    Image.open(SAMPLES / "birds/01.jpg").save("new/bird.png")
    run = cli("sort", "new", "--name", "kinds", "--out", "-")
    assert "settled by built-in features" in run.stderr
    bird, *rows = csv.DictReader(run.stdout.splitlines())
    assert bird["status"] == "unsure"
    assert all(row["label"] in Path(row["path"]).name for row in rows)
    assert sum(row["status"] == "accepted" for row in rows) > 45
    with picsift.Collection("new") as new:
        assert 0 < new.status().features["visual"] < 30
        assert cli("sort", "new", "--name", "kinds", "--out", "-").stdout == run.stdout
        new.index()
        assert new.status().features["visual"] == 61
