"""The interactive explorer. Widget libraries load only when one is opened."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from whyfill.explorer.indicators import with_indicators

if TYPE_CHECKING:
    from whyfill.explorer.widget import Explorer

__all__ = ["explore", "with_indicators"]


def explore(df: Any, **options: Any) -> Explorer:
    """Return a widget that fills a pandas or Polars frame and explains every cell.

    The options are those of `whyfill.fit`. The explorer works on a copy, and fits in the
    background. Its `model`, `result` and `code` follow the user's clicks.
    """
    from whyfill.explorer.session import Session
    from whyfill.explorer.variables import name_of
    from whyfill.explorer.widget import Explorer

    return Explorer(Session(df, name_of(df), options))
