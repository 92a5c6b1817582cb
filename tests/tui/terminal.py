"""The real program on a pseudo-terminal, with an emulator reading its screen."""

import os
import re
import signal
import sys
import termios

import pyte

from benchmarks.pseudoterminal import PseudoTerminal

# CI points this at copies that are installed outside the checkout.
INSTALLED = os.environ.get("PICSIFT_UNDER_TEST")
PICSIFT = [INSTALLED] if INSTALLED else [sys.executable, "-m", "picsift"]

# What the emulator does not know: pictures, and questions.
FOREIGN = re.compile(rb"\x1b[_P][^\x1b]*\x1b\\|\x1b\][^\a]*\a|\x1b\[[<>?][\d;$]*[cpqSu]")
UNFINISHED = re.compile(rb"\x1b(?:[_P][^\x1b]*\x1b?|\][^\a]*|\[[^@-~]*)?\Z")


class Terminal(PseudoTerminal):
    def __init__(self, *arguments, size=(100, 30), program=PICSIFT, **options):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self._unfinished = b""
        super().__init__([*program, *map(str, arguments)], size=size, **options)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def is_restored(self):
        left_app_screen = self.received.rfind(b"\x1b[?1049l") > self.received.rfind(b"\x1b[?1049h")
        has_modes_back = termios.tcgetattr(self.slave) == self.modes_before
        return left_app_screen and has_modes_back and not self.screen.cursor.hidden

    def read(self, seconds=0.02):
        data = super().read(seconds)
        known = FOREIGN.sub(b"", self._unfinished + data)
        cut = match.start() if (match := UNFINISHED.search(known)) else len(known)
        self._stream.feed(known[:cut])
        self._unfinished = known[cut:]
        return data

    def until(self, text):
        self.read_until(lambda: text in self.text)

    def sent_for(self, keys, until):
        """All that these keys cause to be sent."""
        before = len(self.received)
        self.type(keys)
        self.read_until(lambda: len(self.received) > before and until in self.text)
        self.exchange("", 0.3)
        return bytes(self.received[before:])

    def resize(self, columns, rows):
        self.screen.resize(rows, columns)
        self.set_size((columns, rows))
        self.process.send_signal(signal.SIGWINCH)

    def wait(self):
        self.read_until(lambda: self.process.poll() is not None)
        while self.read():
            pass
        return self.process.returncode
