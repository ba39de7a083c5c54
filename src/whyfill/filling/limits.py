"""Limits that the rest of a row puts on a fill, and moving fills to within them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from whyfill.arrays import Bools, Floats, Ints
from whyfill.columns import Column
from whyfill.filling.worksheet import Worksheet

CELLS_AT_ONCE = 2_000_000
NEARBY_STEPS = np.arange(-3, 4)


@dataclass(frozen=True, eq=False)
class Limit:
    """What one constraint allows a target to be, in each of some rows.

    Attributes:
        description: The explanation's term if the limit moves a fill.
        low, high: Inclusive bounds for each row; NaN is no bound.
        allows: Takes positions among those rows and [row, candidate] values, and tests them.
        candidates: Values worth trying, beyond the column's levels and those near the fill.
        nearest: Takes positions and their fills, and gives [row, candidate] values worth trying.
        binding: A user's rule. If it cannot hold, the cell is left; other limits just give way.
    """

    description: str
    association: str | None = None
    low: Floats | None = None
    high: Floats | None = None
    allows: Callable[[Ints, Floats], Bools] | None = None
    candidates: Floats | None = None
    nearest: Callable[[Ints, Floats], Floats] | None = None
    binding: bool = False

    def admits(self, which: Ints, values: Floats) -> Bools:
        admitted = ~np.isnan(values)
        if self.low is not None:
            admitted &= ~(values < self.low[which, None])
        if self.high is not None:
            admitted &= ~(values > self.high[which, None])
        return admitted & self.allows(which, values) if self.allows else admitted


class Constraint(Protocol):
    """Something that a row's cells must satisfy together."""

    @property
    def targets(self) -> Sequence[int]:
        """The columns whose fills it limits."""

    def limits(self, sheet: Worksheet, target: int, rows: Ints) -> Iterable[Limit]:
        """Say what `target` may be in `rows`, given what `sheet.read` shows of the others."""


def settle(sheet: Worksheet, target: int, rows: Ints, constraints: Iterable[Constraint]) -> None:
    """Move filled cells to the best value within their limits, and make them firm.

    Binding limits come first, then the others in the order given.
    """
    sheet.firm[target, rows] = True
    limits = [limit for c in constraints for limit in c.limits(sheet, target, rows)]
    if not limits:
        return
    limits.sort(key=lambda limit: not limit.binding)
    everyone, current = np.arange(len(rows)), sheet.values[target, rows][:, None]
    admitted = np.array([limit.admits(everyone, current)[:, 0] for limit in limits])
    broken = np.flatnonzero(~admitted.all(axis=0))
    if len(broken) == 0:
        return
    listed = _listed_values(sheet.columns[target], limits)
    batch = max(1, CELLS_AT_ONCE // (len(listed) + 32))
    for start in range(0, len(broken), batch):
        which = broken[start : start + batch]
        _move(sheet, target, rows[which], which, limits, listed)
    if (
        sheet.note(target)
        and (value := sheet.values[target, :1])[0] != current[0, 0]
        and not np.isnan(value[0])
    ):
        cause = limits[int(admitted[:, 0].argmin())]
        sheet.note_change(target, cause.association, cause.description)


def _listed_values(column: Column, limits: Sequence[Limit]) -> Floats:
    if column.is_label:
        return np.arange(column.level_count, dtype=float)
    offered = [limit.candidates for limit in limits if limit.candidates is not None]
    few = column.grid.values is not None and not column.is_date
    return np.unique(
        np.concatenate([np.empty(0), *offered, *([column.grid.values] if few else [])])
    )


def _move(
    sheet: Worksheet, target: int, rows: Ints, which: Ints, limits: Sequence[Limit], listed: Floats
) -> None:
    column, current = sheet.columns[target], sheet.values[target, rows]
    candidates = np.broadcast_to(listed, (len(rows), len(listed)))
    if column.is_label:
        scores = _label_chances(sheet, target, rows)
    else:
        candidates = np.hstack([candidates, _near(column, current, which, limits)])
        outside = np.abs(candidates - np.clip(candidates, column.grid.low, column.grid.high))
        scores = -np.abs(candidates - current[:, None]) - 1e3 * outside
    allowed = ~np.isnan(candidates)
    for limit in limits:
        narrowed = allowed & limit.admits(which, candidates)
        allowed = (
            narrowed
            if limit.binding
            else np.where(narrowed.any(axis=1, keepdims=True), narrowed, allowed)
        )
    at = np.arange(len(rows)), np.where(allowed, scores, -np.inf).argmax(axis=1)
    sheet.values[target, rows] = candidates[at]
    if column.is_label:
        moved = candidates[at] != current
        chances = scores[at] / np.maximum((scores * allowed).sum(axis=1), 1e-300)
        sheet.probability[target, rows[moved]] = chances[moved]
    hopeless = ~allowed.any(axis=1)
    if hopeless.any():
        rules = " and ".join(dict.fromkeys(limit.description for limit in limits if limit.binding))
        sheet.leave(target, rows[hopeless], f"no value can satisfy {rules}")


def _label_chances(sheet: Worksheet, target: int, rows: Ints) -> Floats:
    """[row, level]: the method's odds, with the column's frequencies for levels that it omits."""
    chances = np.tile(1e-3 * sheet.columns[target].shares + 1e-12, (len(rows), 1))
    if target in sheet.odds:
        levels, probabilities = sheet.odds[target]
        np.add.at(chances, (np.arange(len(rows))[:, None], levels[rows]), probabilities[rows])
    chances[np.arange(len(rows)), sheet.values[target, rows].astype(np.intp)] += 1e-3
    return chances


def _near(column: Column, current: Floats, which: Ints, limits: Sequence[Limit]) -> Floats:
    """[row, candidate]: the nearest values as each bound is added, and a few steps either way."""
    grid = column.grid
    low, high = np.full(len(which), -np.inf), np.full(len(which), np.inf)
    found = [current]
    for limit in limits:
        if limit.low is None and limit.high is None:
            continue
        above = low if limit.low is None else np.fmax(low, limit.low[which])
        below = high if limit.high is None else np.fmin(high, limit.high[which])
        low, high = np.where(above <= below, [above, below], [low, high])
        found.append(grid.snap_within(current, low, high))
    stride = grid.step or 10.0**-grid.decimals
    steps = grid.nearest(found[-1][:, None] + stride * NEARBY_STEPS)
    offered = [limit.nearest(which, found[-1]) for limit in limits if limit.nearest]
    return np.column_stack([*found, steps, *offered])
