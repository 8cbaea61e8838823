"""Work on several columns or pieces at once. numpy and polars release the interpreter's lock."""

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


def overlapped(work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`work` on one item at a time, in order, while this thread fetches the next."""
    with ThreadPoolExecutor(1) as pool:
        pending: Future[R] | None = None
        for item in items:
            if pending:
                yield pending.result()
            pending = pool.submit(work, item)
        if pending:
            yield pending.result()
