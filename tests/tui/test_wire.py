"""What crosses the wire, for every renderer and for terminals that answer badly."""

import base64
import re
import time

import pytest

from benchmarks.pseudoterminal import ANSWERS, ATTRIBUTES
from tests.tui.terminal import Terminal

PICTURE = {
    "kitty": rb"\x1b_Ga=T",
    "iterm": rb"\x1b\]1337;File=",
    "sixel": rb"\x1bP0;1q",
    "blocks": "▁|▂|▃|▄|▅|▆|▇|▏|▎|▍|▌|▋|▊|▉".encode(),
}


def pictures(graphics, data):
    return len(re.findall(PICTURE[graphics], data))


@pytest.mark.parametrize("graphics", ANSWERS)
def test_pictures_are_sent_once_and_keys_cost_little(collection, graphics):
    with Terminal(collection.folder, answers=ANSWERS[graphics], size=(120, 30)) as terminal:
        terminal.sent_for("", until="of 42 seen")
        tiles = terminal.text.count(".png")
        sent = {name: pictures(name, terminal.received) for name in PICTURE}
        assert {name for name, count in sent.items() if count} == {graphics}

        for key, until in (("l", ""), ("y", "1 found"), ("j", ""), ("n", "NO")):
            data = terminal.sent_for(key, until)
            assert len(data) < 2000
            assert not pictures(graphics, data)
        assert (
            terminal.exchange("\x1b[O\x1b[I")[0].count(b"m") < 50
        )  # the window lost and got focus

        page = terminal.sent_for("\r", until="page 2")
        assert graphics == "blocks" or sent[graphics] == pictures(graphics, page) == tiles

        before = terminal.screen.display
        assert len(terminal.sent_for("?", until="Esc closes")) < 10_000
        uncovered = terminal.sent_for("q", until="")
        assert terminal.screen.display == before
        assert bool(pictures(graphics, uncovered)) == (graphics != "kitty")  # kitty keeps them

        terminal.resize(80, 24)
        terminal.until(f"(1-6 of {tiles})" if tiles > 6 else "page 2")
        terminal.read_until(lambda: terminal.text.count(".png") == 6)
        terminal.type("q")
        assert terminal.wait() == 0
    uploads, deletions = (
        sorted(re.findall(rb"_Ga=%b.*?,i=(\d+)" % action, terminal.received))
        for action in (b"T", b"d")
    )
    assert uploads == deletions


class Slow(Terminal):
    """Sends `early` bytes of its answer after `delay`, and holds back the rest."""

    def __init__(self, *arguments, delay=0, early=None):
        self.delay, self.early, self.held_back = delay, early, b""
        super().__init__(*arguments, answers=ANSWERS["kitty"])

    def answer(self, replies):
        time.sleep(self.delay)
        early = len(replies) if self.early is None else self.early
        self.held_back = replies[early:]
        for start in range(0, early, 7):
            self.type(replies[start : min(start + 7, early)])
            time.sleep(0.005)


def test_an_answer_that_comes_in_pieces_after_300_ms_counts(collection):
    with Slow(collection.folder, delay=0.3) as terminal:
        terminal.sent_for("", until="page 1")
        assert pictures("kitty", terminal.received)


@pytest.mark.parametrize("early", [0, 5], ids=["all late", "cut off"])
def test_a_late_answer_gets_blocks_and_rates_nothing(collection, early):
    with Slow(collection.folder, "--session", "late", early=early) as terminal:
        terminal.until("page 1")
        for start in range(0, len(terminal.held_back), 9):  # slower than any escape timeout
            terminal.exchange(terminal.held_back[start : start + 9], 0.15)
        terminal.sent_for("y", until="1 found")
        assert pictures("blocks", terminal.received)
        assert not pictures("kitty", terminal.received)
    [info] = collection.sessions()
    session = collection.session(name="late")
    assert [session.rating(hit) for hit in session.page()] == [5] + [None] * 5
    assert info.pages == 1


def test_a_silent_terminal_gets_blocks_in_256_colours(collection):
    with Terminal(collection.folder, answers={}) as terminal:
        terminal.sent_for("", until="page 1")
        assert pictures("blocks", terminal.received)
        assert b"48;5;" in terminal.received
        assert b"48;2;" not in terminal.received


def test_a_size_of_no_pixels_does_no_harm(collection):
    answers = {"cell": b"\x1b[6;0;0t", ATTRIBUTES: ANSWERS["sixel"][ATTRIBUTES]}
    with Terminal(collection.folder, "--graphics", "sixel", answers=answers) as terminal:
        terminal.until("page 1")
        terminal.type("\x1b[?2048;2$y\x1b[48;30;100;0;0t\x1b[<35;40;9M\x1b[<0;40;9M\x1b[<0;40;9m")
        terminal.type(b"\xff")
        terminal.sent_for("y", until="1 found")
        assert pictures("sixel", terminal.received)


def test_copying_sends_the_path_by_osc_52(collection):
    with Terminal(collection.folder, "--session", "copy") as terminal:
        terminal.until("page 1")
        terminal.until("No picture model")  # or that news might replace the answer
        [copied] = re.findall(rb"\x1b\]52;c;(.*?)\a", terminal.sent_for("c", until="clipboard"))
    assert base64.b64decode(copied).decode() == str(collection.session(name="copy").page()[0].path)


def test_doctor_reports_what_it_found_and_the_line_that_helps():
    environment = {"SSH_CONNECTION": "192.0.2.1 5000 192.0.2.7 2222", "USER": "me"}
    answers = {ATTRIBUTES: ANSWERS["blocks"][ATTRIBUTES]}
    with Terminal("doctor", answers=answers, environment=environment) as terminal:
        assert terminal.wait() == 0
        assert "graphics  blocks" in terminal.text
        assert "ssh -t -p 2222 me@192.0.2.7 'COLORTERM=truecolor exec $SHELL -l'" in terminal.text
    with Terminal("doctor", answers=ANSWERS["kitty"]) as terminal:
        terminal.until("nothing to improve")
        assert "graphics  kitty" in terminal.text


def test_search_show_draws_a_sheet_above_the_numbered_paths(collection):
    pytest.importorskip("term_image")
    example = collection.folder / "discs/00.png"
    with Terminal("search", collection.folder, "--like", example, "--show", "-n", 3) as terminal:
        assert terminal.wait() == 0
    sheet, _, paths = terminal.received.partition(b"  1  ")
    assert sheet.count("▀".encode()) > 100
    assert paths.startswith(bytes(example))
