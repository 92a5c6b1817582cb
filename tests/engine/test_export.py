import csv
import io
import json
import os
import shutil
from base64 import b64decode
from html.parser import HTMLParser
from pathlib import Path

import duckdb
import pytest
from PIL import Image

import picsift
from tests.pictures import PER_KIND, difference, draw

AWKWARD = [
    '=1+1;=2,"x".png',
    '<img src=x onerror="a()">&.png',
    "two\nlines.png",
    "é" * 125 + ".png",
]


@pytest.fixture
def search(folder):
    """Yes to seven files: awkward names, two of one name, and an exact copy under that name."""
    for seed, name in enumerate(AWKWARD):
        draw("discs", 50 + seed).save(folder / name)
    (folder / "again").mkdir()
    shutil.copy(folder / "discs/00.png", folder / "again")
    liked = [*AWKWARD, "discs/00.png", "checks/00.png"]
    with picsift.Collection(folder) as collection:
        collection.index()
        yield collection.session(like=[folder / name for name in liked], name="<b>mine")


def test_the_tables_hold_the_same_rows(search):
    for name in ("a.csv", "a.jsonl", "a [1]'.PARQUET"):
        assert search.export(name) == (Path(name).absolute(), 7)
    os.rename("a [1]'.PARQUET", "a.parquet")
    rows = duckdb.read_parquet("a.parquet").fetchall()
    assert [(Path(path), stars) for path, _, stars in rows] == [(p, 5) for p in search.marked()]
    lines = Path("a.jsonl").read_text().splitlines()
    assert [tuple(json.loads(line).values()) for line in lines] == rows
    with open("a.csv", newline="") as file:
        assert [(r["path"], float(r["score"]), 5) for r in csv.DictReader(file)] == rows
    with open("a.csv", newline="") as file:  # as a spreadsheet of another country reads it
        cells = [cell for row in csv.reader(file, delimiter=";") for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)


def test_above_the_cutoff_takes_in_unrated_pictures(collection):
    session = collection.session(like=collection.folder / "discs/00.png")
    session.rate({hit.path: 4 for hit in session.next_page()[:4]})
    session.export("all.parquet", relevant=True)
    rows = duckdb.read_parquet("all.parquet").fetchall()
    assert [stars for *_, stars in rows] == [5, 4, 4, 4, 4] + [None] * (PER_KIND - 5)


def test_the_gallery_stands_alone_and_names_stay_text(search):
    class Page(HTMLParser):
        def handle_starttag(self, tag, attributes):
            tags.append((tag, dict(attributes)))

        def handle_data(self, data):
            texts.append(data)

    tags, texts = [], []
    Page().feed(search.export("a.html").path.read_text())
    assert not {"b", "script", "a", "link"} & {tag for tag, _ in tags}
    assert {"<b>mine", AWKWARD[1], r"two\nlines.png"} <= set(texts)
    sources = [attributes["src"] for tag, attributes in tags if tag == "img"]
    for source, path in zip(sources, search.marked(), strict=True):
        embedded = Image.open(io.BytesIO(b64decode(source.removeprefix("data:image/jpeg;base64,"))))
        assert difference(embedded, Image.open(path)) < 15


def test_the_sheet_shows_each_in_its_place(search):
    sheet = Image.open(search.export("a.png").path)
    assert sheet.size == (3 * 264 + 8, 3 * 200 + 8)
    last = sheet.crop((8, 408, 264, 600)).resize((96, 72))
    assert difference(last, Image.open(search.marked()[6])) < 20


@pytest.mark.parametrize("link", [False, True], ids=["copies", "links"])
def test_a_folder_gets_every_file_loses_none_and_can_be_topped_up(search, folder, link):
    Path("out").mkdir()
    Path("out/00.png").write_text("mine")
    for _ in range(2):
        assert search.export("out/", link=link, force=True).files == 7
    assert Path("out/00.png").read_text() == "mine"
    arrived = [path for path in Path("out").iterdir() if path.name != "00.png"]
    assert sorted(map(Path.read_bytes, arrived)) == sorted(map(Path.read_bytes, search.marked()))
    assert {path.is_symlink() for path in arrived} == {link}
    search.rate({folder / "stripes/00.png": 5})
    search.export(Path("out"), link=link)
    assert len(os.listdir("out")) == 9


def test_nothing_is_overwritten_unasked_and_no_original_ever(search, folder, tmp_path):
    draw("discs", 77).save("example.png")
    with picsift.Collection(folder) as collection:
        collection.session(like="example.png")
    os.symlink(folder / "discs", "shortcut")
    (tmp_path / "linked").mkdir()
    os.symlink(tmp_path / "linked", folder / "linked")
    before = {path: path.read_bytes() for path in [*folder.rglob("*.png"), Path("example.png")]}
    inside = folder / "a.txt", "shortcut/00.png", f"{folder}/linked/new/", "linked/new/"
    for target in ("example.png", *inside):
        with pytest.raises(picsift.PicsiftError, match=r"never writes|name of a picture"):
            search.export(target, force=True)
    for name in ("a.png", "a.html", "a.parquet"):
        Path(name).write_text("mine")
        with pytest.raises(picsift.PicsiftError, match="--force"):
            search.export(name)
        assert Path(name).read_text() == "mine"
        assert search.export(name, force=True).path.stat().st_size > 100
    assert before == {path: path.read_bytes() for path in before}


@pytest.mark.parametrize(
    ("target", "link", "message"),
    [("a.xlsx", False, "End the name"), ("", False, "End the name"), ("a.csv", True, "in /")],
)
def test_a_target_of_no_known_kind_is_refused(collection, target, link, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        collection.session().export(target, link=link)


def test_an_interrupted_export_leaves_no_half_file(search):
    def interrupt(progress):
        if progress.done == 3:
            raise KeyboardInterrupt

    Path("out").mkdir()
    with pytest.raises(KeyboardInterrupt):
        search.export("out/a.html", progress=interrupt)
    assert not os.listdir("out")


@pytest.mark.parametrize(
    "name", ["a.txt", "a.csv", "a.jsonl", "a.parquet", "a.html", "a.png", "a/"]
)
def test_an_empty_export_is_still_written(collection, name):
    place, files = collection.session().export(name)
    assert (place.exists(), files) == (True, 0)
