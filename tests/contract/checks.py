"""What every result owes its input, as assertions."""

import datetime as dt
import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

METHODS = ["combined", "cascade"]
STEPS = {"rule", "formula", "lookup", "combined", "cascade", "column", "override", "left"}


def cells(column):
    """Python values, so that large integers are compared exactly."""
    return [v.item() if isinstance(v, np.number | np.bool_) else v for v in column.tolist()]


def assert_same_frame(one, other):
    pd.testing.assert_frame_equal(one, other, check_exact=True)


def assert_only_gaps_changed(before, after):
    pd.testing.assert_index_equal(before.index, after.index, exact=True)
    pd.testing.assert_index_equal(before.columns, after.columns, exact=True)
    for at, name in enumerate(before.columns):
        old, new = before.iloc[:, at], after.iloc[:, at]
        assert new.dtype == old.dtype, name
        observed = old.notna().to_numpy()
        seen, kept = cells(old[observed]), cells(new[observed])
        assert kept == seen, name
        assert list(map(type, kept)) == list(map(type, seen)), name


def assert_fills_belong(old, new, *, slack=1.0):
    """Labels were seen. Numbers and dates are within `slack` widths of the observed range."""
    gaps = old.isna().to_numpy()
    seen, fills = cells(old[~gaps]), cells(new[gaps & new.notna().to_numpy()])
    if not fills:
        return
    assert seen, f"{old.name!r} has no data, yet was filled"
    assert set(map(type, fills)) <= set(map(type, seen)), old.name
    numeric = all(isinstance(v, int | float | Decimal) and not isinstance(v, bool) for v in seen)
    temporal = all(isinstance(v, dt.date | dt.timedelta | pd.Period) for v in seen)
    if isinstance(old.dtype, pd.CategoricalDtype) or not (numeric or temporal):
        assert all(value in seen for value in fills), old.name
        return
    points = [_position(v) for v in seen if temporal or math.isfinite(v)]
    low, high = min(points), max(points)
    room = slack * (high - low) if slack else 0
    assert all(max(low - _position(v), _position(v) - high) <= room for v in fills), old.name
    if numeric and all(point == int(point) for point in points):
        assert all(value == int(value) for value in fills), old.name


def _position(value):
    if isinstance(value, pd.Period):
        return value.ordinal
    if isinstance(value, dt.timedelta):
        return value.total_seconds()
    if isinstance(value, dt.datetime):
        return pd.Timestamp(value).timestamp()
    if isinstance(value, dt.date):
        return value.toordinal()
    return value if isinstance(value, int) else float(value)


def some_gaps(frame, count):
    """Return up to `count` evenly spread gaps of each column, as (position, column)."""
    for at, name in enumerate(frame.columns):
        rows = np.flatnonzero(frame.iloc[:, at].isna().to_numpy())
        for position in rows[:: max(1, math.ceil(len(rows) / count))].tolist():
            yield position, name


def assert_explained(result, position, name):
    """The explanation tells of the value that was written, and its terms add up to it."""
    explanation = result.explain(position=position, column=name)
    place = result.data.columns.tolist().index(name)
    (value,) = cells(result.data.iloc[position : position + 1, place])
    assert explanation.step in STEPS
    assert explanation.reason
    assert str(name) in str(explanation)
    assert explanation._repr_html_()
    assert (explanation.step == "left") == (not result.filled.iloc[position, place])
    if explanation.step == "left":
        assert explanation.baseline is None
        return
    assert explanation.value == value
    if explanation.probabilities:
        assert 0 < sum(explanation.probabilities.values()) <= 1 + 1e-6
    if explanation.baseline is not None:
        _assert_adds_up(explanation)
    if explanation.low is not None and not isinstance(value, str):
        low, high = _position(explanation.low), _position(explanation.high)
        # A narrow float's value is the nearest that it can hold to the one between the ends.
        assert low <= _position(value) <= high or value in map(_close, (low, high))


def _close(number):
    return pytest.approx(number, rel=1e-6)


def _assert_adds_up(explanation):
    value, total = explanation.value, explanation.baseline
    for term in explanation.terms:
        total = total + term.effect
    if explanation.probabilities:
        assert total == pytest.approx(explanation.probabilities[value], abs=1e-9)
    elif isinstance(value, pd.Period):
        assert total == value.start_time
    elif isinstance(value, dt.date):
        assert total == pd.Timestamp(value)
    elif isinstance(value, dt.timedelta):
        assert total == value
    elif not isinstance(value, str):
        size = max(abs(explanation.baseline), *(abs(t.effect) for t in explanation.terms), 0)
        assert total == pytest.approx(float(value), rel=1e-12, abs=1e-12 * size)
