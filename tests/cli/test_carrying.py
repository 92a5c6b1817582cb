"""Taking sessions and models elsewhere."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

import picsift
from tests.pictures import draw, write_kinds


@pytest.fixture
def dump(cli, collection):
    session = collection.session(name="é [b]", like=[collection.folder / "discs/00.png"], seed=3)
    session.rate({session.next_page()[0].path: 4})
    session.next_page(pass_over=True)
    return cli("sessions", "dump").stdout


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_loaded_session_goes_on_in_another_library_and_place(
    cli, collection, dump, tmp_path, encoding
):
    (tmp_path / "dump.json").write_text(dump, encoding, newline="\r\n")
    cli("sessions", "load", "dump.json", "--library", "other")
    assert cli("sessions", "dump", "--library", "other").stdout == dump
    with picsift.Collection(shutil.copytree(collection.folder, "copy"), "other") as other:
        other.index()
        pages = [c.session(name="é [b]").next_page() for c in (collection, other)]
    assert [hit.picture for hit in pages[0]] == [hit.picture for hit in pages[1]]


def test_loading_replaces_nothing_and_repeats_nothing(cli, collection, dump):
    def load():
        return cli("sessions", "load", "-", input=dump, stdin=None).stderr

    assert "here already" in load()
    collection.session(name="é [b]").next_page()
    assert "as 'é [b]-2'" in load()
    assert "here already" in load()
    assert sorted(info.pages for info in collection.sessions()) == [2, 3]


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda text: text[:-9], "Nothing was loaded"),
        (
            lambda text: text.replace('"rating": 4', '"rating": 9'),
            "$.sessions[0].steps[2][0].rating",
        ),
        (lambda text: text.replace('"picsift_sessions": 1', '"picsift_sessions": 2'), "Upgrade"),
        (lambda text: text.replace('"auto"', '"magic"'), "no strategy 'magic'"),
        (lambda text: "[]", "Nothing was loaded"),
    ],
)
def test_a_bad_dump_names_its_fault_and_loads_nothing(cli, dump, spoil, message):
    run = cli(
        "sessions", "load", "-", "--library", "other", input=spoil(dump), stdin=None, status=1
    )
    assert message in run.stderr
    assert json.loads(cli("sessions", "--json", "--library", "other").stdout) == []


def test_a_dump_overwrites_only_when_forced_and_never_a_picture(cli, dump, tmp_path):
    cli("sessions", "dump", "--to", "a.json")
    assert (tmp_path / "a.json").read_text() == dump
    assert "--force" in cli("sessions", "dump", "--to", "a.json", status=1).stderr
    assert "picture" in cli("sessions", "dump", "--to", "a.JPG", "--force", status=1).stderr


def test_the_model_is_carried_in_one_file_and_checked_on_arrival(cli, model, tmp_path, monkeypatch):
    cli("models", "export", "models.zip")
    monkeypatch.setenv("PICSIFT_MODELS", str(tmp_path / "far"))
    assert "Could not download" in cli("models", "fetch", status=1).stderr

    (tmp_path / "half.zip").write_bytes((tmp_path / "models.zip").read_bytes()[:9999])
    with zipfile.ZipFile("models.zip") as whole, zipfile.ZipFile("wrong.zip", "w") as wrong:
        wrong.writestr(whole.namelist()[0], b"other bytes")
    for bad in ("half.zip", "wrong.zip", "missing.zip"):
        assert f"Cannot use {bad}" in cli("models", "import", bad, status=1).stderr
    assert json.loads(cli("models", "list", "--json").stdout)[0]["path"] is None

    cli("models", "import", "models.zip")
    assert str(tmp_path / "far") in cli("models").stdout


def test_no_connection_is_opened_once_the_model_is_cached(model, tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        "import sys\n"
        "log = open('sockets.log', 'a', buffering=1)\n"
        "print('watching', file=log)\n"
        "sys.addaudithook(lambda event, _: event.startswith('socket.') and print(event, file=log))"
    )
    folder = write_kinds(tmp_path / "few", per_kind=1)
    command = [sys.executable, "-m", "picsift", "search", folder, "--like", folder / "discs/00.png"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site"), "HF_HUB_OFFLINE": "0"}
    subprocess.run(command, env=environment, check=True, capture_output=True)
    lines = (tmp_path / "sockets.log").read_text().split()
    assert len(lines) > 1  # the workers were watched too
    assert set(lines) == {"watching"}


@pytest.mark.skipif(sys.platform == "darwin", reason="APFS takes only Unicode names")
def test_names_are_the_same_bytes_under_an_ascii_locale(cli, folder):
    odd = folder / os.fsdecode("画像".encode() + b"\xe9.png")
    draw("discs", 100).save(odd)
    (folder / "brôken.jpg").touch()
    with picsift.Collection(folder) as collection:
        collection.session(name="ünï", like=[odd])
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    options = {"env": os.environ | ascii_only, "text": False}
    assert cli("search", folder, "--like", odd, "-n", 1, **options).stdout == bytes(odd) + b"\n"
    assert b"the file is empty" in cli("status", folder, **options).stdout
    assert b"pages" in cli("sessions", **options).stdout
    assert cli("sessions", "dump", **options).stdout.decode() == cli("sessions", "dump").stdout
