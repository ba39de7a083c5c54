"""Building comparisons that allow for rounding, and that can be solved for any of their columns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from whyfill.columns import Column
from whyfill.gaps.rules import quantities as q
from whyfill.gaps.rules.conditions import Below, Condition, Equal, Restated

# Just under a half, so that two neighbouring values never count as equal.
ROUNDING = 0.4999
# In last places: what is left of a sum such as 0.3 - 0.1 - 0.2, and then some.
CANCELLATION = 1e-4
MOST_RESTATED = 8


def below(
    left: q.Quantity, right: q.Quantity, columns: Sequence[Column], *, strict: bool
) -> Condition:
    compare = partial(Below, strict=strict)
    if only_adds(left) and only_adds(right):
        places = _places(left, right, columns).values()
        compare = partial(compare, noise=CANCELLATION * min(places, default=1.0))
    return _restated(left, right, compare)


def equal(
    left: q.Quantity, right: q.Quantity, columns: Sequence[Column], *, rounded: bool
) -> Condition:
    """If `rounded`, allow for that in any fraction, and in a column alone on one side.

    Whole numbers among the terms are counts, and a sum of like columns needs no rounding.
    """
    places = _places(left, right, columns)
    plain = only_adds(left) and only_adds(right)
    alike = len(set(places.values())) <= 1 or all(isinstance(s, q.Cell) for s in (left, right))
    if not rounded or (plain and alike and all(columns[at].grid.unit for at in places)):
        noises = {at: CANCELLATION * place for at, place in places.items()}
        slack = sum(noises.values())
        return _restated(left, right, partial(Equal, blurs=tuple(noises.items()), slack=slack))
    alone = [side.column for side in (left, right) if isinstance(side, q.Cell)]
    blurs = {at: ROUNDING * place for at, place in places.items() if place < 1 or at in alone}
    slack = max((blurs[at] for at in alone), default=0.0)
    return _restated(left, right, partial(Equal, blurs=tuple(blurs.items()), slack=slack))


def last_place(column: Column) -> float:
    """The finest difference that a column's values show; 1 between the codes of labels."""
    return 1.0 if column.is_label else column.grid.unit or 10.0**-column.grid.decimals


def _places(left: q.Quantity, right: q.Quantity, columns: Sequence[Column]) -> dict[int, float]:
    named = q.columns_in((left, right))
    return {at: last_place(columns[at]) for at in named if not columns[at].is_label}


def only_adds(quantity: q.Quantity) -> bool:
    if isinstance(quantity, q.Sum):
        return only_adds(quantity.left) and only_adds(quantity.right)
    if isinstance(quantity, q.Product):
        return quantity.left == q.Number(-1.0) and only_adds(quantity.right)
    return isinstance(quantity, q.Cell | q.Number)


def _restated(
    left: q.Quantity, right: q.Quantity, compare: Callable[[q.Quantity, q.Quantity], Condition]
) -> Condition:
    difference = q.Sum(left, q.negative(right))
    repeated = [at for at, count in Counter(q.columns_in(difference)).items() if count > 1]
    forms = tuple(
        compare(q.Product(line[0], q.Cell(at)), q.negative(line[1]))
        for at in repeated[:MOST_RESTATED]
        if (line := q.as_line(difference, at))
    )
    return Restated(compare(left, right), forms) if forms else compare(left, right)
