"""The diagnosis: a row per column."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from whyfill.columns.table import series_at
from whyfill.diagnosis.causes import find_causes
from whyfill.diagnosis.picture import diagnosis_html, strips_of
from whyfill.frames import to_pandas
from whyfill.gaps.patterns import gap_patterns
from whyfill.gaps.suspects import find_suspects
from whyfill.listings import name_index
from whyfill.methods.learning import read_table
from whyfill.options import read_options
from whyfill.threads import one_blas_thread

FIELDS = ["type", "missing", "share", "not_applicable", "cause", "predictors", "suspects"]


class Diagnosis(pd.DataFrame):  # type: ignore[misc]
    """A frame that draws itself in a notebook. Whatever is derived from it is a plain frame.

    `patterns` lists the commonest sets of columns that go missing together.
    """

    _metadata = ["patterns", "_strips"]  # noqa: RUF012

    @property
    def _constructor(self) -> Any:
        return pd.DataFrame

    def _repr_html_(self) -> Any:
        if list(self.columns) != FIELDS or not self.index.isin(list(self._strips)).all():
            return super()._repr_html_()
        return diagnosis_html(self, self._strips, self.patterns)


def diagnose(df: Any, **options: Any) -> Diagnosis:
    """Describe each column's gaps, without filling any. It takes the options of `fit`.

    No test on the data can show that gaps are missing at random, since they may depend on the
    very values that are missing. Where nothing predicts them, the cause says only that.

    Returns
    -------
    A frame indexed by column, with `.patterns` beside it.

    missing, share
        The count of gaps, and their share of the rows.
    not_applicable
        How many of them stand for no value, and would be left.
    cause
        The likely cause, in words.
    predictors
        The columns whose values tell where the gaps are, strongest first.
    suspects
        Values that look like gaps in disguise. Pass them as `na_values` if they are.

    Examples
    --------
    >>> df = pd.DataFrame({"age": [31, 45, -999, 28, None, 52]})
    >>> diagnose(df).loc["age", "suspects"]
    [-999]
    """
    frame = to_pandas(df)
    with one_blas_thread():
        reading = read_table(frame, read_options(frame, **options))
        columns, table = reading.schema.columns, reading.table
        causes = find_causes(reading)
    rows = []
    for at, (column, cause) in enumerate(zip(columns, causes, strict=True)):
        missing = int(np.count_nonzero(table.missing[at]))
        suspects = find_suspects(column, series_at(frame, at), table.values[at], table.missing[at])
        predictors = [columns[predictor].name for predictor in cause.predictors]
        share = missing / max(1, len(table))
        rows.append(
            (
                str(column.datatype),
                missing,
                share,
                len(cause.left),
                cause.text,
                predictors,
                suspects,
            )
        )
    found = Diagnosis(rows, name_index(columns), FIELDS)
    object.__setattr__(
        found,
        "patterns",
        gap_patterns(pd.DataFrame(table.missing.T, columns=frame.columns, copy=False)),
    )
    strips = {c.name: strips_of(table.missing[at], causes[at].left) for at, c in enumerate(columns)}
    object.__setattr__(found, "_strips", strips)
    return found
