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

    _text = ""
    _is_hint = True
    _progress: Progress | None = None

    def compose(self) -> ComposeResult:
        yield Static(id="message")
        yield Static(id="progress")

    def say(self, text: str, tone: Tone = "news") -> None:
        message = self.query_one("#message", Static)
        message.set_classes(tone)
        self._text, self._is_hint = text, tone == "hint" or not text
        _set(message, text)
        self.show_progress(self._progress)

    def hint(self, text: str) -> None:
        """Say this, unless that would wipe out news."""
        if self._is_hint and text != self._text:
            self.say(text, "hint")

    def clear_news(self) -> None:
        if not self._is_hint:
            self.say("", "hint")

    def show_progress(self, progress: Progress | None) -> None:
        self._progress, text = progress, ""
        if progress:
            share = progress.done / progress.total if progress.total else 0
            bar = ("█" * int(BAR_WIDTH * share)).ljust(BAR_WIDTH, "░")
            text = f"{progress.stage} {bar} {progress.figures()}"
            if self._text and len(self._text) + len(text) >= self.size.width:
                text = f"{progress.stage.split()[0]} {share:.0%}"
        _set(self.query_one("#progress", Static), text)


def _set(widget: Static, text: str) -> None:
    content = Content(printable(text))
    if widget.content != content:
        widget.update(content)
