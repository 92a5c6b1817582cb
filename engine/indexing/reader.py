"""From one file to what the catalogue keeps of it."""

import os
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from picsift.engine.arrays import Integers, locate
from picsift.engine.imaging.formats import means_to_read
from picsift.engine.indexing import scan
from picsift.engine.indexing.workers import Graphs, Workers
from picsift.errors import PassingTrouble, UnreadablePicture
from picsift.store.records import FileRecord, PictureRecord
from picsift.wording import printable

TICK_SECONDS = 0.1
LARGE_FILE_BYTES = 200_000_000  # such a file is checked first, so that a refusal need not hash it


class Outcome(NamedTuple):
    file: FileRecord
    picture: PictureRecord | None = None
    """Absent if the file was skipped, or if its picture is already described."""


class Task(NamedTuple):
    graphs: Graphs
    described: Mapping[str, Integers]
    """For each describer, the sorted pictures that no longer need it."""
    device: str


Keep = Callable[[int, bytes], None]
"""Takes a picture's thumbnail."""


class Reader:
    def __init__(self, jobs: int, task: Task, keep: Keep | None) -> None:
        self.workers = Workers(jobs, task.graphs, with_thumbnails=bool(keep), device=task.device)
        self._threads = 2 * jobs  # one file is hashed while another is described
        self._described = task.described
        self._keep = keep

    def read(self, paths: Iterable[bytes]) -> Generator[list[Outcome]]:
        """Yield outcomes as they come, and an empty list now and then while none do."""
        waiting = iter(paths)
        running: set[Future[Outcome]] = set()
        with ThreadPoolExecutor(self._threads) as threads, self.workers:
            try:
                while True:
                    # Enough is queued to keep the workers busy while the caller commits.
                    room = 8 * self._threads - len(running)
                    running |= {
                        threads.submit(self.read_file, path) for path in islice(waiting, room)
                    }
                    if not running:
                        return
                    finished, running = wait(running, TICK_SECONDS, FIRST_COMPLETED)
                    yield [future.result() for future in finished]
            finally:
                threads.shutdown(wait=False, cancel_futures=True)

    def read_file(self, raw_path: bytes) -> Outcome:
        path = Path(os.fsdecode(raw_path))
        try:
            stamp = scan.stamp(raw_path, status := path.stat())
            if status.st_size > LARGE_FILE_BYTES:
                self.workers.check(path)
            picture = scan.identify(path)
            needs = [by for by, done in self._described.items() if locate(done, [picture])[0] < 0]
            description = self.workers.describe(path, needs) if needs else None
            # The hash may be of other bytes than were described.
            if scan.stamp(raw_path, path.stat()) != stamp:
                raise PassingTrouble("it is still being written")
        except OSError as error:
            return Outcome(FileRecord(raw_path, None, problem=scan.reason(error)))
        except PassingTrouble as error:
            return Outcome(FileRecord(raw_path, None, problem=printable(error)))
        except UnreadablePicture as error:
            return Outcome(FileRecord(raw_path, stamp, None, printable(error), means_to_read()))
        file = FileRecord(raw_path, stamp, picture)
        if description is None:
            return Outcome(file)
        if self._keep:
            self._keep(picture, description.thumbnail)
        return Outcome(file, description.record(picture))
