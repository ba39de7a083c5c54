"""Hypothesis strategies for frames of mixed dtypes.

Set WHYFILL_EXAMPLES to run that many fresh examples for each property, in place of a seeded few.
"""

import datetime as dt
import os
from dataclasses import dataclass
from decimal import Decimal

import numpy as np
import pandas as pd
import pyarrow as pa
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

EXAMPLES = int(os.environ.get("WHYFILL_EXAMPLES", "0"))
quick = settings(
    max_examples=EXAMPLES or 20,
    derandomize=not EXAMPLES,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def _levels(signal, *labels):
    edges = np.linspace(-1.5, 1.5, len(labels) + 1)[1:-1]
    return [labels[at] for at in np.digitize(signal, edges)]


def _days(signal):
    return pd.Timestamp("2023-06-01") + pd.to_timedelta(np.rint(40 * signal), unit="D")


def _clock(signal):
    hours, minutes = np.divmod(np.clip(np.rint(720 + 300 * signal), 0, 1439), 60)
    return 100 * hours + minutes


# Each turns a signal of about unit size into a column.
KINDS = {
    "float": lambda s: 50 + 10 * s,
    "skewed": lambda s: np.exp(2 * s),
    "float32": lambda s: s.astype("float32"),
    "cents": lambda s: np.round(20 + 5 * s, 2),
    "tens": lambda s: 10 * np.rint(30 * s),
    "count": lambda s: pd.array(np.rint(np.exp(1 + s)), dtype="Int64"),
    "rating": lambda s: np.array(_levels(s, 1, 2, 3, 4, 5), dtype=float),
    "mostly_zero": lambda s: np.round(np.maximum(0, s - 0.7) * 100, 1),
    "arrow_int": lambda s: pd.array(np.rint(20 * s).astype(int), dtype=pd.ArrowDtype(pa.int16())),
    "huge_int": lambda s: pd.array(2**60 + np.rint(1000 * s).astype(int), dtype="Int64"),
    "decimal": lambda s: pd.Series([Decimal(f"{v:.2f}") for v in 100 + 9 * s], dtype=object),
    "money_text": lambda s: [f"${v:,.2f}" for v in np.exp(7 + s)],
    "clock": _clock,
    "label": lambda s: _levels(s, "a", "b", "c"),
    "many_labels": lambda s: _levels(s, *(f"part {at}" for at in range(30))),
    "boolean": lambda s: pd.array(s > 0.3, dtype="boolean"),
    "ordered": lambda s: pd.Categorical(_levels(s, *"LMH"), list("LMHX"), ordered=True),
    "mixed": lambda s: pd.Series(_levels(s, 8, 10.5, "XL"), dtype=object),
    "day": _days,
    "day_text": lambda s: _days(s).strftime("%d/%m/%Y"),
    "date": lambda s: _days(s).date,
    "zoned": lambda s: (
        pd.Timestamp("2023-10-29", tz="Europe/Berlin") + pd.to_timedelta(np.rint(999 * s), "min")
    ),
    "month": lambda s: _days(10 * s).to_period("M"),
    "duration": lambda s: pd.to_timedelta(np.rint(np.exp(6 + s)), unit="s"),
    "constant": lambda s: np.full(len(s), 0.2),
    "unique_text": lambda s: [f"INV-{at}" for at in np.argsort(s)],
}


def _sum(rng, signal):
    net, tax = np.round(50 + 9 * signal, 2), rng.uniform(1, 9, len(signal)).round(2)
    return {"net": net, "tax": tax, "gross": np.round(net + tax, 2)}


def _lookup(rng, signal):
    stores = np.array(_levels(signal, *range(9)))
    return {"store": [f"s{at}" for at in stores], "city": [f"c{at // 3}" for at in stores]}


def _dates(rng, signal):
    waits = pd.to_timedelta(rng.integers(0, 60, len(signal)), unit="D")
    return {"ordered": _days(signal), "delivered": _days(signal) + waits}


RELATIONS = {"sum": _sum, "lookup": _lookup, "dates": _dates}


@dataclass(frozen=True)
class Recipe:
    """Columns that share two hidden causes, each given as (kind, noise, share of gaps)."""

    rows: int
    columns: tuple[tuple[str, float, float], ...]
    relations: tuple[str, ...]
    seed: int

    def frame(self):
        rng = np.random.default_rng(self.seed)
        causes = rng.normal(size=(2, self.rows))

        def signal(noise):
            return rng.dirichlet([0.3, 0.3]) @ causes + noise * rng.normal(size=self.rows)

        def with_gaps(values, rate):
            return pd.Series(values).mask(rng.random(self.rows) < rate)

        columns = {
            f"{kind}_{at}": with_gaps(KINDS[kind](signal(noise)), rate)
            for at, (kind, noise, rate) in enumerate(self.columns)
        }
        for relation in self.relations:
            related = RELATIONS[relation](rng, signal(0.3))
            columns |= {name: with_gaps(values, 0.25) for name, values in related.items()}
        return pd.DataFrame(columns)


def recipes(*, fewest_relations=0):
    column = st.tuples(
        st.sampled_from(list(KINDS)),
        st.sampled_from([0.2, 0.0, 1.0]),
        st.sampled_from([0.2, 0.0, 0.05, 0.6]),
    )
    relations = st.lists(st.sampled_from(list(RELATIONS)), min_size=fewest_relations, unique=True)
    return st.builds(
        Recipe,
        st.sampled_from([150, 60, 12, 400]),
        st.lists(column, min_size=2, max_size=6).map(tuple),
        relations.map(tuple),
        st.integers(0, 2**16),
    )


WILD_CELLS = [
    ("float64", st.floats()),
    ("float32", st.floats(width=32)),
    ("Float64", st.floats(-1e6, 1e6)),
    ("Int64", st.integers(-(2**63) + 1, 2**63 - 1)),
    ("UInt8", st.integers(0, 255)),
    ("boolean", st.booleans()),
    ("string", st.text(max_size=4)),
    ("string", st.text("0123456789.,-/: e%", min_size=1, max_size=10)),
    ("category", st.sampled_from("abc")),
    ("datetime64[us]", st.datetimes(dt.datetime(1700, 1, 1), dt.datetime(2200, 1, 1))),
    ("timedelta64[us]", st.timedeltas(dt.timedelta(days=-9999), dt.timedelta(days=9999))),
    (object, st.dates()),
    (object, st.decimals(-1e6, 1e6, places=2)),
    (object, st.integers() | st.text(max_size=2) | st.booleans() | st.lists(st.integers())),
]


@st.composite
def wild_frames(draw):
    """A few rows of any values at all, with repeats."""
    rows, columns = draw(st.integers(0, 30)), {}
    for at, (dtype, values) in enumerate(
        draw(st.lists(st.sampled_from(WILD_CELLS), min_size=1, max_size=4))
    ):
        pool = st.sampled_from([None, *draw(st.lists(values, min_size=1, max_size=15))])
        columns[at] = pd.Series(draw(st.lists(pool, min_size=rows, max_size=rows)), dtype=dtype)
    return pd.DataFrame(columns)
