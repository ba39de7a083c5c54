"""The calls that most programs start from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import pandas as pd

from whyfill.columns import Table
from whyfill.frames import to_pandas
from whyfill.methods.learning import learn_plan
from whyfill.model import Model
from whyfill.options import read_options
from whyfill.result import Result


def fit(
    df: Any,
    *,
    method: str = "combined",
    columns: Iterable[Hashable] | None = None,
    ignore: Iterable[Hashable] = (),
    types: Mapping[Hashable, str] | None = None,
    na_values: Iterable[Any] | Mapping[Hashable, Any] | None = None,
    rules: Iterable[Any] = (),
    disabled: Iterable[Mapping[str, Any] | str] = (),
    fill_all: bool = False,
    order_by: Hashable | Iterable[Hashable] | None = None,
    group_by: Hashable | Iterable[Hashable] | None = None,
    seed: int = 0,
    **unknown: Any,
) -> Model:
    """Learn a table's column constraints and the associations between its columns.

    Parameters
    ----------
    df
        A DataFrame. It is never changed.
    method
        "combined" uses all of a row's evidence. "cascade" is the paper's algorithm, with one
        association per cell: easier to follow, and less accurate.
    columns
        The columns to fill. The others still serve as sources.
    ignore
        Columns that are neither filled nor used.
    types
        Datatypes that overrule the judged ones, such as ``{"zip": "CAT_TEXT"}``.
    na_values
        Cells to treat as missing: ``[-999]``, or by column ``{"income": ["Refused"]}``.
    rules
        Made by `require`, `constant` and `leave`. A rule outranks anything learned.
    disabled
        Selectors as for `Model.disable`, such as ``[{"source": "sex"}]``, applied in order.
        One with ``"enabled": True`` switches its matches back on.
    fill_all
        Fill even the cells that would be left, wherever that is possible.
    order_by, group_by
        The time order, and the series that it runs within. An evident one is found unasked.
    seed
        Seeds every sample, so that the same input gives the same output.

    Examples
    --------
    >>> import pandas as pd, whyfill
    >>> df = pd.DataFrame({"plan": ["free", "pro"] * 4, "seats": [1, 5, 1, 5, 1, 5, 1, None]})
    >>> float(whyfill.fit(df).impute(df).data.loc[7, "seats"])
    5.0
    """
    options = dict(locals())
    del options["df"], options["unknown"]
    return _fit(to_pandas(df), {**options, **unknown})[0]


def impute(df: Any, **options: Any) -> Result:
    """Fill a table's gaps: ``fit(df, **options).impute(df)``, with the frame read only once."""
    frame = to_pandas(df)
    model, table = _fit(frame, options)
    return model.fill(frame, table, given=df)


def explore(df: Any, **options: Any) -> Any:
    """Open the explorer on a frame, in a notebook. It takes the options of `fit`."""
    from whyfill.explorer import explore as open_explorer

    return open_explorer(df, **options)


def _fit(frame: pd.DataFrame, given: Mapping[str, Any]) -> tuple[Model, Table]:
    options = read_options(frame, **given)
    plan, table = learn_plan(frame, options)
    return Model(plan, options.method).toggled(options.disabled), table
