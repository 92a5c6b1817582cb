"""Long array work on a few cores. numpy lets other threads run while it computes."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

THREADS = min(os.cpu_count() or 1, 4)  # more would be unkind to a shared server
FEW = 4  # items, for which no threads are started

Item = TypeVar("Item")
Result = TypeVar("Result")


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """As `map`. What has not begun when the caller stops is dropped."""
    if len(items) <= FEW:
        yield from map(work, items)
        return
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(THREADS) as threads:
        yield from threads.map(work, items)


def stretches(length: int, step: int) -> list[slice]:
    return [slice(start, start + step) for start in range(0, length, step)]
