import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from tests.pictures import KINDS, PER_KIND, draw

TOTAL = len(KINDS) * PER_KIND


def kinds(output):
    return [Path(line).parent.name for line in output.splitlines()]


@pytest.fixture
def marked(collection):
    """The collection, with a session named 'discs' that marked two pictures yes and one no."""
    at = collection.folder.joinpath
    ratings = {at("discs/01.png"): 4, at("discs/02.png"): 5, at("checks/00.png"): 1}
    collection.session(name="discs").rate(ratings)
    return collection.folder


def test_index_reports_on_stderr_and_status_agrees(cli, folder):
    (folder / "broken.jpg").touch()
    run = cli("index", folder, "--jobs", 1)
    assert run.stdout == ""
    assert f"Skipped {folder / 'broken.jpg'}: the file is empty" in run.stderr
    assert f"{TOTAL} files indexed" in run.stderr
    assert "only its built-in features" in run.stderr

    status = json.loads(cli("status", folder, "--json").stdout)
    assert status["files"] == status["pictures"] == status["features"]["colour"] == TOTAL
    assert status["skipped"] == [
        {"path": str(folder / "broken.jpg"), "reason": "the file is empty"}
    ]
    assert "broken.jpg: the file is empty" in cli("status", folder).stdout


def test_search_indexes_what_is_new_unless_told_not_to(cli, folder):
    like = ["search", folder, "--like", folder / "discs/05.png"]
    lines = cli(*like).stdout.splitlines()
    assert (len(lines), lines[0]) == (20, str(folder / "discs/05.png"))
    draw("discs", 100).save(folder / "discs/new.png")
    assert "new.png" not in cli(*like, "--no-index").stdout
    assert kinds(cli(*like, "-n", PER_KIND + 1).stdout) == ["discs"] * (PER_KIND + 1)
    assert json.loads(cli("sessions", "--json").stdout) == []


def test_unlike_sends_a_kind_to_the_end(cli, collection):
    at = collection.folder.joinpath
    for kind in ("stripes", "checks"):
        examples = "--like", at("discs/00.png"), "--unlike", at(f"{kind}/00.png")
        run = cli("search", at(), *examples, "-n", TOTAL)
        assert kinds(run.stdout)[-5:] == [kind] * 5


def test_json_and_the_python_interface_agree(cli, collection, marked):
    rows = json.loads(cli("search", marked, "--session", "discs", "--json", "-n", 5).stdout)
    hits = collection.session(name="discs").results(5)
    assert rows == [{"path": str(h.path), "score": pytest.approx(h.score, abs=1e-5)} for h in hits]


@pytest.mark.skipif(sys.platform == "darwin", reason="APFS takes only Unicode names")
def test_any_name_comes_out_exactly_and_on_one_line(cli, folder):
    odd = folder / os.fsdecode(b"caf\xe9\n'[b]\x1b.png")
    draw("discs", 100).save(odd)
    search = ["search", folder, "--like", odd, "-n", 1]
    assert cli(*search, "-0", text=False).stdout == os.fsencode(odd) + b"\0"
    assert json.loads(cli(*search, "--json").stdout)[0]["path"] == str(odd)
    assert cli(*search, text=False).stdout == os.fsencode(odd).replace(b"\n", rb"\n") + b"\n"


def test_export_writes_the_yes_pictures_and_harms_nothing(cli, marked, tmp_path):
    export = ["export", marked, "--session", "discs", "--to"]
    expected = f"{marked / 'discs/02.png'}\n{marked / 'discs/01.png'}\n"
    assert cli(*export, "-").stdout == expected

    (tmp_path / "list.txt").write_text("mine")
    assert "--force" in cli(*export, "list.txt", status=1).stderr
    assert (tmp_path / "list.txt").read_text() == "mine"
    cli(*export, "list.txt", "--force")
    assert (tmp_path / "list.txt").read_text() == expected

    (tmp_path / "link").symlink_to(marked)
    assert "never writes inside" in cli(*export, "link/list.txt", "--force", status=1).stderr
    assert ".txt" in cli(*export, "list.doc", status=1).stderr
    assert "Cannot write" in cli(*export, "missing/list.txt", status=1).stderr


def test_sessions_are_listed_renamed_and_deleted(cli, collection, marked):
    collection.session(name="other")
    assert "already" in cli("sessions", "rename", "discs", "other", status=1).stderr
    cli("sessions", "rename", "discs", "it's [b]red")
    cli("sessions", "delete", "other")
    [row] = json.loads(cli("sessions", "list", "--json").stdout)
    assert (row["name"], row["yes"], row["no"], row["folder"]) == ("it's [b]red", 2, 1, str(marked))
    assert "it's [b]red" in cli("sessions").stdout
    assert "no sessions" in cli("sessions", "--library", "elsewhere", "list").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing", "There is no folder missing"),
        ("index missing", "There is no folder missing"),
        ("empty", "There are no pictures in"),
        ("index empty", "There are no pictures in"),
        ("status notes.txt", "notes.txt is a file"),
        ("pictures", "needs a terminal"),
        ("search pictures --like notes.txt", "Cannot use notes.txt as an example: not a picture"),
        ("search pictures --session typo", "no session named 'typo'"),
        ("export pictures --session typo --to -", "no session named 'typo'"),
        ("sessions delete typo", "no session named 'typo'"),
        ("index \x1b[31m", r"There is no folder \x1b[31m"),
    ],
)
def test_bad_input_gets_one_clear_line(cli, folder, tmp_path, arguments, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "notes.txt").write_text("words")
    run = cli(*arguments.split(" "), status=1)
    [line] = run.stderr.splitlines()
    assert message in line
    assert run.stdout == ""


@pytest.fixture
def unprivileged():
    """What to put before a command so that file modes bind it, even if this is root."""
    if os.geteuid():
        return []
    if not shutil.which("setpriv"):
        pytest.skip("root can read any folder")
    return ["setpriv", "--bounding-set", "-dac_override,-dac_read_search"]


def test_an_unreadable_folder_gets_one_clear_line(cli, tmp_path, unprivileged):
    (tmp_path / "locked").mkdir(mode=0)
    [line] = cli("index", "locked", status=1, prefix=unprivileged).stderr.splitlines()
    assert "Permission denied" in line


def test_a_read_only_folder_works_and_locked_parts_wait(cli, folder, unprivileged):
    modes = {folder / "checks": 0, folder / "discs/00.png": 0, folder: 0o555}
    for path, mode in modes.items():
        path.chmod(mode)
    report = cli("index", folder, prefix=unprivileged).stderr
    assert "checks: cannot read this folder: permission denied" in report
    assert "00.png: permission denied" in report
    assert f"{TOTAL - PER_KIND - 1} files indexed" in report
    for path in modes:
        path.chmod(0o755)
    assert f"{TOTAL} files indexed ({PER_KIND + 1} newly described)." in cli("index", folder).stderr


@pytest.mark.parametrize("locked", ["", "checks"])
def test_what_cannot_be_read_is_not_purged(cli, folder, unprivileged, locked):
    cli("index", folder)
    (folder / locked).chmod(0)
    assert "read" in cli("purge", folder, status=1, prefix=unprivileged).stderr
    (folder / locked).chmod(0o755)
    assert f"{TOTAL} files indexed (0 newly described)." in cli("index", folder).stderr


@pytest.mark.parametrize(
    "arguments",
    ["search .", "search . --like a -n 0", "search . --like a --strategy x", "export ."],
)
def test_bad_usage_exits_with_2(cli, arguments):
    assert "Usage:" in cli(*arguments.split(), status=2).stderr
