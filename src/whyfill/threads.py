"""Using the cores for a column each, since the matrices are too small for BLAS's own threads."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

from whyfill import progress

Item = TypeVar("Item")
Other = TypeVar("Other")

# More than this would mostly wait for Python's own lock.
MOST_THREADS = 4
# On fewer rows, NumPy's calls are too short for threads to overlap.
FEWEST_ROWS = 1000

_lock = threading.Lock()
_users = 0
_limiter: Any = None


@cache
def _controller() -> Any:
    # SciPy has a BLAS of its own, which must be loaded to be found.
    import scipy.linalg.lapack  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Yield how many threads BLAS was allowed.

    The limit is process-wide, so it is lifted only when the last user has left.
    """
    global _users, _limiter
    with _lock:
        if _users == 0:
            _limiter = _controller().limit(limits=1, user_api="blas")
        _users += 1
    try:
        yield _limiter.get_original_num_threads().get("blas") or 1
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _limiter.restore_original_limits()


def for_each(
    work: Callable[[Item], object], items: Sequence[Item], label: str, *, rows: int
) -> None:
    """Do the work for each item, with progress, on several threads if the `rows` are many."""
    with _pool(rows) as pool:
        if pool is None:
            for item in progress.track(items, label):
                work(item)
        else:
            for task in progress.track([pool.submit(work, item) for item in items], label):
                task.result()


def both(one: Callable[[], Item], other: Callable[[], Other], *, rows: int) -> tuple[Item, Other]:
    """Do two jobs, side by side if the `rows` are many. Only `other` can report progress."""
    with _pool(rows) as pool:
        if pool is None:
            return one(), other()
        task, second = pool.submit(one), other()
        return task.result(), second


@contextmanager
def _pool(rows: int) -> Iterator[ThreadPoolExecutor | None]:
    """Yield the threads that BLAS gave up, if they would pay."""
    with one_blas_thread() as allowed:
        if rows < FEWEST_ROWS or allowed == 1:
            yield None
            return
        pool = ThreadPoolExecutor(min(allowed, MOST_THREADS), "whyfill")
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)
