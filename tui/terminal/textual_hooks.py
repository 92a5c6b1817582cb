"""Puts the painter and the reply filter between Textual and the terminal.

Every use of Textual's private parts is in this file, and is why its version has an upper bound.
"""

import io
import os
import select
import time
from codecs import getincrementaldecoder
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from rich.color import ColorSystem
from rich.console import Console, RenderableType
from textual import events
from textual._compositor import CompositorUpdate
from textual._xterm_parser import XTermParser
from textual.drivers.linux_driver import LinuxDriver
from textual.geometry import Size
from textual.screen import Screen

from picsift.tui.keys import PacedApp
from picsift.tui.terminal.facts import Terminal
from picsift.tui.terminal.painter import Painter
from picsift.tui.terminal.replies import ReplyFilter

TICK_SECONDS = 0.03

Result = TypeVar("Result")


class PaintedApp(PacedApp[Result]):
    def __init__(self, terminal: Terminal) -> None:
        super().__init__(driver_class=FilteringDriver)
        self.terminal = terminal
        self.painter = Painter(
            ColorSystem.TRUECOLOR if terminal.true_colour else ColorSystem.EIGHT_BIT
        )
        self._painted_size = Size()

    def send(self, sequence: str) -> None:
        """Write to the terminal, in order with the frames."""
        if self._driver:
            self._driver.write(sequence)
            self._driver.flush()

    def action_redraw(self) -> None:
        self.send(self.painter.release_all())
        self.painter.forget()
        self.refresh()

    async def on_event(self, event: events.Event) -> None:
        if isinstance(event, events.Resize) and event.size != self._painted_size:
            self._painted_size = event.size
            self.painter.forget()
        await super().on_event(event)

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        # A frame that was laid out for another size would be wrapped or cut by the terminal.
        if renderable is not None and screen.outer_size == self._painted_size:
            frame = _Frame(lambda: self.painter.paint(screen._compositor.render_strips()))
            super()._display(screen, frame)  # type: ignore[arg-type]


class _Frame(CompositorUpdate):
    """Paints only if Textual really sends it, so that the painter knows what was sent."""

    def __init__(self, paint: Callable[[], str]) -> None:
        self._paint = paint

    def render_segments(self, console: Console) -> str:
        return self._paint()


class FilteringDriver(LinuxDriver):
    if TYPE_CHECKING:
        _app: PaintedApp[Any]

    def start_application_mode(self) -> None:
        # ssh often loses the locale, while the terminal at its other end still speaks UTF-8.
        if isinstance(self._file, io.TextIOWrapper):
            self._file.reconfigure(encoding="utf-8")
        super().start_application_mode()  # type: ignore[no-untyped-call]

    def run_input_thread(self) -> None:
        parser, replies = XTermParser(), ReplyFilter(self._app.terminal.unread)
        decode = getincrementaldecoder("utf-8")(errors="replace").decode
        while not self.exit_event.is_set():
            data = self._read()
            if data is None:
                self._app.call_later(self._app.exit)
                return
            keys = replies.feed(decode(data), time.monotonic())
            for message in (*(parser.feed(keys) if keys else ()), *parser.tick()):
                self.process_message(message)

    def _read(self) -> bytes | None:
        """What was typed, or None if the terminal has hung up."""
        if not select.select([self.fileno], [], [], TICK_SECONDS)[0]:
            return b""
        try:
            return os.read(self.fileno, 4096) or None
        except OSError:
            return None

    def _query_in_band_window_resize(self) -> None:
        """Left off: it brings mouse positions in pixels, and a division by a size of 0 x 0."""

    def stop_application_mode(self) -> None:
        self.write(self._app.painter.release_all() + "\x1b[m")
        super().stop_application_mode()
