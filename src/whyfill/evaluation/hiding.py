"""Making gaps on purpose, so that the truth behind them is known."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, sample_positions
from whyfill.columns.numbers import LARGEST_EXACT_INTEGER
from whyfill.columns.table import column_positions, find_column, learn_schema, series_at
from whyfill.columns.writing import blanked, rebuilt
from whyfill.frames import like, to_pandas
from whyfill.options import read_options

MECHANISMS = ("mcar", "mar", "mnar")
# The log odds of being hidden rise by this much from the lowest value to the highest.
STEEPNESS = 4.0
COMPARED_ROWS = 2000


def hide(
    df: Any,
    rate: float = 0.2,
    mechanism: str = "mcar",
    seed: int = 0,
    *,
    columns: Iterable[Hashable] | None = None,
    by: Hashable | None = None,
) -> Any:
    """Return a copy of a table with some of its known cells blanked.

    Integer columns become float, as when pandas reads a file with gaps. Booleans, and integers
    too large for a float, take pandas' nullable dtypes.

    Parameters
    ----------
    rate
        The share of the known cells in `columns` to hide.
    mechanism
        "mcar": every cell is as likely to go as any other. "mar": a cell is likelier to go the
        higher its row's value of `by`. "mnar": the higher its own value.
    columns
        The columns to hide cells in; all of them by default.
    by
        For "mar", the column that decides. It stays whole, and if it is among `columns` the others
        make up its share. By default it is the fullest column that is most related to the others.

    Examples
    --------
    >>> import pandas as pd, whyfill
    >>> df = pd.DataFrame({"age": range(20, 70), "income": range(100, 150)})
    >>> whyfill.hide(df, 0.3, "mar", columns=["income"], by="age").isna().sum().to_dict()
    {'age': 0, 'income': 15}
    """
    frame = to_pandas(df)
    check_hiding(rate, mechanism, MECHANISMS)
    if by is not None and mechanism != "mar":
        raise ValueError(f"by={by!r} names the column that decides the gaps: add mechanism='mar'.")
    named = read_options(frame, columns=columns, seed=seed).columns
    positions = column_positions(frame)
    targets = sorted(positions.values() if named is None else {positions[name] for name in named})
    known = frame.notna().to_numpy(dtype=bool).T
    values = np.empty(0) if mechanism == "mcar" else learn_schema(frame)[1].values
    driver = None if by is None else find_column(positions, by, "by")
    rng = np.random.default_rng(seed)
    hidden = choose_cells(values, known, targets, rate, mechanism, rng, driver)
    return like(df, with_gaps(frame, hidden))


def check_hiding(rate: object, mechanism: object, mechanisms: Sequence[str]) -> None:
    if not isinstance(rate, Real) or not 0 <= float(rate) <= 1:
        raise ValueError(f"rate is a share from 0 to 1, such as 0.2, so it cannot be {rate!r}.")
    if mechanism not in mechanisms:
        raise ValueError(
            f"Unknown mechanism {mechanism!r}. Use one of {', '.join(map(repr, mechanisms))}."
        )


def choose_cells(
    values: Floats,
    known: Bools,
    targets: Sequence[int],
    rate: float,
    mechanism: str,
    rng: np.random.Generator,
    driver: int | None = None,
) -> Bools:
    """Mark [column, row] `rate` of the known cells of `targets`. "mcar" reads no `values`."""
    hidden = np.zeros(known.shape, dtype=bool)
    leaning: Floats = np.zeros(known.shape[1])
    if mechanism == "mar" and rate * known[targets].sum():
        driver = _best_driver(values, targets, rng) if driver is None else driver
        wanted, targets = rate * known[targets].sum(), [at for at in targets if at != driver]
        if wanted > known[targets].sum():
            raise ValueError(
                "'mar' keeps the deciding column whole, and the others have too few cells to hide. "
                "Lower the rate, or let a column outside `columns` decide."
            )
        rate, leaning = wanted / known[targets].sum(), _ranks(values[driver])
    for at in targets:
        rows = np.flatnonzero(known[at])
        if count := min(len(rows), int(rate * len(rows) + rng.random())):
            ranks = _ranks(values[at]) if mechanism == "mnar" else leaning
            urge = STEEPNESS * ranks[rows] + rng.logistic(size=len(rows))
            hidden[at, rows[urge.argpartition(-count)[-count:]]] = True
    return hidden


def with_gaps(frame: pd.DataFrame, hidden: Bools) -> pd.DataFrame:
    """Return a copy of the frame in which the marked [column, row] cells are missing."""
    return rebuilt(
        frame,
        {
            at: blanked(_with_room_for_gaps(series_at(frame, at)), np.flatnonzero(hidden[at])).array
            for at in np.flatnonzero(hidden.any(axis=1)).tolist()
        },
    )


def _with_room_for_gaps(series: pd.Series) -> pd.Series:
    if not isinstance(series.dtype, np.dtype) or series.dtype.kind not in "iub":
        return series
    if series.dtype.kind == "b" or series.astype(float).abs().max() >= LARGEST_EXACT_INTEGER:
        return series.convert_dtypes()
    return series.astype(float)


def _ranks(values: Floats) -> Floats:
    """Place each value between 0 and 1, and a gap in the middle."""
    return np.asarray(pd.Series(values).rank(pct=True).fillna(0.5))


def _best_driver(values: Floats, targets: Sequence[int], rng: np.random.Generator) -> int:
    """A driver unrelated to the targets would leave gaps no different from random ones."""
    sample = values[:, sample_positions(values.shape[1], COMPARED_ROWS, rng)]
    ranks = np.array([_ranks(cells) for cells in sample])
    ranks -= ranks.mean(axis=1, keepdims=True)
    lengths = np.linalg.norm(ranks, axis=1)
    varies = lengths > 1e-9
    if len(targets) == 1:
        varies[targets[0]] = False
    if not varies.any():
        raise ValueError("'mar' needs another column that varies, to decide the gaps. Use 'mcar'.")
    ranks /= np.maximum(lengths, 1e-9)[:, None]
    related = np.abs(ranks @ ranks[targets].T)
    related[targets, np.arange(len(targets))] = 0
    fullness = np.count_nonzero(~np.isnan(values), axis=1)
    return int(np.lexsort((related.sum(axis=1), fullness, varies))[-1])
