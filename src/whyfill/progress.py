"""Progress of long calls: a bar by default, or a callback that may also cancel the work."""

from __future__ import annotations

import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar

Item = TypeVar("Item")
Callback = Callable[[float, str], None]

SECONDS_BEFORE_BAR = 1.0

_callback: ContextVar[Callback | None] = ContextVar("whyfill_progress", default=None)


@dataclass
class _Loop:
    """A tracked loop, and the stretch of the outermost one that its present item covers."""

    report: Callback
    start: float
    width: float


class _Running(threading.local):
    def __init__(self) -> None:
        self.loops: list[_Loop] = []


_running = _Running()


class _Bar:
    """Appears once the work has taken a while, if there is someone to see it."""

    def __init__(self) -> None:
        self._started = time.monotonic()
        self._shown: Any = None

    def report(self, share: float, label: str) -> None:
        if self._shown is None:
            watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
            if not watched or time.monotonic() - self._started < SECONDS_BEFORE_BAR:
                return
            from tqdm.auto import tqdm

            layout = "{l_bar}{bar}| {remaining} to go"
            self._shown = tqdm(desc=label, total=1, initial=share, leave=False, bar_format=layout)
        self._shown.set_description(label, refresh=False)
        self._shown.update(max(0.0, share - self._shown.n))

    def close(self) -> None:
        if self._shown is not None:
            self._shown.close()


@contextmanager
def reporting(callback: Callback) -> Iterator[None]:
    """Send progress in this thread to ``callback(share_done, label)`` in place of a bar.

    An exception raised by the callback stops the work and propagates.
    """
    token = _callback.set(callback)
    try:
        yield
    finally:
        _callback.reset(token)


def track(items: Sequence[Item], label: str) -> Iterator[Item]:
    """Yield the items, reporting how many are done. Loops within it share its report.

    Loop over the result directly: held in a variable, it would outlive an interrupted loop.
    """
    loops, bar = _running.loops, _Bar()
    outer = loops[-1] if loops else _Loop(bar.report, 0.0, 1.0)
    loop = _Loop(_callback.get() or outer.report, outer.start, outer.width / max(1, len(items)))
    depth = len(loops)
    loops.append(loop)
    try:
        for done, item in enumerate(items):
            loop.start = outer.start + done * loop.width
            loop.report(loop.start, label)
            yield item
    finally:
        del loops[depth:]
        bar.close()
