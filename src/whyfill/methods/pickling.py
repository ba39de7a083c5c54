"""Keeping caches out of pickles, which Dask and joblib send to every worker."""

from __future__ import annotations

from dataclasses import fields
from typing import Any


class PicklesFieldsOnly:
    def __getstate__(self: Any) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}
