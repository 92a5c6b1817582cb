import os
import shutil

import numpy as np
import pytest

import picsift
from tests.pictures import KINDS, PER_KIND, WHOLE_STRATEGIES, draw, kinds_of

TOTAL = len(KINDS) * PER_KIND


def paths(hits):
    return [hit.path for hit in hits]


@pytest.mark.parametrize("strategy", WHOLE_STRATEGIES)
def test_marking_a_spread_leads_to_the_kind(collection, strategy):
    session = collection.session(strategy=strategy, page_size=6)
    first = session.next_page()
    assert set(kinds_of(first)) == set(KINDS)
    session.rate({hit.path: 5 if hit.path.parent.name == "checks" else 1 for hit in first})
    assert set(kinds_of(session.next_page())) == {"checks"}


def test_pages_show_everything_once_and_then_nothing(collection):
    example = collection.folder / "discs/00.png"
    session = collection.session(like=[example], page_size=10)
    shown = [path for _ in range(5) for path in paths(session.next_page())]
    assert sorted([*shown, example]) == sorted(collection.folder.glob("*/*"))
    assert session.next_page() == []
    assert len(session.results(1000)) == TOTAL


def test_results_put_yes_first_and_no_last_whatever_they_look_like(collection):
    at = collection.folder.joinpath
    session = collection.session(like=[at("discs/00.png")], unlike=[at("discs/01.png")])
    session.rate({at("checks/00.png"): 4, at("discs/02.png"): 2, at("stripes/00.png"): 3})
    hits = session.results()
    assert paths(hits[:2]) == [at("discs/00.png"), at("checks/00.png")]
    assert paths(hits[-2:]) == [at("discs/02.png"), at("discs/01.png")]
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)
    assert session.results(5) == hits[:5]
    assert all(hit.path.is_absolute() and hit.box is None for hit in hits)


def test_unrated_pictures_teach_nothing_unless_passed_over(collection):
    session = collection.session(like=[collection.folder / "discs/00.png"], page_size=4)
    before = session.results()
    session.next_page()
    page = session.next_page()
    assert session.results() == before

    session.next_page(pass_over=True)
    scores = {hit.path: hit.score for hit in session.results()}
    assert all(0 < scores[hit.path] < hit.score for hit in page)
    assert [session.rating(hit) for hit in page] == [None] * 4
    assert collection.sessions()[0].no == 0


def test_a_resumed_session_goes_on_as_if_never_closed(collection):
    def begin(**options):
        session = collection.session(strategy="svm", seed=7, **options)
        session.rate({session.next_page()[0].path: 5})
        session.next_page(pass_over=True)
        return session

    unbroken = begin(save=False)
    begin(name="kept")
    with picsift.Collection(collection.folder) as reopened:
        resumed = reopened.session(name="kept")
        assert (resumed.strategy, resumed.seed, resumed.page_number) == ("svm", 7, 2)
        assert resumed.page() == unbroken.page()
        assert resumed.next_page() == unbroken.next_page()


def test_undo_takes_back_pages_and_ratings_but_not_the_start(collection):
    session = collection.session(like=[collection.folder / "discs/00.png"], name="undone")
    first = session.next_page()
    session.rate({first[0].path: 1})
    session.rate({first[0].path: 4})
    second = session.next_page(pass_over=True)

    session = collection.session(name="undone")
    assert session.undo()
    assert paths(session.next_page(pass_over=True)) == paths(second)
    assert session.undo()
    assert session.undo()
    assert session.rating(first[0]) == 1
    assert session.undo()
    assert not session.undo()
    assert collection.session(name="undone").page() == first


def test_more_like_follows_one_picture_and_not_the_whole_search(collection):
    session = collection.session(like=list(collection.folder.glob("discs/0[0-3].png")), page_size=5)
    assert set(kinds_of(session.more_like(collection.folder / "checks/00.png"))) == {"checks"}
    assert collection.folder / "checks/00.png" in session.marked()


def test_save_false_stores_nothing(collection, library, tmp_path):
    collection.session(name="kept").rate({collection.folder / "discs/00.png": 5})
    draw("checks", 100).save(tmp_path / "outside.png")
    stored = {path: path.read_bytes() for path in library.glob("*.duckdb")}
    for name in (None, "kept"):
        session = collection.session(name=name, like=[tmp_path / "outside.png"], save=False)
        session.rate({session.next_page()[0].path: 1})
        assert session.undo()
    assert {path: path.read_bytes() for path in library.glob("*.duckdb")} == stored


def test_an_outside_example_still_counts_when_its_file_is_gone(collection, tmp_path):
    draw("stripes", 100).save(tmp_path / "outside.png")
    hits = collection.session(like="outside.png", name="outside").results(PER_KIND)
    assert set(kinds_of(hits)) == {"stripes"}
    os.unlink("outside.png")
    assert collection.session(name="outside").results(PER_KIND) == hits


def test_names_and_folders_play_no_part_in_a_ranking(collection, tmp_path):
    originals = sorted(collection.folder.glob("*/*"))
    (tmp_path / "flat").mkdir()
    order = np.random.default_rng(0).permutation(TOTAL)
    renamed = {p: tmp_path / f"flat/{n}.png" for p, n in zip(originals, order, strict=True)}
    for original, copy in renamed.items():
        shutil.copy(original, copy)
    with picsift.Collection("flat") as flat:
        flat.index()
        expected = paths(collection.session().next_page())
        assert paths(flat.session().next_page()) == [renamed[path] for path in expected]


def test_a_path_may_be_relative_or_go_through_a_link(collection, tmp_path):
    (tmp_path / "link").symlink_to(collection.folder)
    session = collection.session()
    session.rate(
        {"link/discs/00.png": np.int64(5), os.path.relpath(collection.folder / "discs/01.png"): 4}
    )
    assert [path.name for path in session.marked()] == ["00.png", "01.png"]
    session.rate({"link/discs/00.png": None})
    assert [path.name for path in session.marked()] == ["01.png"]


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_tiny_folder_works(tmp_path, count):
    (tmp_path / "tiny").mkdir()
    for kind in KINDS[:count]:
        draw(kind, 0).save(tmp_path / f"tiny/{kind}.png")
    draw("discs", 1).save("example.png")
    with picsift.Collection("tiny") as tiny:
        tiny.index()
        assert len(tiny.session().next_page()) == count
        assert tiny.session(like=["example.png"]).results(1)[0].path.name == "discs.png"


@pytest.mark.parametrize("rating", [0, 6, 4.5, "5", True, float("nan")])
def test_a_bad_rating_spoils_the_whole_call(collection, rating):
    session = collection.session()
    good, bad = paths(session.next_page())[:2]
    with pytest.raises(picsift.PicsiftError, match=r"Use 1 \(no\) to 5"):
        session.rate({good: 5, bad: rating})
    assert session.marked() == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategy": "best"}, "auto, svm"),
        ({"page_size": 0}, "page_size must be"),
        ({"seed": -1}, "seed must be"),
        ({"name": " "}, "printable"),
        ({"name": "unknown", "save": False}, "no session named"),
        ({"like": ["missing.png"]}, "no such file"),
        ({"like": [__file__]}, "not a picture"),
        ({"like": ["."]}, "not a file"),
        ({"text": "a bird"}, "index --text"),
        ({"weights": "grain"}, "no feature 'grain'"),
        ({"weights": "colour=-1"}, "positive"),
        ({"weights": "visual"}, "No picture here has"),
        ({"filter": "*.png"}, "no filter"),
    ],
)
def test_a_bad_start_is_refused_and_stores_nothing(collection, options, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        collection.session(**options)
    assert collection.sessions() == []


def test_searching_before_indexing_says_so(folder):
    with picsift.Collection(folder) as fresh, pytest.raises(picsift.PicsiftError, match="index"):
        fresh.session().next_page()


def test_vectors_are_unit_rows_in_path_order(collection):
    found, vectors = collection.vectors("colour")
    assert found == sorted(collection.folder.glob("*/*"))
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    with pytest.raises(picsift.PicsiftError, match="picture model"):
        collection.vectors("visual")


def test_undo_in_one_process_never_removes_anothers_mark(collection):
    first = collection.session(name="shared")
    page = first.next_page()
    first.rate({page[0].path: 5})
    second = collection.session(name="shared")
    first.undo()
    first.rate({page[1].path: 5})
    second.undo()
    assert collection.session(name="shared").marked() == [page[1].path]


def test_an_example_added_later_can_be_undone(collection):
    collection.session(name="later").next_page()
    session = collection.session(name="later", like=[collection.folder / "discs/00.png"])
    assert session.undo()
    assert session.marked() == []


def test_a_ranking_reads_like_a_list(collection):
    session = collection.session(like=[collection.folder / "discs/00.png"])
    ranking, hits = session.ranking(), session.results()
    assert list(ranking) == hits
    for ranks in (0, -1, slice(3, 9, 2), slice(None, None, -5), slice(50, 60)):
        assert ranking[ranks] == hits[ranks]
