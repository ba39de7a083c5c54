"""Background work in which only the newest job matters."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from whyfill.progress import reporting

Update = dict[str, Any]

# Jupyter's server drops messages that come too fast.
SECONDS_BETWEEN_REPORTS = 0.15


class Superseded(BaseException):
    """Ends a job whose outcome nobody wants. Like an interrupt, it is not a failure."""


class Lane:
    """Runs jobs on one thread. A job yields updates, and is dropped once another is started."""

    def __init__(
        self,
        publish: Callable[[Update], None],
        on_failure: Callable[[Exception], Update],
        on_progress: Callable[[float, str], Update] | None = None,
    ) -> None:
        self._publish, self._on_failure, self._on_progress = publish, on_failure, on_progress
        self._thread = ThreadPoolExecutor(1, "whyfill")
        self._lock = threading.RLock()
        self._wanted: Iterator[Update] | None = None
        self._closed = False

    def start(self, job: Iterator[Update]) -> None:
        with self._lock:
            if not self._closed:
                self._wanted = job
                self._thread.submit(self._run, job)

    def stop(self, announcement: Update | None = None) -> None:
        """Drop the current job. None of its updates can follow the announcement."""
        with self._lock:
            self._wanted = None
            if announcement:
                self._publish(announcement)

    def close(self, *, wait: bool = False) -> None:
        with self._lock:
            self._wanted, self._closed = None, True
        self._thread.shutdown(wait=wait, cancel_futures=True)

    def _run(self, job: Iterator[Update]) -> None:
        reported = time.monotonic()

        def deliver(update: Update) -> None:
            with self._lock:
                if job is not self._wanted:
                    raise Superseded
                if update:
                    self._publish(update)

        def report(share: float, label: str) -> None:
            nonlocal reported
            if self._on_progress and time.monotonic() - reported > SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                deliver(self._on_progress(share, label))
            deliver({})

        with suppress(Superseded), reporting(report):
            deliver({})
            try:
                for update in job:
                    deliver(update)
            except Exception as error:
                deliver(self._on_failure(error))
