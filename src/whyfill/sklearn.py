"""A scikit-learn transformer."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Self

import numpy as np
import pandas as pd

from whyfill.api import fit_and_encode
from whyfill.columns import Table
from whyfill.extras import needing_extra
from whyfill.frames import is_polars, like, to_pandas

with needing_extra("sklearn"):
    from sklearn import get_config
    from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
    from sklearn.utils.validation import check_is_fitted, validate_data


class Imputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Fill the gaps in numbers, labels and dates. A frame gives a frame, and an array an array.

    It takes the options of `whyfill.fit`, in which an array's columns are named 0, 1, 2 and so on.
    `fill_all` is on, since most estimators refuse gaps. The target `y` is never looked at.

    Parameters
    ----------
    add_indicator
        Append a column, ``missingindicator_<name>``, for each column that had gaps in `fit`.

    Attributes
    ----------
    model_
        The fitted `whyfill.Model`. ``model_.impute(frame)`` explains each fill.

    Examples
    --------
    >>> Imputer().fit_transform([[1, 10], [2, 20]] * 4 + [[2, float("nan")]])[-1].tolist()
    [2.0, 20.0]
    """

    def __init__(
        self,
        *,
        method: str = "combined",
        columns: Iterable[Hashable] | None = None,
        ignore: Iterable[Hashable] = (),
        types: Mapping[Hashable, str] | None = None,
        na_values: Iterable[Any] | Mapping[Hashable, Any] | None = None,
        rules: Iterable[Any] = (),
        disabled: Iterable[Mapping[str, Any] | str] = (),
        fill_all: bool = True,
        order_by: Hashable | Iterable[Hashable] | None = None,
        group_by: Hashable | Iterable[Hashable] | None = None,
        seed: int = 0,
        add_indicator: bool = False,
    ) -> None:
        self.method = method
        self.columns = columns
        self.ignore = ignore
        self.types = types
        self.na_values = na_values
        self.rules = rules
        self.disabled = disabled
        self.fill_all = fill_all
        self.order_by = order_by
        self.group_by = group_by
        self.seed = seed
        self.add_indicator = add_indicator

    def fit(self, X: Any, y: object = None) -> Self:
        self._fit(self._as_frame(X, reset=True))
        return self

    def transform(self, X: Any) -> Any:
        check_is_fitted(self)
        frame = self._as_frame(X, reset=False)
        # scikit-learn has checked the names, or warned that there are none: position decides.
        named = frame.set_axis(self._columns, axis=1)
        return self._fill(X, named, self.model_.schema.encode(named))

    def fit_transform(self, X: Any, y: object = None) -> Any:
        frame = self._as_frame(X, reset=True)
        return self._fill(X, frame, self._fit(frame))

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        names = super().get_feature_names_out(input_features)
        indicators = [f"missingindicator_{name}" for name in names[self._indicated]]
        return np.array([*names, *indicators], dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _as_frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        if _is_frame(X):
            return to_pandas(validate_data(self, X, reset=reset, skip_check_array=True))
        array = validate_data(self, X, reset=reset, dtype=None, ensure_all_finite=False)
        if array.dtype.kind in "US":
            # NumPy has spelled any NaN in a list of lists as text, so go back to the cells.
            array = np.array(X, dtype=object)
        return pd.DataFrame(array, dtype=array.dtype, copy=False)

    def _fit(self, frame: pd.DataFrame) -> Table:
        options = self.get_params(deep=False)
        indicating = options.pop("add_indicator")
        self.model_, table = fit_and_encode(frame, options)
        self._columns = frame.columns
        self._indicated = np.flatnonzero(table.missing.any(axis=1) & bool(indicating))
        return table

    def _fill(self, X: Any, frame: pd.DataFrame, table: Table) -> Any:
        filled, marks = self.model_.fill(frame, table).data, table.missing[self._indicated]
        if not _is_frame(X):
            return (
                np.hstack([filled.to_numpy(), marks.T])
                if len(marks)
                else filled.to_numpy(copy=True)
            )
        names, width = self.get_feature_names_out(), filled.shape[1]
        indicators = dict(zip(names[width:], marks, strict=True))
        if is_polars(X) and self._wanted_output() != "pandas":
            named = X.rename(dict(zip(X.columns, names[:width], strict=True)))
            return like(named, filled.set_axis(names[:width], axis=1)).with_columns(**indicators)
        if not indicators and self._columns.equals(pd.Index(X.columns)):
            return filled
        parts = [filled, pd.DataFrame(indicators, filled.index)]
        return pd.concat(parts, axis=1).set_axis(names, axis=1)

    def _wanted_output(self) -> str:
        """scikit-learn would turn a Polars frame into pandas cell by cell, and lose its dtypes."""
        chosen = getattr(self, "_sklearn_output_config", {})
        return str(chosen.get("transform", get_config()["transform_output"]))


def _is_frame(X: object) -> bool:
    return isinstance(X, pd.DataFrame) or is_polars(X)
