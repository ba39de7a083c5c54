"""How far to trust fills: hiding known cells, scoring their recovery, and pooling draws."""

from whyfill.evaluation.hiding import hide
from whyfill.evaluation.pooling import Pooled, pool

__all__ = ["Pooled", "hide", "pool"]
