"""Progress on stderr: a live bar on a terminal, and a line now and then in a log."""

import sys
import time
from typing import TYPE_CHECKING, Self

from picsift.cli.output import say

if TYPE_CHECKING:
    from rich.progress import Progress as Bar

    from picsift.engine.progress import Progress

QUIET_SECONDS = 0.5
BAR_SECONDS = 0.1
LOG_SECONDS = 10.0


class ProgressDisplay:
    """Shows nothing, and imports nothing, for work that is over in a moment."""

    def __init__(self) -> None:
        self._next_update = time.monotonic() + QUIET_SECONDS
        self._bar: Bar | None = None

    def __call__(self, progress: "Progress") -> None:
        now = time.monotonic()
        if now < self._next_update:
            return
        if sys.stderr.isatty():
            self._next_update = now + BAR_SECONDS
            self._draw(progress)
        elif progress.rate or not progress.total:
            self._next_update = now + LOG_SECONDS
            say(f"{progress.stage}: {progress.figures()}".removesuffix(": "))

    def _draw(self, progress: "Progress") -> None:
        from rich.console import Console
        from rich.progress import BarColumn
        from rich.progress import Progress as Bar

        if self._bar is None:
            columns = "{task.description}", BarColumn(24), "{task.fields[figures]}"
            self._bar = Bar(*columns, console=Console(stderr=True), transient=True)
            self._bar.add_task("", total=None, figures="")
            self._bar.start()
        self._bar.update(
            self._bar.task_ids[0],
            description=progress.stage,
            completed=progress.done if progress.total else 0,
            total=progress.total,
            figures=progress.figures(),
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar:
            self._bar.stop()
