import random
import signal
import sys
from pathlib import Path

import pytest

from tests.pictures import SAMPLES
from tests.tui.terminal import Terminal


def test_the_main_job(model, tmp_path):
    with Terminal(SAMPLES) as terminal:
        terminal.until("of 200 seen")
        terminal.type("y\r")
        terminal.until("page 2 · 1 found")
        terminal.type("yly")
        terminal.until("3 found")
        terminal.type("e")
        terminal.until("3 marked yes")
        terminal.type("\r")
        terminal.until("Exported 3 files")
        terminal.type("q")
        assert terminal.wait() == 0
    exported = [Path(line) for line in (tmp_path / "search-1.txt").read_text().splitlines()]
    assert len(set(exported)) == 3
    assert all(path.is_file() for path in exported)


@pytest.mark.parametrize("key", ["q", "\x03"], ids=["q", "ctrl+c"])
def test_quitting_prints_the_marks_and_restores_the_terminal(collection, tmp_path, key):
    with (tmp_path / "out").open("w") as out, Terminal(collection.folder, stdout=out) as terminal:
        terminal.until("page 1")
        assert "Quit" in terminal.screen.display[-1]  # the whole terminal, despite the redirection
        terminal.type("y")
        terminal.until("1 found")
        terminal.type(key)
        assert terminal.wait() == 0
        assert terminal.is_restored
    marked = collection.session(name="search-1").marked()
    assert (tmp_path / "out").read_text() == f"{marked[0]}\n"


def test_quitting_prints_the_marks_that_a_filter_hides(collection, tmp_path):
    liked = collection.folder / "discs/00.png"
    words = collection.folder, "--like", liked, "--path", "checks"
    with (tmp_path / "out").open("w") as out, Terminal(*words, stdout=out) as terminal:
        terminal.until("page 1")
        terminal.type("q")
        assert terminal.wait() == 0
    assert (tmp_path / "out").read_text() == f"{liked}\n"


def test_a_rating_that_was_shown_survives_a_kill(collection):
    with Terminal(collection.folder, "--session", "killed") as terminal:
        terminal.until("page 1")
        terminal.type("y")
        terminal.until("YES")
    assert len(collection.session(name="killed").marked()) == 1


def test_a_folder_with_nothing_readable_ends_with_a_message(tmp_path):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/a.jpg").touch()
    with Terminal("broken") as terminal:
        assert terminal.wait() == 1
        assert terminal.is_restored
        assert b"could be read" in terminal.received


def test_the_terminal_is_restored_after_a_signal(collection):
    with Terminal(collection.folder) as terminal:
        terminal.until("page 1")
        terminal.process.terminate()
        assert terminal.wait() == 128 + signal.SIGTERM
        assert terminal.is_restored


def test_the_terminal_is_restored_after_a_bug(collection):
    sabotage = "import picsift, picsift.cli; picsift.Session.undo = None; picsift.cli.main()"
    with Terminal(collection.folder, program=[sys.executable, "-c", sabotage]) as terminal:
        terminal.until("page 1")
        terminal.type("u")
        assert terminal.wait() == 1
        assert terminal.is_restored


KEYS = [*"hjklyn 13aumcevrbs?+-0gGd", "\r", "\r", "\r", "\x1b", "\x1b", "\x7f", "\x10", "\x0c"]


@pytest.mark.parametrize("seed", range(3))
def test_no_burst_of_keys_crashes_it(collection, seed):
    rng = random.Random(seed)
    with Terminal(collection.folder) as terminal:
        terminal.until("page 1")
        for _ in range(60):
            burst = "".join(rng.choice(KEYS) * rng.choice([1, 2]) for _ in range(rng.randint(1, 3)))
            terminal.exchange(burst, rng.choice([0.01, 0.06]))
        terminal.exchange("", 0.3)
        terminal.type("\x03")
        assert terminal.wait() == 0, terminal.text
