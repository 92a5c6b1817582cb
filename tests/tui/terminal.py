"""The real program on a pseudo-terminal, with an emulator reading its screen."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import time

import pyte

# The program under test. CI points this at copies that are installed outside the checkout.
PICSIFT = (
    [os.environ["PICSIFT_UNDER_TEST"]]
    if "PICSIFT_UNDER_TEST" in os.environ
    else [sys.executable, "-m", "picsift"]
)


class Terminal:
    def __init__(self, *arguments, size=(100, 30), stdout=None):
        self.screen = pyte.Screen(*size)
        self.received = b""
        self._stream = pyte.ByteStream(self.screen)
        self._master, self._slave = pty.openpty()
        fcntl.ioctl(self._slave, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))
        self._modes = termios.tcgetattr(self._slave)
        inherited = {k: v for k, v in os.environ.items() if k not in ("COLUMNS", "LINES", "TMUX")}
        self.process = subprocess.Popen(
            [*PICSIFT, *map(str, arguments)],
            stdin=self._slave,
            stdout=stdout or self._slave,
            stderr=self._slave,
            env=inherited | {"TERM": "xterm-256color"},
            start_new_session=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self._master)
        os.close(self._slave)

    @property
    def text(self):
        return "\n".join(self.screen.display)

    @property
    def is_restored(self):
        left_app_screen = self.received.rfind(b"\x1b[?1049l") > self.received.rfind(b"\x1b[?1049h")
        modes = termios.tcgetattr(self._slave)
        return left_app_screen and not self.screen.cursor.hidden and modes == self._modes

    def type(self, keys):
        os.write(self._master, keys.encode())

    def until(self, condition):
        """Read until a text is on the screen, or a function is true."""
        deadline = time.monotonic() + 90
        while not (condition in self.text if isinstance(condition, str) else condition()):
            assert time.monotonic() < deadline, self.text
            self._read()

    def wait(self):
        self.until(lambda: self.process.poll() is not None)
        while self._read():
            pass
        return self.process.returncode

    def _read(self):
        if not select.select([self._master], [], [], 0.02)[0]:
            return False
        data = os.read(self._master, 1 << 16)
        self.received += data
        self._stream.feed(data)
        return True
