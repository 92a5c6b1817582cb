import csv
import json
import shutil

import numpy as np
import pytest
from PIL import Image

import picsift
from picsift.engine import region_cache
from tests.pictures import PLACES, with_thing


def is_on_the_thing(hit):
    left, top, right, bottom = PLACES[int(hit.path.stem) % len(PLACES)]
    x, y = np.reshape(hit.box, (2, 2)).mean(axis=0)
    return hit.path.parent.name == "with" and left < x < right and top < y < bottom


def examples(collection, kind, count):
    return sorted(collection.folder.glob(f"{kind}/*"))[:count]


def test_marks_on_whole_pictures_find_the_thing_and_show_where(scenes):
    like, unlike = examples(scenes, "with", 4), examples(scenes, "without", 4)
    session = scenes.session(like=like, unlike=unlike, page_size=6)
    assert session.results(1)[0].box is None
    session.use("regions")
    page = session.next_page()
    assert all(map(is_on_the_thing, page))
    assert [hit.box for hit in session.page()] == [hit.box for hit in page]
    assert all(map(is_on_the_thing, session.results(10)))
    assert 8 <= session.cutoff().count <= 14


def test_a_region_of_an_outside_picture_can_be_pointed_at_and_is_kept(scenes):
    with_thing(99).save("outside.jpg")
    session = scenes.session(name="s")
    session.point_at("outside.jpg", PLACES[99 % len(PLACES)])
    assert all(map(is_on_the_thing, session.results(6)))
    assert scenes.session(name="s").results(8) == session.results(8)
    with pytest.raises(picsift.PicsiftError, match="no region"):
        session.point_at("outside.jpg", (10, 10, 50, 50))


def test_boxes_reach_json_csv_and_the_sheet(scenes, cli):
    [like], box = examples(scenes, "with", 1), ",".join(map(str, PLACES[0]))
    found = json.loads(cli("search", scenes.folder, "--like", like, "--box", box, "--json").stdout)
    assert found[0]["box"] == list(PLACES[0])
    assert all("/with/" in hit["path"] and len(hit["box"]) == 4 for hit in found[:6])
    session = scenes.session(like=examples(scenes, "with", 4), strategy="regions")
    for name in ("out.csv", "out.png", "out.html", "out.parquet"):
        session.export(name)
    with open("out.csv") as file:
        first = next(csv.DictReader(file))
    assert tuple(map(float, list(first.values())[3:])) == session.rows()[0].hit.box
    assert (np.asarray(Image.open("out.png"), int) @ [-1, 1, 1] > 450).any()


def test_regions_are_suggested_when_they_explain_the_marks_better(scenes):
    shutil.copytree(
        scenes.folder, "rare", ignore=lambda _, names: [f"0{n}.jpg" for n in range(5, 10)]
    )
    with picsift.Collection("rare") as rare:
        rare.index()
        assert rare.session(like=examples(rare, "with", 5)).might_be_in_regions()
        assert not rare.session(like=examples(rare, "without", 5)).might_be_in_regions()


def test_with_nothing_liked_it_tours(scenes):
    session = scenes.session(unlike=examples(scenes, "with", 1), strategy="regions")
    assert [hit.box for hit in session.next_page()] == [None] * 12


def test_the_cache_grows_by_blocks_and_survives_damage(scenes, library, monkeypatch):
    monkeypatch.setattr(region_cache, "SAMPLE", 8)
    shutil.copytree(scenes.folder, "copy")

    def results():
        with picsift.Collection("copy") as copy:
            copy.index(regions=True)
            like = examples(copy, "with", 4)
            return copy.session(like=like, strategy="regions", save=False).results(11)

    shutil.rmtree(library / "cache/matrices")
    results()
    [block] = library.glob("cache/matrices/*.npy")
    with_thing(50).save("copy/with/50.jpg")
    grown = results()
    assert all(map(is_on_the_thing, grown))
    assert block.stat().st_size == max(path.stat().st_size for path in block.parent.glob("*.npy"))
    block.write_bytes(block.read_bytes()[:1000])
    assert results() == grown
    assert not block.exists()


def test_without_regions_or_their_model_the_way_out_is_named(collection):
    with pytest.raises(picsift.PicsiftError, match="index --regions"):
        collection.session(strategy="regions").next_page()
    with pytest.raises(picsift.PicsiftError, match="Regions need that model"):
        collection.index(regions=True)
    assert not collection.session(like=examples(collection, "discs", 5)).might_be_in_regions()
