"""NOT-APPLICABLE: gaps that stand for no value at all, and so are left.

`gate` is the record of one finding, and `search` runs each kind of search: `codes`, `skip_logic`,
`eras`, `non_events` and `optional`.
"""

from whyfill.gaps.not_applicable.gate import Cause, Gate
from whyfill.gaps.not_applicable.search import find_gates

__all__ = ["Cause", "Gate", "find_gates"]
