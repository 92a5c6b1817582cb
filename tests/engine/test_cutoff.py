import io
import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import picsift
from picsift.engine import dumps
from picsift.engine.arrays import unit
from picsift.engine.learning import relevance
from picsift.engine.learning.kernel import fit_ridge, held_out, kernel
from tests.pictures import PER_KIND, draw, kinds_of


def test_held_out_scores_are_those_of_refitting_without_each():
    rng = np.random.default_rng(0)
    vectors, targets = unit(rng.normal(size=(9, 4))), rng.random(9).astype(np.float32)
    ridges = rng.uniform(0.1, 1, 9).astype(np.float32)
    for row, quick in enumerate(held_out(vectors, targets, ridges)):
        rest = fit_ridge(*(np.delete(values, row, 0) for values in (vectors, targets, ridges)))
        assert quick == pytest.approx(kernel(vectors, rest.centres)[row] @ rest.coefficients, 1e-3)


@given(st.lists(st.floats(-2, 6), min_size=1, max_size=30))
def test_the_count_has_the_best_expected_f1(values):
    log_odds = np.sort(values)[::-1]
    chances = 1 / (1 + np.exp(-log_odds))
    f1 = [2 * chances[:n].sum() / (n + chances.sum()) for n in range(len(chances) + 1)]
    assert f1[relevance.best_count(log_odds)] == pytest.approx(max(f1))


@given(
    scores=st.lists(st.floats(-1, 2, width=32), min_size=1, max_size=40),
    marks=st.lists(st.tuples(st.floats(-1, 2, width=32), st.booleans()), max_size=40),
)
def test_odds_rise_with_the_score_and_the_range_is_possible(scores, marks):
    scores, liked = np.sort(np.float32(scores)), np.array([yes for _, yes in marks], bool)
    odds = relevance.fit_odds(relevance.Evidence(scores, np.float32([s for s, _ in marks]), liked))
    assert np.all(np.diff(odds(scores)) >= 0)
    low, high = relevance.count_range(odds(scores), odds.doubt, liked)
    assert 0 <= low <= high <= len(scores)


def searched(collection, pages, **options):
    session = collection.session(like=collection.folder / "discs/00.png", **options)
    session.page_size = 6
    for _ in range(pages):
        page = session.next_page()
        session.rate({hit.path: 5 if "discs" in hit.path.parts else 1 for hit in page})
    return session


@pytest.mark.parametrize("strategy", ["auto", "svm"])
def test_the_cutoff_falls_where_a_kind_ends(collection, strategy):
    session = searched(collection, 1, strategy=strategy)
    assert kinds_of(session.relevant()) == ["discs"] * PER_KIND
    low, high = session.cutoff().left
    assert low <= PER_KIND - 7 <= high
    assert not session.cutoff().is_dry


def test_it_says_when_all_are_found(collection):
    cutoff = searched(collection, 4).cutoff()
    assert (cutoff.count, cutoff.left[0], cutoff.is_dry) == (PER_KIND, 0, True)


def test_with_nothing_sought_there_is_nothing_above_it(collection):
    session = collection.session(unlike=collection.folder / "discs/00.png")
    assert (session.relevant(), session.cutoff().left) == ([], None)
    assert len(session.next_page(doubtful=True)) == 12


def test_a_moved_cutoff_is_exact_stored_and_undone(collection):
    session = searched(collection, 1, name="mine")
    for count, expected in [(9, 9), (30, 30), (0, 7), (10**6, 42)]:
        session.move_cutoff(count)
        resumed = collection.session(name="mine")
        assert (len(resumed.relevant()), resumed.cutoff().is_moved) == (expected, True)
    session.undo()
    assert session.cutoff().count == 7
    session.move_cutoff(None)
    assert (session.cutoff().count, session.cutoff().is_moved) == (PER_KIND, False)


def test_doubtful_pictures_come_from_both_sides(collection):
    session = searched(collection, 0)
    above = {hit.path for hit in session.relevant()}
    page = session.next_page(doubtful=True)
    assert {hit.path in above for hit in page} == {True, False}
    assert len({hit.path for hit in page + session.next_page(doubtful=True)}) == 12


@pytest.mark.parametrize(("discs", "checks"), [(3, 5), (6, 0), (0, 6), (1, 0)])
def test_a_saved_search_judges_new_pictures_whatever_comes_with_them(collection, discs, checks):
    searched(collection, 4, name="mine")
    inbox = collection.library.directory.parent / "inbox"
    for kind, count in (("discs", discs), ("checks", checks)):
        (inbox / kind).mkdir(parents=True)
        for seed in range(count):
            draw(kind, 100 + seed).save(inbox / kind / f"{seed}.png")
    with picsift.Collection(inbox) as new:
        new.index()
        saved = new.session(name="mine", save=False)
        assert len(saved.results()) == discs + checks
        assert kinds_of(saved.relevant()) == ["discs"] * discs


@pytest.mark.parametrize("fate", ["moved", "deleted", "elsewhere"])
def test_a_saved_search_outlives_its_folder(folder, tmp_path, fate):
    def relevant(library=None):
        with picsift.Collection(tmp_path / "inbox", library) as new:
            new.index()
            return [(hit.path, hit.score) for hit in new.session(name="x", save=False).relevant()]

    (tmp_path / "inbox").mkdir()
    for number, kind in enumerate(["discs"] * 3 + ["checks"] * 2):
        draw(kind, 100 + number).save(tmp_path / "inbox" / f"{number}.png")
    with picsift.Collection(folder) as home:
        home.index()
        searched(home, 4, name="x")
        dump = dumps.dump(home.library)
    before, library = relevant(), tmp_path / "other" if fate == "elsewhere" else None
    shutil.rmtree(folder) if fate == "deleted" else folder.rename(tmp_path / "archive")
    with picsift.Collection(tmp_path, library) as everything:
        everything.index()
        dumps.load(everything.library, io.BytesIO(dump.encode()))
    assert relevant(library) == before != []
