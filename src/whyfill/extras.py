"""Saying how to install an optional dependency that is absent."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """Wrap the imports that whyfill's `extra` provides."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"This needs {error.name}, which is not installed. Run: pip install 'whyfill[{extra}]'",
            name=error.name,
        ) from error
