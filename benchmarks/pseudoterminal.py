"""A program on a pseudo-terminal that answers questions as some real terminal would."""

import fcntl
import os
import pty
import re
import select
import struct
import subprocess
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import IO, Self

KITTY, NAME, CELL, COLOUR, ATTRIBUTES = "kitty", "name", "cell", "colour", "attributes"
QUESTIONS = re.compile(
    rb"(?P<kitty>\x1b_G[^\x1b]*a=q[^\x1b]*\x1b\\)|(?P<name>\x1b\[>0?q)|(?P<cell>\x1b\[16t)"
    rb"|(?P<colour>\x1bP\$qm\x1b\\)|(?P<attributes>\x1b\[c)"
)

PLAIN = {
    CELL: b"\x1b[6;17;8t",
    COLOUR: b"\x1bP1$r0;38:2::1:2:3m\x1b\\",
    ATTRIBUTES: b"\x1b[?62;22c",
}
ANSWERS = {
    "kitty": PLAIN | {KITTY: b"\x1b_Gi=31;OK\x1b\\", NAME: b"\x1bP>|kitty(0.41.1)\x1b\\"},
    "iterm": PLAIN | {NAME: b"\x1bP>|iTerm2 3.5.11\x1b\\"},
    "sixel": PLAIN | {NAME: b"\x1bP>|XTerm(379)\x1b\\", ATTRIBUTES: b"\x1b[?63;1;2;4;6;9;15;22c"},
    "blocks": PLAIN,
}
"""By the renderer that each should lead to."""

OWN_TERMINAL = {
    "COLORTERM",
    "COLUMNS",
    "LINES",
    "PICSIFT_GRAPHICS",
    "SSH_CONNECTION",
    "STY",
    "TMUX",
}


class PseudoTerminal:
    def __init__(
        self,
        command: Sequence[str | Path],
        answers: Mapping[str, bytes] = PLAIN,
        size: tuple[int, int] = (100, 30),
        stdout: IO[str] | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self.received = bytearray()
        self._answers = answers
        self.master, self.slave = pty.openpty()
        self.set_size(size)
        self.modes_before = termios.tcgetattr(self.slave)
        inherited = {name: value for name, value in os.environ.items() if name not in OWN_TERMINAL}
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=stdout or self.slave,
            stderr=self.slave,
            env=inherited | {"TERM": "xterm-256color"} | dict(environment or {}),
            start_new_session=True,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)

    def set_size(self, size: tuple[int, int]) -> None:
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))

    def type(self, keys: str | bytes) -> None:
        os.write(self.master, os.fsencode(keys))

    def answer(self, replies: bytes) -> None:
        self.type(replies)

    def read(self, seconds: float = 0.02) -> bytes:
        if not select.select([self.master], [], [], seconds)[0]:
            return b""
        data = os.read(self.master, 1 << 16)
        self.received += data
        asked = (match.lastgroup or "" for match in QUESTIONS.finditer(data))
        if replies := b"".join(self._answers.get(question, b"") for question in asked):
            self.answer(replies)
        return data

    def read_until(self, condition: Callable[[], object], seconds: float = 90) -> None:
        deadline = time.monotonic() + seconds
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError(self.received[-2000:])
            self.read()

    def exchange(self, keys: str, quiet_seconds: float = 0.5) -> tuple[bytes, float]:
        """All that the keys cause to be sent, and how long it took to the last byte."""
        start = last = time.perf_counter()
        before = len(self.received)
        self.type(keys)
        while self.read(quiet_seconds):
            last = time.perf_counter()
        return bytes(self.received[before:]), last - start
