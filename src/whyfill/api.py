"""The calls that most programs start from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from whyfill.columns import Table
from whyfill.frames import is_dask, to_pandas
from whyfill.methods.learning import learn_plan
from whyfill.model import Model
from whyfill.options import Options, read_options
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
        A pandas, Polars or Dask frame. It is never changed.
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
        The time order, and the series that it runs within. An evident one is found unasked;
        ``order_by=()`` says that there is none.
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
    options.update(unknown)
    if is_dask(df):
        return _fit_partitions(df, options)
    return fit_and_encode(to_pandas(df), options)[0]


def impute(df: Any, **options: Any) -> Result:
    """Fill a table's gaps: ``fit(df, **options).impute(df)``, with the frame read only once."""
    if is_dask(df):
        return fit(df, **options).impute(df)
    frame = to_pandas(df)
    model, table = fit_and_encode(frame, options)
    return model.fill(frame, table, given=df)


def explore(df: Any, **options: Any) -> Any:
    """Open the explorer on a frame, in a notebook. It takes the options of `fit`."""
    from whyfill.explorer import explore as open_explorer

    return open_explorer(df, **options)


def fit_and_encode(frame: pd.DataFrame, given: Mapping[str, Any]) -> tuple[Model, Table]:
    """Return the model, and the frame as `Model.fill` takes it."""
    return _learn(frame, read_options(frame, **given))


def _fit_partitions(ddf: Any, given: Mapping[str, Any]) -> Model:
    from whyfill.dask import learning_sample

    options = read_options(pd.DataFrame(columns=ddf.columns), **given)
    if options.order_by or options.group_by:
        raise ValueError(
            "A Dask frame cannot have order_by or group_by: a reading's neighbours in time may "
            "lie in another partition. Leave them out, or fill each series in pandas."
        )
    return _learn(learning_sample(ddf, options), replace(options, order_by=()))[0]


def _learn(frame: pd.DataFrame, options: Options) -> tuple[Model, Table]:
    plan, table = learn_plan(frame, options)
    return Model(plan, options.method).toggled(options.disabled), table
