"""Measuring a call."""

from __future__ import annotations

import time
import tracemalloc
from collections.abc import Callable
from typing import Any


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    returned = call()
    return time.perf_counter() - start, returned


def seconds(call: Callable[[], Any]) -> float:
    return timed(call)[0]


def peak_bytes(call: Callable[[], Any]) -> int:
    """The most that the call holds at once in Python and NumPy, its result included."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
