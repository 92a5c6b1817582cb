"""Long array work on a few cores. numpy lets other threads run while it computes."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import TypeVar

ALLOWED = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
THREADS = min(ALLOWED or 1, 4)  # more would be unkind to a shared server
FEW = 4  # items, for which no threads are started

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """As `map`. It works only a little ahead, so a caller that stops leaves little running."""
    if len(items) <= FEW or THREADS == 1:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as threads:
        waiting = (threads.submit(work, item) for item in items)
        running = deque(islice(waiting, 2 * THREADS))
        while running:
            result = running.popleft().result()
            running.extend(islice(waiting, 1))
            yield result


def stretches(length: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
