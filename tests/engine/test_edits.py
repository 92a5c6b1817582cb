"""Marks follow pictures through edits, moves and absences."""

import io
import shutil

import pytest
from PIL import Image, ImageDraw

import picsift
from picsift.engine import dumps
from picsift.engine.purge import purge
from tests.pictures import SAMPLES


@pytest.fixture
def birds(tmp_path):
    """Six photos, of which the session 'liked' has marked the first."""
    (tmp_path / "birds").mkdir()
    for photo in sorted(SAMPLES.glob("birds/*"))[:6]:
        shutil.copy(photo, tmp_path / "birds")
    with picsift.Collection(tmp_path / "birds") as collection:
        collection.index()
        collection.session(name="liked").rate({tmp_path / "birds/01.jpg": 5})
        yield collection


def save_with_tag(path, tag, value):
    exif = Image.Exif()
    exif[tag] = value
    Image.open(io.BytesIO(path.read_bytes())).save(path, exif=exif)


def test_tagging_keeps_marks_even_in_an_open_session(birds):
    photo, session = birds.folder / "01.jpg", birds.session(name="liked")
    assert session.results(1)[0].path == photo
    for tag, value in ((270, "a caption"), (274, 6)):
        save_with_tag(photo, tag, value)
        assert birds.index().described == 1
        assert session.marked() == birds.session(name="liked").marked() == [photo]
        assert birds.status().changed == []
    assert photo not in [hit.path for hit in session.next_page()]
    session.rate({photo: 1})
    assert birds.session(name="liked").results()[-1].path == photo


def test_a_file_caught_half_written_keeps_its_marks(birds):
    photo = birds.folder / "01.jpg"
    whole = photo.read_bytes()
    photo.write_bytes(whole[:3000])
    assert len(birds.index().skipped) == 1
    photo.write_bytes(whole + b"tag")
    birds.index()
    assert birds.session(name="liked").marked() == [photo]


def test_an_edit_that_shows_something_else_loses_its_mark_and_is_reported(birds):
    photo = birds.folder / "01.jpg"
    image = Image.open(io.BytesIO(photo.read_bytes()))
    ImageDraw.Draw(image).ellipse((360, 10, 385, 35), "red")
    image.save(photo)
    birds.index()
    assert birds.session(name="liked").marked() == []
    assert [(change.path, change.sessions) for change in birds.status().changed] == [
        (photo, ["liked"])
    ]


def test_a_dump_carries_marks_on_tagged_files_to_another_library(birds, tmp_path):
    save_with_tag(birds.folder / "01.jpg", 270, "a caption")
    birds.index()
    dump = dumps.dump(birds.library).encode()
    with picsift.Collection(birds.folder, tmp_path / "other") as other:
        dumps.load(other.library, io.BytesIO(dump))
        other.index()
        assert other.session(name="liked").marked() == [birds.folder / "01.jpg"]


def test_a_moved_folder_still_offers_its_sessions(birds, tmp_path):
    with picsift.Collection(birds.folder.rename(tmp_path / "moved")) as moved:
        assert moved.sessions() == []
        assert moved.index().described == 0
        assert [info.name for info in moved.sessions()] == ["liked"]
        moved.session(name="liked")
        assert moved.sessions()[0].folder == moved.folder


def test_an_emptied_folder_deletes_nothing(birds, tmp_path):
    birds.folder.rename(tmp_path / "drive")
    birds.folder.mkdir()
    birds.index()
    assert (birds.status().files, birds.status().away) == (0, 6)
    (tmp_path / "drive").rename(birds.folder)
    assert birds.index().described == 0
    assert birds.session(name="liked").marked() == [birds.folder / "01.jpg"]


def test_purging_forgets_only_what_is_gone_and_unrated(birds, library):
    for name in ("01.jpg", "02.jpg"):
        (birds.folder / name).unlink()
    (birds.folder / "03.jpg").rename(birds.folder / "moved.jpg")
    assert purge(birds.library, birds.folder, lambda _: None) == (3, 1)
    assert (birds.status().files, birds.status().away) == (4, 0)
    assert len(list(library.rglob("*.thumbnail"))) == 5

    for name in ("01.jpg", "02.jpg"):
        shutil.copy(SAMPLES / "birds" / name, birds.folder)
    assert birds.index().described == 1
    assert birds.session(name="liked").marked() == [birds.folder / "01.jpg"]

    shutil.rmtree(birds.folder)
    assert purge(birds.library, birds.folder, lambda _: None) == (6, 5)


def test_an_edit_that_was_indexed_before_it_took_the_files_place_keeps_its_marks(birds):
    photo, edit = birds.folder / "01.jpg", birds.folder / "edit.jpg"
    Image.open(io.BytesIO(photo.read_bytes())).save(edit, quality=90)
    birds.index()
    edit.replace(photo)
    birds.index()
    assert birds.session(name="liked").marked() == [photo]
    assert birds.status().changed == []


def test_like_frames_that_swap_names_keep_their_own_marks(birds):
    photo, frame = birds.folder / "01.jpg", birds.folder / "frame.jpg"
    frame.write_bytes(photo.read_bytes() + b"a second later")
    birds.index()
    spare = photo.rename(birds.folder / "spare")
    frame.rename(photo)
    spare.rename(frame)
    birds.index()
    assert birds.session(name="liked").marked() == [frame]


def test_a_lost_mark_is_reported_though_a_backup_has_the_old_picture(birds):
    with picsift.Collection(shutil.copytree(birds.folder, "backup")) as backup:
        backup.index()
    shutil.copy(SAMPLES / "houses/01.jpg", birds.folder / "01.jpg")
    birds.index()
    assert [changed.path.name for changed in birds.status().changed] == ["01.jpg"]
