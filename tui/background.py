"""Indexing beside the app."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from textual.message import Message

from picsift.engine.collection import Collection
from picsift.engine.indexing.indexer import IndexReport
from picsift.engine.progress import Progress

UPDATE_SECONDS = 0.25
STOP_SECONDS = 5.0


@dataclass
class IndexProgressed(Message):
    progress: Progress


@dataclass
class IndexEnded(Message):
    outcome: IndexReport | Exception
    features: Sequence[str] = ()
    added_text: bool = False


class Stopped(BaseException):
    """Not an `Exception`, so that it passes every handler on its way out of the engine."""


class Indexing(threading.Thread):
    """A daemon thread, not a Textual worker: a stalled download must not hold up quitting."""

    def __init__(
        self,
        collection: Collection,
        jobs: int | None,
        post: Callable[[Message], object],
        *,
        text: bool = False,
    ) -> None:
        super().__init__(daemon=True)
        self._collection = collection
        self._jobs = jobs
        self._text = text
        self._post = post
        self._stopping = threading.Event()
        self._last_update = 0.0
        self._stage = ""

    def run(self) -> None:
        try:
            report = self._collection.index(text=self._text, jobs=self._jobs, progress=self._report)
            self._collection.require_pictures()
            features = [
                name
                for name, count in self._collection.status().features.items()
                if count and name != "regions"
            ]
            self._post(IndexEnded(report, features, self._text))
        except Stopped:
            pass
        except Exception as error:
            self._post(IndexEnded(error))

    def stop(self) -> None:
        """Wait a moment for what is done to be committed."""
        self._stopping.set()
        if self.is_alive():
            self.join(STOP_SECONDS)

    def _report(self, progress: Progress) -> None:
        if self._stopping.is_set():
            raise Stopped
        now = time.monotonic()
        if progress.stage != self._stage or now - self._last_update > UPDATE_SECONDS:
            self._last_update, self._stage = now, progress.stage
            self._post(IndexProgressed(progress))
