"""How far to trust fills: hiding known cells, scoring their recovery, and pooling draws."""

from whyfill.evaluation.evaluating import evaluate
from whyfill.evaluation.hiding import hide
from whyfill.evaluation.pooling import Pooled, pool
from whyfill.evaluation.report import Evaluation

__all__ = ["Evaluation", "Pooled", "evaluate", "hide", "pool"]
