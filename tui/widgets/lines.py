"""The single lines above and below the pictures."""

from typing import Literal

from textual.containers import Horizontal
from textual.content import Content
from textual.widgets import Static

from picsift.engine.progress import Progress
from picsift.wording import printable

BAR_WIDTH = 10

Tone = Literal["hint", "news", "problem"]


class Line(Horizontal):
    """Plain text on the left, cut if need be, and on the right."""

    def __init__(self) -> None:
        self._left, self._right = Static(classes="left"), Static(classes="right")
        super().__init__(self._left, self._right)

    def show(self, left: str, right: str) -> None:
        for widget, text in ((self._left, left), (self._right, right)):
            if widget.content != (content := Content(printable(text))):
                widget.update(content)


class Heading(Line):
    """What is sought, and how far the search has come."""


class MessageLine(Line):
    """Hints and news, and the progress of indexing. Unlike a toast, it never covers a picture."""

    _text = ""
    _is_hint = True
    _progress: Progress | None = None

    def say(self, text: str, tone: Tone = "news") -> None:
        self._left.set_classes(["left", tone])
        self._text, self._is_hint = text, tone == "hint" or not text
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
        self.show(self._text, text)
