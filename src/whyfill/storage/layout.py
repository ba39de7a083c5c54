"""Laying JSON out for reading and diffing: a field, or a row of a matrix, to a line."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

WIDTH = 100


def laid_out(data: Any) -> str:
    return "".join([*_pieces(data, "\n"), "\n"])


def _pieces(data: Any, margin: str) -> Iterator[str]:
    items = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    kinds = set(map(type, items))
    if not kinds & {dict, list}:
        line = _spelled(data)
        if len(line) <= WIDTH or not items or (isinstance(data, list) and kinds != {str}):
            yield line
            return
    brackets, inner = "{}" if isinstance(data, dict) else "[]", margin + " "
    keys = [f"{_spelled(key)}: " for key in data] if isinstance(data, dict) else [""] * len(data)
    for at, (key, item) in enumerate(zip(keys, items, strict=True)):
        yield f"{',' if at else brackets[0]}{inner}{key}"
        yield from _pieces(item, inner)
    yield margin + brackets[1]


_spelled = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
