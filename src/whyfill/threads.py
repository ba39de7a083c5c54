"""Using the cores for a column each, since the matrices are too small for BLAS's own threads."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from typing import Any, TypeVar

from whyfill import progress

Item = TypeVar("Item")
Other = TypeVar("Other")

# More than this would mostly wait for Python's own lock.
MOST_THREADS = 4
# On fewer rows, NumPy's calls are too short for threads to overlap.
FEWEST_ROWS = 1000

_lock = threading.Lock()
_this_thread = threading.local()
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


def usable(rows: int) -> int:
    """How many threads would pay on so many rows: those that BLAS gives up, unless in use."""
    if rows < FEWEST_ROWS or getattr(_this_thread, "is_pooled", False):
        return 1
    with one_blas_thread() as allowed:
        return min(allowed, MOST_THREADS)


def for_each(
    work: Callable[[Item], object], items: Sequence[Item], label: str, *, rows: int
) -> None:
    """Do the work for each item, with progress, on several threads if the `rows` are many."""
    with _started([partial(work, item) for item in items], _pool_size(items, rows)) as outcomes:
        for outcome in progress.track(outcomes, label):
            outcome()


def mapped(work: Callable[[Item], Other], items: Sequence[Item], *, rows: int) -> list[Other]:
    with _started([partial(work, item) for item in items], _pool_size(items, rows)) as outcomes:
        return [outcome() for outcome in outcomes]


def both(one: Callable[[], Item], other: Callable[[], Other], *, rows: int) -> tuple[Item, Other]:
    """Do two jobs side by side. `other` runs on this thread, and so can report its progress."""
    with _started([one], min(1, usable(rows) - 1)) as (outcome,):
        second = other()
        return outcome(), second


def _pool_size(items: Sequence[object], rows: int) -> int:
    threads = min(len(items), usable(rows))
    return threads if threads > 1 else 0


@contextmanager
def _started(jobs: Sequence[Callable[[], Any]], threads: int) -> Iterator[list[Callable[[], Any]]]:
    """Yield a call for each job that waits for its outcome, or with no `threads` does the job."""
    with one_blas_thread():
        if threads == 0:
            yield list(jobs)
            return
        pool = ThreadPoolExecutor(threads, "whyfill", setattr, (_this_thread, "is_pooled", True))
        try:
            yield [pool.submit(job).result for job in jobs]
        finally:
            pool.shutdown(cancel_futures=True)
