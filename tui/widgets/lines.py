"""The single lines above and below the pictures."""

from typing import Literal

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from picsift.engine.progress import Progress
from picsift.wording import printable

BAR_WIDTH = 10

Tone = Literal["hint", "news", "problem"]


class Heading(Horizontal):
    """What is sought on the left, and how far the search has come on the right."""

    def compose(self) -> ComposeResult:
        yield Static(id="sought")
        yield Static(id="standing")

    def show(self, sought: str, standing: str) -> None:
        _set(self.query_one("#sought", Static), sought)
        _set(self.query_one("#standing", Static), standing)


class MessageLine(Horizontal):
    """Hints and news, and the progress of indexing. Unlike a toast, it never covers a picture."""

    def compose(self) -> ComposeResult:
        yield Static(id="message")
        yield Static(id="progress")

    def say(self, text: str, tone: Tone = "news") -> None:
        message = self.query_one("#message", Static)
        message.set_classes(tone)
        _set(message, text)

    def hint(self, text: str) -> None:
        """Say this, unless that would wipe out a problem."""
        if not self.query_one("#message").has_class("problem"):
            self.say(text, "hint")

    def show_progress(self, progress: Progress | None) -> None:
        text = ""
        if progress:
            filled = BAR_WIDTH * progress.done // progress.total if progress.total else 0
            bar = "█" * filled + "░" * (BAR_WIDTH - filled)
            text = f"{progress.stage} {bar} {progress.figures()}"
        _set(self.query_one("#progress", Static), text)


def _set(widget: Static, text: str) -> None:
    content = Content(printable(text))
    if widget.content != content:
        widget.update(content)
