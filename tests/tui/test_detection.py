import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.pseudoterminal import ANSWERS
from picsift.tui.terminal.advice import advise
from picsift.tui.terminal.probe import understand
from picsift.tui.terminal.replies import ReplyFilter
from picsift.tui.terminal.tmux import Tmux, passthrough

OK = "\x1b_Gi=31;OK\x1b\\"
CELL = "\x1b[6;20;10t"
PLAIN, SIXEL = "\x1b[?62;22c", "\x1b[?62;4;22c"


def named(name):
    return f"\x1bP>|{name}\x1b\\"


@pytest.fixture(autouse=True)
def no_hints(monkeypatch):
    for name in ("COLORTERM", "SSH_CONNECTION"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(
    ("replies", "tmux", "graphics"),
    [
        (OK + named("kitty(0.28.0)") + PLAIN, None, "kitty"),
        (OK + named("kitty(0.26.5)") + PLAIN, None, "blocks"),
        (OK + named("ghostty 1.1.3") + PLAIN, None, "kitty"),
        (OK + named("WezTerm 20240203") + CELL + SIXEL, None, "iterm"),
        ("\x1b[>24;279;0c" + CELL + SIXEL, None, "iterm"),
        (named("foot(1.16.2)") + CELL + SIXEL, None, "sixel"),
        (CELL + "\x1b[?4;6c", None, "blocks"),  # the first number is a model, not a feature
        (OK + named("kitty(0.41.1)"), None, "blocks"),
        (named("tmux 3.6") + CELL + SIXEL, None, "blocks"),
        (named("tmux 3.6") + CELL + SIXEL, Tmux(False, "kitty(0.41.1)"), "blocks"),
        (named("tmux 3.6") + SIXEL + OK + named("kitty(0.41.1)") + PLAIN, Tmux(), "kitty"),
        (named("tmux 3.6") + SIXEL + named("iTerm2 3.5") + SIXEL, Tmux(), "blocks"),
    ],
)
def test_each_terminal_gets_the_best_that_works(replies, tmux, graphics):
    assert understand(replies, tmux).graphics == graphics


def test_sixel_limits_and_the_cell_are_read():
    terminal = understand(CELL + "\x1b[?1;0;16S\x1b[?2;0;1000;900S" + SIXEL, None)
    assert (terminal.cell, terminal.sixel_colours, terminal.sixel_limit) == (
        (10, 20),
        16,
        (1000, 900),
    )
    assert not terminal.true_colour


@pytest.mark.parametrize(
    ("replies", "tmux", "line"),
    [
        (PLAIN, Tmux(False, "kitty(0.41.1)"), "tmux set -g allow-passthrough on"),
        (PLAIN, Tmux(True, "iTerm2 3.5"), "export PICSIFT_GRAPHICS=iterm"),
        (
            PLAIN,
            Tmux(False, "VTE(7600)", true_colour=False),
            "tmux set -as terminal-features ',*:RGB'",
        ),
        (PLAIN, Tmux(False, "", utf8=False), "tmux -u attach"),
        (named("XTerm(379)") + PLAIN, None, "xterm -ti vt340 -xrm 'XTerm*numColorRegisters:256'"),
        (PLAIN, None, "export COLORTERM=truecolor"),
        ("", None, "export PICSIFT_GRAPHICS=sixel"),
    ],
)
def test_advice_gives_the_exact_line(replies, tmux, line):
    assert line in [advice.line for advice in advise(understand(replies, tmux))]


def test_passthrough_doubles_each_escape():
    assert passthrough("\x1b_Gx\x1b\\") == "\x1bPtmux;\x1b\x1b_Gx\x1b\x1b\\\x1b\\"


REPLIES = sorted({reply.decode() for answers in ANSWERS.values() for reply in answers.values()})
KEYS = [
    "y",
    "5",
    "\r",
    "é",
    "P",
    "_",
    "[",
    "\x1b[A",
    "\x1b[6~",
    "\x1bOA",
    "\x1b[<0;5;5M",
    "\x1b[13u",
]


@given(st.lists(st.sampled_from(REPLIES + KEYS), max_size=12), st.integers(1, 20))
def test_replies_vanish_and_keys_survive_however_they_are_cut(items, piece):
    text, replies = "".join(items), ReplyFilter()
    keys = "".join(replies.feed(text[n : n + piece], 1) for n in range(0, len(text), piece))
    assert keys == "".join(item for item in items if item in KEYS)


@pytest.mark.parametrize("reply", REPLIES)
def test_a_reply_that_pauses_anywhere_yields_at_most_an_escape(reply):
    for cut in range(1, len(reply)):
        replies = ReplyFilter()
        keys = (
            replies.feed(reply[:cut], 1) + replies.feed("", 2) + replies.feed(reply[cut:] + "y", 3)
        )
        assert keys == ("\x1by" if cut == 1 else "y")
        assert ReplyFilter(unread=reply[:cut]).feed(reply[cut:] + "y", 1) == "y"


def test_the_escape_key_comes_through_once_and_soon():
    replies = ReplyFilter()
    steps = [("\x1b", 1), ("", 1.01), ("", 1.1), ("", 1.2), ("y", 1.3), ("\x1b", 2), ("", 2.1)]
    assert [replies.feed(*step) for step in steps] == ["", "", "\x1b", "", "y", "", "\x1b"]


def test_a_reply_that_breaks_off_does_not_swallow_the_keyboard():
    assert ReplyFilter("\x1b_Gi=31;O").feed("q", 1) == "q"
    replies = ReplyFilter()
    assert replies.feed("\x1bP>|kit", 1) + replies.feed("q", 9) == "q"
