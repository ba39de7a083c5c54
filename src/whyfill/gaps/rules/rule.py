"""The three kinds of rule, as the user wrote them. They are checked when a model is fitted."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np


class RuleError(ValueError):
    """A rule that cannot be read, or that does not fit the table."""


@dataclass(frozen=True, repr=False)
class Require:
    condition: str
    where: str | None = None

    def __repr__(self) -> str:
        return _call("require", [self.condition], self.where)

    @property
    def name(self) -> str:
        return _quoted(self.condition, self.where)


@dataclass(frozen=True, repr=False)
class Constant:
    column: Hashable
    value: Any
    where: str | None = None

    def __repr__(self) -> str:
        return _call("constant", [self.column, self.value], self.where)

    @property
    def name(self) -> str:
        return _quoted(f"fill {self.column} with {self.value}", self.where)


@dataclass(frozen=True, repr=False)
class Leave:
    column: Hashable
    where: str | None = None

    def __repr__(self) -> str:
        return _call("leave", [self.column], self.where)

    @property
    def name(self) -> str:
        return _quoted(f"leave {self.column}", self.where)


Rule = Require | Constant | Leave


def require(condition: str, where: str | None = None) -> Require:
    """Make every fill keep to a condition, spelled as for `DataFrame.query`.

    An equation is solved for whichever of its columns is missing. Any other condition moves a
    fill to the nearest value, or the likeliest label, that meets it. Failing that, it is left.

    Examples
    --------
    >>> import pandas as pd, whyfill
    >>> df = pd.DataFrame({"price": [2.5, 4.0], "qty": [2, None], "total": [5.0, 12.0]})
    >>> whyfill.impute(df, rules=[whyfill.require("total == price * qty")]).data["qty"].tolist()
    [2.0, 3.0]
    """
    return Require(condition, where)


def constant(column: Hashable, value: Any, where: str | None = None) -> Constant:
    """Fill a column's gaps with one value, in the rows that meet `where` or in all of them.

    Examples
    --------
    >>> constant("cigarettes", 0, where="smoke == 'No'")
    whyfill.constant('cigarettes', 0, where="smoke == 'No'")
    """
    plain = value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
    return Constant(column, plain, where)


def leave(column: Hashable, where: str | None = None) -> Leave:
    """Leave a column's gaps empty, in the rows that meet `where` or in all of them."""
    return Leave(column, where)


def _call(function: str, arguments: list[Any], where: str | None) -> str:
    spelled = [*map(repr, arguments), *([] if where is None else [f"where={where!r}"])]
    return f"whyfill.{function}({', '.join(spelled)})"


def _quoted(text: str, where: str | None) -> str:
    return f"the rule “{text}{'' if where is None else f' where {where}'}”"
