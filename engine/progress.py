"""How long work says where it is."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Progress:
    stage: str
    done: int = 0
    total: int | None = None
    unit: str = ""
    rate: float | None = None
    """Units a second, once there is enough to go by."""

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.total and self.rate else None

    def figures(self) -> str:
        """For example: 120 of 5,000 files, 40/s, 2:02 left."""
        if not self.unit:
            return ""
        text = f"{self.done:,}{f' of {self.total:,}' if self.total else ''} {self.unit}"
        if self.seconds_left is not None:
            minutes, seconds = divmod(round(self.seconds_left), 60)
            clock = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else str(minutes)
            text += f", {self.rate:,.0f}/s, {clock}:{seconds:02} left"
        return text


Listener = Callable[[Progress], None]
"""Called many times a second. Whatever it raises stops the work; what is done is kept."""


def ignore(_: Progress) -> None:
    pass


class Stage:
    def __init__(
        self, listener: Listener, name: str, total: int | None = None, unit: str = ""
    ) -> None:
        self._listener = listener
        self._name, self._total, self._unit = name, total, unit
        self._first: tuple[float, int] | None = None

    def each(self, items: Iterable[Item]) -> Iterator[Item]:
        self.report(0)
        for done, item in enumerate(items, 1):
            yield item
            self.report(done)

    def report(self, done: int) -> None:
        now = time.monotonic()
        if done and not self._first:  # the clock starts here, so start-up is not taken for pace
            self._first = now, done
        since, done_then = self._first or (now, 0)
        rate = (done - done_then) / (now - since) if now - since > 0.3 else None
        self._listener(Progress(self._name, done, self._total, self._unit, rate))
