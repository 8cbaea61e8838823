"""Work on several columns or pieces at once. numpy and polars release the interpreter's lock."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import polars as pl

T = TypeVar("T")
R = TypeVar("R")

MAX_THREADS = 4
WORTH_THREADS = 20_000


def each(work: Callable[[T], R], items: Iterable[T], rows: int) -> list[R]:
    """`work` on every item, in order. `rows` says how large the whole job is."""
    if rows < WORTH_THREADS:
        return list(map(work, items))
    with ThreadPoolExecutor(min(pl.thread_pool_size(), MAX_THREADS)) as pool:
        return list(pool.map(work, items))


def in_order(work: Callable[[T], R], items: Iterable[T], threads: int) -> Iterator[R]:
    """`work` on every item, while this thread fetches the next and uses the results.

    Unlike `Executor.map`, it is never far ahead of its reader, which bounds the memory.
    """
    with ThreadPoolExecutor(threads) as pool:
        running: deque[Future[R]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) >= 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
