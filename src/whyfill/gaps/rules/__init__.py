"""The user's rules.

A rule's text goes through `syntax` (a checked syntax tree) and `binding` (a condition on columns).
`conditions` and `quantities` evaluate it over intervals. `rulebook` gathers what the plan applies:
`clauses` and `requirements` for `require`, and `settings` for `constant` and `leave`.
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
