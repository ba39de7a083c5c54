"""Learning a plan from a frame."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Ints, sample_positions
from whyfill.associations.time_order import TimeOrder
from whyfill.associations.time_search import find_time_order
from whyfill.columns import Schema, Table
from whyfill.columns.table import learn_schema
from whyfill.gaps.not_applicable import Gate, find_gates
from whyfill.gaps.rules.admission import admit_rules
from whyfill.methods.cascade import fit_cascade
from whyfill.methods.combined import fit_combined
from whyfill.methods.exact import Exact, find_exact
from whyfill.methods.method import Method
from whyfill.methods.plan import Plan
from whyfill.options import Options
from whyfill.threads import both, one_blas_thread

MOST_SAMPLED_ROWS = 50_000


@dataclass(frozen=True, eq=False)
class Reading:
    """A frame as it is understood before any association is learned."""

    schema: Schema
    table: Table
    shuffled: Ints
    time_order: TimeOrder | None
    rng: np.random.Generator


def read_table(frame: pd.DataFrame, options: Options) -> Reading:
    schema, table = learn_schema(
        frame, ignore=options.ignore, types=options.types, na_values=options.na_values
    )
    if options.rules:
        schema, table = admit_rules(options.rules, frame, schema, table)
    rng = np.random.default_rng(options.seed)
    shuffled = sample_positions(len(table), MOST_SAMPLED_ROWS, rng)
    return Reading(schema, table, shuffled, _time_order(schema, table, options), rng)


def learn_plan(frame: pd.DataFrame, options: Options) -> tuple[Plan, Table]:
    """Return the plan, and the frame as it was encoded on the way."""
    with one_blas_thread():
        reading = read_table(frame, options)
        structure, method = both(
            lambda: _find_structure(reading, options),
            lambda: _fit_method(reading, options),
            rows=len(frame),
        )
    schema, (exact, gates) = reading.schema, structure
    wanted = None if options.columns is None else frozenset(map(schema.position, options.columns))
    plan = Plan(
        schema, wanted, options.fill_all, reading.time_order, exact, method, gates, options.rules
    )
    return plan, reading.table


def _find_structure(reading: Reading, options: Options) -> tuple[Exact, tuple[Gate, ...]]:
    columns, table, shuffled = reading.schema.columns, reading.table, reading.shuffled
    solvable = options.method == "combined"
    exact = find_exact(columns, table.values, shuffled, reading.rng, solvable=solvable)
    gates = () if options.fill_all else find_gates(columns, table, shuffled, reading.time_order)
    return exact, gates


def _fit_method(reading: Reading, options: Options) -> Method:
    columns, table, shuffled = reading.schema.columns, reading.table, reading.shuffled
    if options.method == "combined":
        return fit_combined(columns, table, shuffled, reading.time_order, options.seed)
    return fit_cascade(columns, table, shuffled, options.seed)


def _time_order(schema: Schema, table: Table, options: Options) -> TimeOrder | None:
    def positions(names: tuple[Hashable, ...] | None) -> tuple[int, ...] | None:
        return None if names is None else tuple(map(schema.position, names))

    return find_time_order(
        schema.columns, table, positions(options.order_by), positions(options.group_by)
    )
