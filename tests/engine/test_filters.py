import os
import shutil
from datetime import date, datetime
from pathlib import Path

import pytest
from PIL import Image

import picsift
from picsift import Filter
from tests.pictures import PER_KIND, draw, kinds_of

FILES = {
    "Site A/IMG_1.JPG": ((300, 200), "2023:12:31 23:59:59"),
    "Site A/deep/img_2.jpg": ((200, 300), "2024:01:01 00:00:00"),
    "site B [old]/img_3.jpg": ((90, 60), "2024:02:29 12:00:00"),
    "site B [old]/café.png": ((900, 100), None),
}


@pytest.fixture(scope="module")
def album(tmp_path_factory, offline):
    root = tmp_path_factory.mktemp("album")
    for seed, (name, (size, taken)) in enumerate(FILES.items()):
        (root / "pictures" / name).parent.mkdir(parents=True, exist_ok=True)
        exif = Image.Exif()
        exif.get_ifd(0x8769).update({0x9003: taken} if taken else {})
        draw("discs", seed).resize(size).save(root / "pictures" / name, exif=exif)
    with picsift.Collection(root / "pictures", root / "library") as collection:
        collection.index()
        yield collection


@pytest.mark.parametrize(
    ("conditions", "passing"),
    [
        ({}, "0123"),
        ({"path": "site a"}, "01"),
        ({"path": "*.jpg"}, "012"),
        ({"path": "img_?.*", "exclude": "deep"}, "02"),
        ({"path": ["deep/*", "*.png"]}, "13"),
        ({"path": "**/deep/**/*.jpg"}, "1"),
        ({"path": "[old]"}, "23"),
        ({"path": "*[old]*/*.png"}, "3"),
        ({"path": "./Site A/deep/"}, "1"),
        ({"path": "cafe\u0301"}, "3"),
        ({"path": "pictures"}, ""),
        ({"path": "./"}, "0123"),
        ({"since": 2024}, "12"),
        ({"until": "2023"}, "0"),
        ({"since": "2024-1", "until": "2024/01"}, "1"),
        ({"since": date(2024, 2, 29), "until": "2024-02-29"}, "2"),
        ({"until": datetime(2024, 1, 1)}, "01"),
        ({"since": "2024-02-29 12:01"}, ""),
        ({"until": "2023-12-31 23:59"}, "0"),
        ({"min_size": 200}, "01"),
        ({"min_size": "300 X 100"}, "013"),
        ({"max_size": (200, 300)}, "012"),
        ({"max_size": "90px"}, "2"),
    ],
    ids=str,
)
def test_what_passes(album, conditions, passing):
    hits = album.session(filter=Filter(**conditions), save=False).results()
    assert {hit.path for hit in hits} == {album.folder / list(FILES)[int(n)] for n in passing}


def test_a_pattern_may_be_a_full_path(album):
    assert len(album.browse(Filter(path=album.folder / "Site A"))) == 2
    assert album.status().undated == 1


def test_a_pattern_may_lead_into_the_folder_as_a_shell_completes_it(album, monkeypatch):
    monkeypatch.chdir(album.folder.parent)
    for pattern in ("pictures/Site A/", "./pictures/Site A", "pictures/Site A/*.jpg"):
        assert len(album.browse(Filter(exclude=pattern))) == 2


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"since": "05/06/2024"}, "not a date"),
        ({"until": "2023-02-29"}, "not a date"),
        ({"since": 2025, "until": 2024}, "Swap"),
        ({"min_size": "big"}, "not a size"),
        ({"min_size": 900, "max_size": 800}, "Swap"),
    ],
)
def test_a_bad_filter_names_its_fault(conditions, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        Filter(**conditions)


def test_pages_stay_full_and_marks_outside_the_filter_still_teach(collection):
    like = collection.folder / "discs/00.png"
    session = collection.session(like=like, filter=Filter(exclude="00.png"), page_size=13)
    assert kinds_of(session.next_page()) == ["discs"] * 13
    session.filter = Filter(path="checks")
    assert session.page() == session.marked() == []
    assert kinds_of(session.next_page(pass_over=True)) == ["checks"] * 13
    assert (len(session.next_page()), session.summary().pictures) == (1, PER_KIND)
    session.filter = None
    assert kinds_of(session.relevant()) == ["discs"] * PER_KIND  # hidden ones were not passed over


def test_of_exact_copies_only_the_passing_path_is_given(folder):
    copy = Path(shutil.copy(folder / "discs/00.png", folder / "stripes/copy.png"))
    with picsift.Collection(folder) as collection:
        collection.index()
        session = collection.session(like=copy, filter=Filter(path="stripes"))
        assert [session.results(1)[0].path] == session.marked() == [copy]


def test_odd_names_and_odd_patterns_are_taken_as_text(tmp_path):
    names = [b"100%.png", b"1000.png", b"a_b!.png", b"a-b!.png", b"caf\xe9.png", b"it's\\n.png"]
    names += ["ΟΔΌΣ.png".encode(), "Straße (é".encode() + b"\xff).png"]
    (tmp_path / "odd").mkdir()
    for seed, name in enumerate(names):
        draw("discs", seed).save(tmp_path / "odd" / os.fsdecode(name))
    patterns = {
        "0%": 0,
        "a_b!": 2,
        "caf*.png": 4,
        "f\udce9": 4,
        "caf?.png": 4,
        "STRASSE (É": 7,
        "'s\\": 5,
        "?δός.*": 6,
    }
    with picsift.Collection("odd") as collection:
        collection.index()
        for pattern, number in patterns.items():
            passing = collection.browse(Filter(path=pattern))
            assert [os.fsencode(hit.path.name) for hit in passing] == [names[number]]
            assert len(collection.browse(Filter(exclude=pattern))) == len(names) - 1
