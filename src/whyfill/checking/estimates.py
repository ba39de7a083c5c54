"""Testing observed numbers against what the model would have filled in their place."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from whyfill import progress
from whyfill.arrays import Bools, Floats, Ints
from whyfill.associations import Kind
from whyfill.associations.time_order import Timeline
from whyfill.associations.toggles import Switches, Toggle
from whyfill.checking.breach import Breach, Test, spelled
from whyfill.columns import Table
from whyfill.filling import Step, Worksheet
from whyfill.methods.plan import Plan

# Only columns whose error is at most this share of their deviation say much about one cell.
MOST_ERROR = 0.5
# A cell must miss by this many half-widths of its 90% interval, and by this many deviations.
LEAST_MISS, LEAST_DEVIATIONS = 5.0, 1.0
# In a column that often misses widely, it must also be this many times the 99th percentile's miss.
LEAST_LEAP = 2.0
# Kept apart from the parts of a table that is being filled, whose answers a method remembers.
PART = -1


def check_estimates(plan: Plan, switches: Switches, table: Table, sound: Bools) -> Iterator[Breach]:
    """Yield the worst cell of each `sound` row, as one wrong cell makes others look wrong."""
    columns, timeline = plan.schema.columns, plan.timeline(table)
    worst, blamed = np.zeros(len(table)), np.full(len(table), -1)
    estimates = np.full((3, len(table)), np.nan)
    for at in progress.track(range(len(columns)), "Checking columns"):
        column = columns[at]
        if column.is_label or column.grid.values is not None or not column.informative:
            continue
        rows = np.flatnonzero(sound & ~np.isnan(table.values[at]))
        error = plan.method.expected_error(at, switches) if len(rows) else np.nan
        if not error <= MOST_ERROR * column.std:
            continue
        found = np.hstack(
            [_estimate(plan, switches, table, timeline, at, part) for part in plan.parts(rows)]
        )
        values, low, high = found
        misses = np.abs(table.values[at, rows] - values)
        scale = np.fmax((high - low) / 2, error + column.grid.unit)
        ratios = np.nan_to_num(misses / (scale + 1e-9 * column.std))
        least = max(LEAST_MISS, LEAST_LEAP * np.quantile(ratios, 0.99) if len(rows) > 200 else 0)
        # Estimates stay within the fitted range, so they say nothing of values beyond it.
        inside = (
            np.abs(column.grid.snap(table.values[at, rows]) - values)
            > LEAST_DEVIATIONS * column.std
        )
        odd = inside & (ratios > least) & (ratios > worst[rows])
        worst[rows[odd]], blamed[rows[odd]], estimates[:, rows[odd]] = (
            ratios[odd],
            at,
            found[:, odd],
        )
    for at in np.unique(blamed[blamed >= 0]).tolist():
        rows, show = np.flatnonzero(blamed == at), columns[at].show
        reasons = spelled(
            lambda value, show=show: f"expected about {show(value)}, from the rest of its row",
            estimates[0, rows],
        )
        yield Breach(Test.ESTIMATE, at, rows, reasons, worst[rows], estimates[0, rows])


def _estimate(
    plan: Plan, switches: Switches, table: Table, timeline: Timeline | None, at: int, rows: Ints
) -> Floats:
    """Return [value, low, high] for cells as if they were gaps."""
    columns = plan.schema.columns
    # A fitted row would be its own most similar row.
    toggles = [Toggle(False, kind=Kind.SIMILAR), *(Toggle(False, id) for id in switches.off(at))]
    sheet = Worksheet(
        columns, table, rows, Switches(toggles, columns, plan.associations), timeline, part=PART
    )
    sheet.step[sheet.missing] = Step.LEFT
    sheet.values[at], sheet.step[at] = np.nan, Step.OPEN
    sheet.missing[at], sheet.firm[at] = True, False
    plan.method.fill(sheet)
    informed = np.isin(sheet.step[at], (Step.COMBINED, Step.CASCADE))
    return np.where(informed, [sheet.values[at], sheet.low[at], sheet.high[at]], np.nan)
