import shutil

import pytest

import picsift
from picsift.engine.query import parse
from tests.pictures import PER_KIND, draw, kinds_of


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("  a  beach ", "a beach", ()),
        ("a beach, NOT people", "a beach", ("people",)),
        ("dog but not grass without a lead", "dog", ("grass", "a lead")),
        ("not blurry", "", ("blurry",)),
        ('a sign "do not enter"', 'a sign "do not enter"', ()),
        ("forget-me-not, knot, notebook", "forget-me-not, knot, notebook", ()),
    ],
)
def test_not_is_read_as_people_type_it(text, wanted, unwanted):
    assert parse(text) == (wanted, unwanted)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no words"),
        (" ?! ", "no words"),
        ("discs not", "after 'not'"),
        ("fox " * 70, "too long"),
        ("x" * 10**6, "too long"),
        ("猫", "English"),
        ("a\udce9", "not text"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_words_that_cannot_be_used_are_refused_and_store_nothing(worded, text, message):
    with pytest.raises(picsift.PicsiftError, match=message):
        worded.session(text)
    assert worded.sessions() == []


@pytest.mark.parametrize("strategy", ["auto", "svm"])
def test_words_examples_and_not_combine(worded, strategy):
    def kinds(text, **examples):
        return kinds_of(worded.session(text, strategy=strategy, **examples).results())

    assert set(kinds("Stripes!")[:PER_KIND]) == {"stripes"}
    assert set(kinds("not stripes")[-PER_KIND:]) == {"stripes"}
    assert set(kinds("not stripes, not discs")[:PER_KIND]) == {"checks"}
    both = kinds("stripes", like=worded.folder / "discs/00.png")
    assert set(both[-PER_KIND:]) == {"checks"}
    assert set(kinds("not discs", unlike=worded.folder / "checks/00.png")[:10]) == {"stripes"}


def test_words_are_stored_changed_and_taken_back(worded):
    first = worded.session("discs", name="mine", page_size=4).next_page()
    resumed = worded.session(name="mine", page_size=4)
    assert (resumed.text, resumed.page()) == ("discs", first)
    assert not resumed.undo()
    assert set(kinds_of(resumed.search_for("checks", unseen=first))) == {"checks"}
    assert set(kinds_of(resumed.search_for("discs"))) == {"discs"}
    assert resumed.page() == first  # they were given back
    assert resumed.undo()
    assert worded.session(name="mine").text == worded.sessions()[0].words == "checks"
    resumed.search_for(None)
    assert worded.session(name="mine").text is None


def test_new_files_get_the_feature_unasked_and_other_folders_do_not(folder, tiny_model, tmp_path):
    with picsift.Collection(folder) as collection:
        collection.index(text=True)
        collection.session("discs").results()
        draw("discs", 99).save(folder / "discs/new.png")
        assert collection.index().described == 1
        best = collection.session("discs").results(PER_KIND + 1)
        assert folder / "discs/new.png" in [hit.path for hit in best]
    draw("discs", 98).save(folder / "checks/later.png")
    with picsift.Collection(folder / "checks") as part:
        part.index()
        assert part.status().features["text"] == PER_KIND + 1
    other = shutil.copytree(folder / "stripes", tmp_path / "other")
    draw("stripes", 97).save(other / "own.png")
    with picsift.Collection(other) as elsewhere:
        elsewhere.index()
        assert elsewhere.status().features["text"] == PER_KIND
        assert elsewhere.session("stripes").summary().without_text == 1


def test_nothing_is_downloaded_unasked(folder, tiny_model, tmp_path, monkeypatch):
    with picsift.Collection(folder) as collection:
        collection.index(text=True)
        session = collection.session("discs", name="mine")
        session.rate({folder / "discs/00.png": 5})
    monkeypatch.setenv("PICSIFT_MODELS", str(tmp_path / "empty"))
    draw("discs", 99).save(folder / "new.png")
    with picsift.Collection(folder) as collection:
        report = collection.index()
        assert report.described == 1
        assert "not on this machine" in report.text_problem
        with pytest.raises(picsift.PicsiftError, match="not on this machine"):
            collection.session("discs")
        assert collection.session(name="mine").export("marks.csv").files == 1


def test_a_failed_download_is_an_error_after_the_rest_is_indexed(folder):
    with picsift.Collection(folder) as collection:
        with pytest.raises(picsift.PicsiftError, match="Could not download google/siglip"):
            collection.index(text=True)
        assert collection.count() == 3 * PER_KIND
        assert collection.index().text_problem is None


@pytest.mark.parametrize("text", ["flowers (not birds)", "flowers, NOT: birds"])
def test_not_is_read_through_punctuation(text):
    assert parse(text) == ("flowers", ("birds",))
