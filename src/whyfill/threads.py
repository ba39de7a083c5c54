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

# More than this would mostly wait for Python's own lock.
MOST_THREADS = 4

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
    work: Callable[[Item], object], items: Sequence[Item], label: str, *, at_once: bool
) -> None:
    """Do the work for each item, with progress; `at_once`, on the threads that BLAS gave up."""
    with one_blas_thread() as allowed:
        if not at_once or allowed == 1:
            for item in progress.track(items, label):
                work(item)
            return
        pool = ThreadPoolExecutor(min(allowed, MOST_THREADS), "whyfill")
        try:
            for task in progress.track([pool.submit(work, item) for item in items], label):
                task.result()
        finally:
            pool.shutdown(cancel_futures=True)
