import os
import shutil
import signal
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import picsift
from picsift.engine import row_cache, space
from picsift.engine.indexing import indexer, scan, workers
from picsift.engine.indexing.backlog import Backlog
from picsift.engine.progress import Progress
from picsift.engine.viewing import preview
from tests.pictures import KINDS, PER_KIND, draw, write_dng

TOTAL = len(KINDS) * PER_KIND


@pytest.fixture
def indexed(folder):
    with picsift.Collection(folder) as collection:
        assert collection.index().described == TOTAL
        yield collection


def by_name(collection):
    return dict(zip(*collection.vectors("layout"), strict=True))


def test_only_new_and_changed_files_are_read_again(indexed, folder):
    before = by_name(indexed)
    report = indexed.index()
    assert (report.described, report.recognised) == (0, 0)

    draw("discs", 100).save(folder / "new.PNG")
    draw("checks", 100).save(folder / "discs/00.png")
    (folder / "discs/01.png").unlink()
    assert indexed.index().described == 2
    after = by_name(indexed)
    assert set(after) == set(before) - {folder / "discs/01.png"} | {folder / "new.PNG"}
    changed = [path for path in after if path in before and (after[path] != before[path]).any()]
    assert changed == [folder / "discs/00.png"]


def test_a_scan_in_small_batches_sees_what_os_walk_sees(folder, monkeypatch):
    monkeypatch.setattr(scan, "FILES_AT_ONCE", 4)
    (folder / "album.jpg").mkdir()
    os.link(folder / "discs/00.png", folder / "album.jpg/same inode.png")
    (folder / "link.jpg").symlink_to("discs")
    walked = {os.path.join(top, n) for top, _, names in os.walk(bytes(folder)) for n in names}
    listings = list(scan.Scan(folder))
    assert max(len(listing.paths) for listing in listings) == 4
    assert len({stamp for listing in listings for stamp in listing.stamps}) == len(walked) + 1
    assert {p for one in listings for p in one.paths if p not in one.problems} == walked


def test_a_rescan_in_several_processes_sees_the_same(indexed, folder, monkeypatch):
    monkeypatch.setattr(indexer, "MANY_FILES", 1)
    monkeypatch.setattr(indexer, "THREADS", 3)
    draw("discs", 100).save(folder / os.fsdecode(b"caf\xe9.png"))
    (folder / "dangling.jpg").symlink_to("gone.jpg")
    (folder / "discs/01.png").unlink()
    report = indexed.index()
    assert (report.described, report.recognised, len(report.skipped)) == (1, 0, 1)
    assert indexed.count() == TOTAL
    assert not psutil.Process().children()


def test_a_scanning_process_that_dies_hides_no_file(indexed, monkeypatch):
    monkeypatch.setattr(indexer, "MANY_FILES", 1)
    monkeypatch.setattr(indexer, "THREADS", 2)
    monkeypatch.setattr(sys, "executable", shutil.which("false"))
    with pytest.raises(picsift.PicsiftError, match="--jobs 1"):
        indexed.index()
    assert indexed.count() == TOTAL


@given(st.lists(st.lists(st.sampled_from([b"/top", b"/a", b"b", b"\xff"]), max_size=4)))
def test_a_backlog_is_a_set_whose_order_does_not_depend_on_how_it_was_filled(pieces):
    paths = [b"".join([b"/top", *some, b".jpg"]) for some in pieces]
    backlog = Backlog(Path("/top"), paths)
    assert (sorted(backlog), len(backlog)) == (sorted({*paths}), len({*paths}))
    assert list(backlog) == list(Backlog(Path("/top"), reversed(paths)))


def test_the_folder_is_never_changed(folder):
    def state():
        return {path: path.stat().st_ctime_ns for path in [folder, *folder.rglob("*")]}

    before = state()
    with picsift.Collection(folder) as collection:
        collection.index()
        collection.session().next_page()
    assert state() == before


def test_ratings_and_features_follow_a_moved_folder(indexed, folder, tmp_path):
    indexed.session(name="discs").rate({folder / "discs/03.png": 5})
    moved = folder.rename(tmp_path / "moved")
    (moved / "discs/03.png").rename(moved / "renamed.png")
    with picsift.Collection(moved) as collection:
        report = collection.index()
        assert (report.described, report.recognised) == (0, TOTAL)
        assert collection.session(name="discs").marked() == [moved / "renamed.png"]


def test_files_of_equal_size_and_date_that_swap_names_are_noticed(tmp_path):
    first, second = tmp_path / "frames/1.bmp", tmp_path / "frames/2.bmp"
    first.parent.mkdir()
    for path, kind in ((first, "discs"), (second, "checks")):
        draw(kind, 0).save(path)
        os.utime(path, (1e9, 1e9))
    with picsift.Collection(first.parent) as collection:
        collection.index()
        before = by_name(collection)
        parked = first.rename(tmp_path / "parked")
        second.rename(first)
        parked.rename(second)
        collection.index()
        assert np.array_equal(by_name(collection)[first], before[second])


def test_copies_are_one_picture_with_every_path_exported(indexed, folder):
    copy = shutil.copy(folder / "discs/00.png", folder / "stripes/copy.png")
    assert indexed.index().described == 0
    status = indexed.status()
    assert (status.files, status.pictures) == (TOTAL + 1, TOTAL)
    session = indexed.session(like=[copy])
    assert len(session.results()) == len(indexed.vectors("colour")[0]) == TOTAL
    assert session.marked() == [folder / "discs/00.png", copy]


def test_pictures_that_are_away_are_hidden_until_they_return(indexed, folder, tmp_path):
    (folder / "discs").rename(tmp_path / "away")
    indexed.index()
    assert len(indexed.session().results()) == indexed.status().files == TOTAL - PER_KIND
    (tmp_path / "away").rename(folder / "discs")
    report = indexed.index()
    assert (report.described, report.recognised, indexed.status().files) == (0, 0, TOTAL)


def test_a_folder_sees_its_own_files_and_not_its_namesakes(indexed, folder):
    shutil.copytree(folder / "checks", folder / "discs2")
    indexed.index()
    with picsift.Collection(folder / "discs") as inner:
        assert inner.status().files == PER_KIND


def test_unreadable_files_are_reported_once_and_litter_never(indexed, folder):
    (folder / "page.jpg").write_text("<html>")
    (folder / "dangling.jpg").symlink_to("gone.jpg")
    (folder / "loop").symlink_to(".")
    (folder / "._resource.jpg").write_text("x")
    (folder / "notes.txt").write_text("x")
    os.mkfifo(folder / "pipe.jpg")
    assert {s.path.name for s in indexed.index().skipped} == {"page.jpg", "dangling.jpg"}
    assert indexed.index().skipped == []
    status = indexed.status()
    assert status.files == TOTAL
    assert [(s.path.name, s.reason) for s in status.skipped] == [
        ("dangling.jpg", "a broken link"),
        ("page.jpg", "not a picture in a format that picsift reads"),
    ]
    (folder / "dangling.jpg").unlink()
    draw("discs", 100).save(folder / "page.jpg")
    assert indexed.index().described == 1
    assert indexed.status().skipped == []


def test_an_interrupted_run_keeps_its_work_and_leaves_no_process(folder):
    def interrupt(progress):
        if progress.stage.startswith("Indexing") and progress.done >= 5:
            raise KeyboardInterrupt

    with picsift.Collection(folder) as collection:
        with pytest.raises(KeyboardInterrupt):
            collection.index(jobs=1, progress=interrupt)
        assert not psutil.Process().children()
        kept = collection.status().files
        assert 5 <= kept < TOTAL
        assert collection.index().described == TOTAL - kept


def test_a_crash_of_the_decoder_costs_one_file(folder):
    crashed = []

    def crash_once(progress):
        if progress.stage.startswith("Indexing") and progress.done and not crashed:
            crashed.extend(psutil.Process().children())
            crashed[0].send_signal(signal.SIGSEGV)

    with picsift.Collection(folder) as collection:
        report = collection.index(jobs=1, progress=crash_once)
    assert len(crashed) == 1
    assert report.described == TOTAL - 1
    assert [skipped.reason for skipped in report.skipped] == ["the decoder crashed"]


def test_progress_gives_rate_and_time_left():
    assert Progress("Indexing", 120, 5000, "files", 40).figures() == (
        "120 of 5,000 files, 40/s, 2:02 left"
    )
    assert Progress("Indexing", 0, 7200, "files", 1).figures().endswith("2:00:00 left")


def test_a_growing_folder_ranks_as_if_indexed_at_once(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(space, "SAMPLE", 8)  # so that most new files leave the sample as it is
    monkeypatch.setattr(row_cache, "ROWS_AT_ONCE", 16)

    def ranking(library):
        with picsift.Collection(folder, tmp_path / library) as collection:
            collection.index()
            hits = collection.session(like=[folder / "discs/00.png"], save=False).results()
        return {hit.path: hit.score for hit in hits}

    for seed in range(100, 103):
        draw("checks", seed).save(folder / f"{seed}.png")
        grown = ranking("grown")
    assert grown == pytest.approx(ranking("at once"), abs=0.002)


@pytest.mark.parametrize("damage", [os.unlink, lambda path: os.truncate(path, 200)])
def test_caches_rebuild_themselves(collection, library, damage):
    example = collection.folder / "discs/00.png"
    before = collection.session(like=[example], save=False).results()
    for path in (library / "cache").rglob("*.*"):
        damage(path)
    with picsift.Collection(collection.folder) as reopened:
        assert reopened.session(like=[example]).results() == before
        assert preview(reopened.library.thumbnails, before[0]).size == Image.open(example).size


@pytest.mark.parametrize(
    ("hang", "reason", "is_retried"),
    [("while True: pass", "took more than", False), ("time.sleep(99)", "stalled", True)],
)
def test_a_decoder_that_hangs_costs_one_file(
    folder, tmp_path, monkeypatch, hang, reason, is_retried
):
    plant = f"""
import sys, time
def hook(event, arguments):
    if event == "open" and "stripes/00" in str(arguments[0]):
        {hang}
sys.addaudithook(hook)
"""
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(plant)
    monkeypatch.syspath_prepend(tmp_path / "site")
    monkeypatch.setattr(workers, "CPU_SECONDS", 1)
    monkeypatch.setattr(workers, "STALL_SECONDS", 5 if is_retried else 60)
    with picsift.Collection(folder) as collection:
        report = collection.index()
        assert report.described == TOTAL - 1
        assert reason in report.skipped[0].reason
        (tmp_path / "site/sitecustomize.py").unlink()
        assert collection.index().described == is_retried


@pytest.mark.parametrize(("name", "extra"), [("a.HEIC", "heic"), ("a.dng", "raw")])
def test_a_file_that_needs_an_extra_waits_for_it(tmp_path, monkeypatch, name, extra):
    module = {"heic": "pillow_heif", "raw": "rawpy"}[extra]
    (tmp_path / "phone").mkdir()
    if extra == "heic":
        pytest.importorskip(module).from_pillow(draw("discs", 0)).save(tmp_path / "phone" / name)
    else:
        pytest.importorskip(module)
        write_dng(tmp_path / "phone" / name, draw("discs", 0))
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(f"import sys; sys.modules['{module}'] = None")
    with picsift.Collection("phone") as collection:
        with monkeypatch.context() as uninstalled:
            uninstalled.syspath_prepend(tmp_path / "site")
            uninstalled.setitem(sys.modules, module, None)
            [skipped] = collection.index().skipped
            assert f"picsift[{extra}]: pip install" in skipped.reason
            assert collection.index().skipped == []
        assert collection.index().described == 1
