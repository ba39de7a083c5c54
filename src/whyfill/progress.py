"""Progress of long calls: a bar by default, or a callback that may also cancel the work."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Item = TypeVar("Item")
Callback = Callable[[float, str], None]

SECONDS_BEFORE_BAR = 1.0

_callback: ContextVar[Callback | None] = ContextVar("whyfill_progress", default=None)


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
    """Yield the items, reporting how many are done."""
    callback, started = _callback.get(), time.monotonic()
    bar: Any = None
    try:
        for done, item in enumerate(items):
            if callback is not None:
                callback(done / len(items), label)
            elif bar is not None:
                bar.update()
            elif time.monotonic() - started > SECONDS_BEFORE_BAR and _someone_watches():
                from tqdm.auto import tqdm

                bar = tqdm(desc=label, total=len(items), initial=done, leave=False)
            yield item
    finally:
        if bar is not None:
            bar.close()


def _someone_watches() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
