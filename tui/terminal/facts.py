"""What is known about the terminal, and which way of drawing follows from it."""

import fcntl
import re
import struct
import termios
from base64 import b64encode
from dataclasses import dataclass, field
from typing import NamedTuple

from picsift.tui.terminal.tmux import Tmux, passthrough

ITERM_SPEAKERS = ("iterm2", "wezterm", "mlterm", "mintty")
# These answer for themselves, and claim sixel whatever is outside them.
MULTIPLEXERS = ("tmux", "zellij")


class Cell(NamedTuple):
    """The pixels in one character cell."""

    width: int
    height: int


USUAL_CELL = Cell(8, 16)


def kernel_cell() -> Cell | None:
    """From the window size that the kernel keeps, whose pixel fields are often left at 0."""
    try:
        rows, columns, width, height = struct.unpack(
            "4H", fcntl.ioctl(2, termios.TIOCGWINSZ, bytes(8))
        )
    except OSError:
        return None
    return Cell(width // columns, height // rows) if width >= columns > 0 < rows <= height else None


@dataclass(frozen=True)
class Terminal:
    answered: bool = False
    name: str = ""
    """With its version. In tmux, that of the terminal outside, if that is known."""
    kitty_graphics: bool = False
    sixel: bool = False
    sixel_colours: int = 256
    sixel_limit: tuple[int, int] = (4096, 4096)
    true_colour: bool = False
    reported_cell: Cell | None = None
    tmux: Tmux | None = None
    unread: str = ""
    """The start of a reply that had not ended when the wait did."""
    cell_at_start: Cell | None = field(default_factory=kernel_cell)

    @property
    def cell(self) -> Cell:
        """As of now: the font may have changed since the terminal was asked."""
        now = kernel_cell()
        return (now if now != self.cell_at_start else self.reported_cell) or now or USUAL_CELL

    @property
    def has_placeholders(self) -> bool:
        """Others accept kitty's pictures too, but cannot tie them to cells."""
        if version := re.match(r"kitty\((\d+)\.(\d+)", self.name):
            return (int(version[1]), int(version[2])) >= (0, 28)
        return self.name.lower().startswith("ghostty")

    @property
    def graphics(self) -> str:
        """The best renderer that will work."""
        name = self.name.lower()
        if self.kitty_graphics and self.has_placeholders:
            return "kitty"
        if self.tmux or name.startswith(MULTIPLEXERS):
            return "blocks"  # the others' pictures are lost whenever a pane is redrawn
        if name.startswith(ITERM_SPEAKERS):
            return "iterm"
        return "sixel" if self.sixel and (self.reported_cell or self.cell_at_start) else "blocks"

    def outward(self, sequence: str) -> str:
        """The sequence, addressed to the real terminal."""
        return passthrough(sequence) if self.tmux else sequence

    def clipboard(self, content: bytes) -> str:
        sequence = f"\x1b]52;c;{b64encode(content).decode()}\a"
        return sequence + passthrough(sequence) if self.tmux else sequence  # tmux may allow either
