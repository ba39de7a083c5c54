"""The version of the file format, and the steps that bring older files up to it.

To change what is stored: raise `VERSION`, add a function under the old number that rewrites the
old document into the new one, and run ``python -m tests.pipelines.write_fixtures``.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Document = dict[str, Any]

VERSION = 1
MIGRATIONS: dict[int, Callable[[Document], Document]] = {}


def migrated(document: Document) -> Document:
    for version in range(document["version"], VERSION):
        document = MIGRATIONS[version](document)
    return document
