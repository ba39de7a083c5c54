"""A frame with gaps and what is expected of it, and the parts that such frames are built from."""

import datetime as dt
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from tests.contract.checks import cells

ROWS = 120

Verifier = Callable[[pd.DataFrame], None]


@dataclass(frozen=True)
class Sample:
    """`verify` checks the filled frame. `may_be_new` names text that need not have been seen."""

    frame: pd.DataFrame
    verify: Verifier | None = None
    may_stay_missing: tuple[Hashable, ...] = ()
    may_be_new: tuple[Hashable, ...] = ()


def registry():
    """Return a list of cases, and a decorator that adds one."""
    cases = []

    def case(builder):
        cases.append(builder)
        return builder

    return cases, case


def base(rng: Generator, rows: int = ROWS) -> pd.DataFrame:
    """Two related float columns, so that each case is awkward in one way only."""
    x = rng.normal(50, 10, rows)
    return pd.DataFrame({"x": x, "y": 2 * x + rng.normal(0, 3, rows)})


def blank(
    full: pd.DataFrame, rng: Generator, *names: str, rate: float = 0.15, apart: bool = False
) -> pd.DataFrame:
    """Copy ``full`` with gaps in the named columns; ``apart`` allows one gap a row."""
    frame, count = full.copy(), max(1, round(rate * len(full)))
    order = rng.permutation(len(full))
    for i, name in enumerate(names):
        rows = order[i * count : (i + 1) * count] if apart else rng.permutation(order)[:count]
        frame[name] = frame[name].mask(np.isin(np.arange(len(full)), rows))
    return frame


def beside(rng: Generator, **columns: Any) -> pd.DataFrame:
    """The base frame plus the given columns, with gaps in those and in ``y``."""
    return blank(base(rng).assign(**columns), rng, "y", *columns)


def pick(rng: Generator, options: Sequence[Any], dtype: Any, rows: int = ROWS) -> pd.Series:
    """A column in which the options are about equally common."""
    return pd.Series([options[i % len(options)] for i in rng.permutation(rows)], dtype=dtype)


def days(rng: Generator, rows: int = ROWS) -> pd.Series:
    """Midnights spread over one year."""
    offsets = pd.to_timedelta(rng.integers(0, 365, rows), unit="D")
    return pd.Series(pd.Timestamp("2023-01-01") + offsets)


def money(rng: Generator) -> list[Decimal]:
    """Exact amounts with two decimal places."""
    return [Decimal(int(cents)).scaleb(-2) for cents in rng.integers(100, 50_000, ROWS)]


def every(name: str, holds: Callable[[Any], object], what: str) -> Verifier:
    """Require that every value of a column is ``what``."""

    def verify(filled: pd.DataFrame) -> None:
        wrong = [value for value in cells(filled[name]) if not holds(value)]
        if wrong:
            raise AssertionError(f"{name!r}: {len(wrong)} not {what}, e.g. {wrong[0]!r}")

    return verify


def each_row(holds: Callable[[pd.DataFrame], pd.Series], rule: str) -> Verifier:
    """Require that a rule holds in every row."""

    def verify(filled: pd.DataFrame) -> None:
        broken = int((~holds(filled)).sum())
        if broken:
            raise AssertionError(f"{broken} rows break: {rule}")

    return verify


def dates_as_text(rng: Generator, spelling: str) -> Sample:
    """A text column of dates whose fills must be real dates, spelled the same way."""

    def well_spelled(text: str) -> bool:
        try:
            date = dt.datetime.strptime(text, spelling)
        except (TypeError, ValueError):
            return False
        return date.strftime(spelling) == text and 2022 <= date.year <= 2024

    frame = beside(rng, day=days(rng).dt.strftime(spelling))
    return Sample(frame, every("day", well_spelled, f"a {spelling} date"), may_be_new=("day",))
