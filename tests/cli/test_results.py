"""Words, the cut-off, filters, exports, duplicates and features, through the commands."""

import json
import os
import shutil
from pathlib import Path

from tests.cli.test_commands import kinds
from tests.pictures import PER_KIND, draw


def test_words_need_an_index_that_is_asked_for(cli, folder, tiny_model):
    assert "index --text" in cli("search", folder, "discs", status=1).stderr
    cli("index", folder, "--text")
    found = cli("search", folder, "discs", "not", "checks", "-n", PER_KIND)
    assert kinds(found.stdout) == ["discs"] * PER_KIND
    assert "no words" in cli("search", folder, "", status=1).stderr


def test_results_say_how_much_the_words_cover(cli, worded):
    mixed = shutil.copytree(worded.folder / "discs", "mixed")
    draw("discs", 99).save("mixed/new.png")
    cli("index", mixed)
    assert "words cover 14 of 15" in cli("search", mixed, "discs").stderr


def test_a_session_with_words_and_a_cutoff_survives_a_dump(cli, worded):
    session = worded.session("stripes", weights="text=2,colour", name="mine")
    session.move_cutoff(5)
    cli("sessions", "dump", "--to", "dump.json")
    cli("sessions", "delete", "mine")
    cli("sessions", "load", "dump.json")
    found = cli("search", worded.folder, "--session", "mine", "--relevant", "--no-index").stdout
    assert found.splitlines() == [str(hit.path) for hit in session.results(5)]
    assert worded.session(name="mine").weights == "text=2,colour"


def test_a_saved_search_sorts_new_pictures_from_cron(cli, collection):
    like, unlike = (
        sorted((collection.folder / kind).iterdir())[:5] for kind in ("discs", "checks")
    )
    collection.session(like=like, unlike=unlike, name="mine")
    before = collection.sessions()
    os.mkdir("inbox")
    for kind in ("discs", "stripes", "checks"):
        draw(kind, 99).save(f"inbox/{kind}.png")
    found = cli("search", "inbox", "--session", "mine", "--relevant").stdout
    assert found == f"{Path('inbox/discs.png').absolute()}\n"
    cli("export", "inbox", "--session", "mine", "--relevant", "--to", "kept/", "--link")
    assert os.readlink("kept/discs.png") == found.strip()
    assert collection.sessions() == before


def test_filters(cli, collection):
    search = "search", collection.folder, "--like", collection.folder / "discs/00.png", "--no-index"
    found = cli(*search, "--path", "checks", "--path", "stripes/0*", "--exclude", "00", "-n", 99)
    assert len(found.stdout.splitlines()) == 13 + 9
    nothing = cli(*search, "--since", "2020")
    assert nothing.stdout == ""
    assert "no date taken: 42 pictures" in nothing.stderr
    assert "not a size" in cli(*search, "--min-size", "big", status=2).stderr
    cli(*search, "-n", 3, "--relevant", status=2)


def test_duplicates(cli, folder):
    shutil.copy(folder / "discs/00.png", folder / "z.png")
    draw("discs", 1).save(folder / "z.jpg", quality=95)
    exact, near = (
        [str(folder / name) for name in pair]
        for pair in (("discs/00.png", "z.png"), ("discs/01.png", "z.jpg"))
    )
    found = json.loads(cli("duplicates", folder, "--json").stdout)
    assert found["exact"] == [exact]
    assert near in found["near"]
    assert cli("duplicates", folder).stdout.startswith("# exact\n{}\n{}\n\n# near".format(*exact))


def test_features_go_out_come_in_and_are_deleted(cli, collection):
    folder = collection.folder
    cli("features", "export", folder, "colour", "--to", "a.npy")
    assert "--force" in cli("features", "export", folder, "shape", "--to", "a.npy", status=1).stderr
    assert "42 of 42" in cli("features", "import", folder, "a.npy", "--name", "mine").stderr
    search = "search", folder, "--like", folder / "discs/00.png", "--weights", "mine", "-n", 5
    assert kinds(cli(*search).stdout) == ["discs"] * 5
    cli("features", "delete", "mine")
    assert "no feature 'mine'" in cli(*search, status=1).stderr


def test_the_word_model_is_carried_to_another_machine(cli, tiny_model, monkeypatch):
    cli("models", "export", "models.zip")
    monkeypatch.setenv("PICSIFT_MODELS", "elsewhere")
    assert "fetch --text` downloads it (813 MB)" in cli("models").stdout
    assert "word model is ready" in cli("models", "import", "models.zip").stderr
    assert json.loads(cli("models", "--json").stdout)[1]["path"]


def test_a_moved_folder_is_searched_by_words_at_once_and_its_new_files_too(cli, tiny_model, folder):
    cli("index", folder, "--text")
    moved = folder.rename(folder.with_name("moved"))
    draw("discs", 100).save(moved / "new.png")
    found = cli("search", moved, "discs", "-n", 15)
    assert str(moved / "new.png") in found.stdout.splitlines()
    assert "cover" not in found.stderr


def test_a_second_example_without_its_option_is_not_taken_for_words(cli, worded):
    examples = sorted(worded.folder.glob("discs/0[01].png"))
    assert "Put --like" in cli("search", worded.folder, "--like", *examples, status=2).stderr
