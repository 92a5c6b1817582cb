"""Asking the terminal what it can do, in one round trip."""

import os
import re
import select
import termios
import time
import tty
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from picsift.tui.terminal import tmux
from picsift.tui.terminal.facts import Cell, Terminal

WAIT_SECONDS = 2.0
# For a tmux that cannot be asked whether it passes questions on. It runs beside the terminal, so
# an answer from outside follows its own closely or not at all.
OUTER_WAIT_SECONDS = 0.5

KITTY = "\x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\"
NAME = "\x1b[>0q"
MODEL = "\x1b[>c"
CELL = "\x1b[16t"
TRUE_COLOUR = "\x1b[38;2;1;2;3m\x1bP$qm\x1b\\\x1b[m"
SIXEL_LIMITS = "\x1b[?1;1;0S\x1b[?2;4;0S"
ATTRIBUTES = "\x1b[c"  # every terminal answers this, so it goes last and marks the end
ERASE_LINE = "\r\x1b[K"  # some terminals print a question that they do not understand

ATTRIBUTES_REPLY = re.compile(r"\x1b\[\?([\d;]*)c")


def has_terminal() -> bool:
    return os.isatty(0) and os.isatty(2) and os.environ.get("TERM") != "dumb"


@contextmanager
def quiet_terminal() -> Iterator[None]:
    """Keep replies from being echoed, however late they come, and restore the terminal after."""
    modes = termios.tcgetattr(0)
    try:
        tty.setcbreak(0)
        yield
    finally:
        with suppress(termios.error):  # it may have hung up
            termios.tcsetattr(0, termios.TCSAFLUSH, modes)


class Probe:
    """Asks when it is made, so that other work can be done while the answer is on its way."""

    def __init__(self) -> None:
        self._tmux = tmux.surrounding()
        self._asks_outside = self._tmux is not None and self._tmux.passthrough is not False
        if self._tmux or "STY" in os.environ:  # these take kitty's question for a window title
            batch = NAME + CELL + ATTRIBUTES
            batch += tmux.passthrough(KITTY + NAME + ATTRIBUTES) if self._asks_outside else ""
        else:
            batch = KITTY + NAME + MODEL + CELL + TRUE_COLOUR + SIXEL_LIMITS + ATTRIBUTES
        os.write(2, (batch + ERASE_LINE).encode())
        self._deadline = time.monotonic() + WAIT_SECONDS

    def answer(self) -> Terminal:
        replies, deadline = "", self._deadline
        while (ends := len(ATTRIBUTES_REPLY.findall(replies))) < 1 + self._asks_outside:
            if ends and self._tmux and self._tmux.passthrough is None:
                deadline = min(deadline, time.monotonic() + OUTER_WAIT_SECONDS)
            is_ready = select.select([0], [], [], max(deadline - time.monotonic(), 0))[0]
            if not is_ready or len(replies) > 4096 or not (data := os.read(0, 1024)):
                break
            replies += data.decode("latin-1")
        return understand(replies, self._tmux)


def understand(replies: str, inside: tmux.Tmux | None) -> Terminal:
    # tmux takes true colour from any program, and does what it can with it.
    true_colour = inside is not None or os.environ.get("COLORTERM") in ("truecolor", "24bit")
    attributes = list(ATTRIBUTES_REPLY.finditer(replies))
    if not attributes:
        return Terminal(true_colour=true_colour, tmux=inside, unread=replies)

    def numbers(pattern: str, default: tuple[int, ...]) -> tuple[int, ...]:
        match = re.search(pattern, replies)
        found = tuple(map(int, match.groups())) if match else default
        return found if all(found) else default

    names = re.findall(r"\x1bP>\|([ -~]*)\x1b\\", replies)
    name = (inside and inside.outer_name) or (names[-1] if names else "")
    if not name and "\x1b[>24;279;0c" in replies:  # older mlterms are known only by this
        name = "mlterm"
    height, width = numbers(r"\x1b\[6;(\d{1,3});(\d{1,3})t", (0, 0))
    widest, highest = numbers(r"\x1b\[\?2;0;(\d+);(\d+)S", Terminal.sixel_limit)
    return Terminal(
        answered=True,
        name=name,
        kitty_graphics="\x1b_Gi=31;OK" in replies,
        sixel="4" in attributes[-1][1].split(";")[1:],
        sixel_colours=numbers(r"\x1b\[\?1;0;(\d+)S", (Terminal.sixel_colours,))[0],
        sixel_limit=(widest, highest),
        true_colour=true_colour or bool(re.search(r"\$r[\d;:]*38[;:]2[\d;:]*1[;:]2[;:]3", replies)),
        reported_cell=Cell(width, height) if width else None,
        tmux=inside,
        unread=replies[attributes[-1].end() :],
    )
