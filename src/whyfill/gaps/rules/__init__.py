"""The user's rules.

A rule's text goes through `syntax` (a checked syntax tree) and `binding` (a condition on columns).
`conditions` and `quantities` evaluate it over intervals, and `rulebook` applies it to a worksheet.
"""

from whyfill.gaps.rules.rule import (
    Constant,
    Leave,
    Require,
    Rule,
    RuleError,
    constant,
    leave,
    require,
)

__all__ = ["Constant", "Leave", "Require", "Rule", "RuleError", "constant", "leave", "require"]
