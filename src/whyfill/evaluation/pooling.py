"""Rubin's rules: one estimate and one standard error from an analysis of each drawn table."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import Any

import numpy as np
import pandas as pd

from whyfill.arrays import Floats
from whyfill.display.markup import block


@dataclass(frozen=True, eq=False, repr=False)
class Pooled:
    """Each field is a number, an array or a Series, as one of the estimates was.

    Attributes:
        low, high: The confidence interval.
        p_value: Of the two-sided test that the quantity is zero.
        df: The degrees of freedom of the t distribution behind both.
        missing_information: The fraction of the information about the quantity that the gaps cost.
        within, between: The mean of the variances, and the variance of the estimates.
    """

    estimate: Any
    std_error: Any
    low: Any
    high: Any
    p_value: Any
    df: Any
    missing_information: Any
    within: Any
    between: Any

    def to_frame(self) -> pd.DataFrame:
        """Return a row per quantity."""
        return pd.DataFrame({f.name: pd.Series(getattr(self, f.name)) for f in fields(self)})

    def __repr__(self) -> str:
        return str(self._shown().to_string())

    def _repr_html_(self) -> str:
        return block(self._shown().to_html(border=0))

    def _shown(self) -> pd.DataFrame:
        return self.to_frame().drop(columns=["within", "between"]).map("{:.4g}".format)


def pool(
    estimates: Any, variances: Any, *, confidence: float = 0.95, complete_df: float | None = None
) -> Pooled:
    """Combine the analyses of the tables from `Model.draw`, by Rubin's rules.

    Parameters
    ----------
    estimates
        One per table: a number, or a vector or Series of coefficients.
    variances
        One per table: the squared standard errors, or the coefficients' covariance matrix.
        Series are matched to the estimates by name.
    confidence
        The level of the interval.
    complete_df
        The analysis's residual degrees of freedom, had nothing been missing. Give it for small
        tables: it brings in Barnard and Rubin's correction.

    Examples
    --------
    >>> import whyfill
    >>> pooled = whyfill.pool([10.0, 11.0, 12.0], [2.0, 3.0, 3.0])
    >>> pooled.estimate, pooled.std_error
    (11.0, 2.0)
    """
    from scipy.special import stdtr, stdtrit

    if not 0 < confidence < 1:
        raise ValueError(f"confidence is a share such as 0.95, so it cannot be {confidence!r}.")
    if complete_df is not None and not complete_df > 0:
        raise ValueError(f"complete_df must be above zero, not {complete_df!r}.")
    points, spreads, names = _read(_per_table(estimates), _per_table(variances))
    count = len(points)
    estimate, within, between = (
        points.mean(axis=0),
        spreads.mean(axis=0),
        points.var(axis=0, ddof=1),
    )
    added = (1 + 1 / count) * between
    total = within + added
    std_error = np.sqrt(total)
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        share = np.where(total > 0, added / total, 0.0)
        df = (count - 1) / share**2
        if complete_df is not None and np.isfinite(complete_df):
            observed = (complete_df + 1) / (complete_df + 3) * complete_df * (1 - share)
            df = 1 / (1 / df + 1 / observed)
        margin = np.where(df > 0, stdtrit(df, (1 + confidence) / 2) * std_error, np.inf)
        p_value = 2 * stdtr(df, -np.abs(estimate) / std_error)
    information = share + (1 - share) * 2 / (df + 3)
    low, high = estimate - margin, estimate + margin
    found = (estimate, std_error, low, high, p_value, df, information, within, between)
    if points.ndim == 1:
        return Pooled(*map(float, found))
    return Pooled(*(found if names is None else (pd.Series(field, names) for field in found)))


def _per_table(given: Any) -> list[Any]:
    if isinstance(given, pd.DataFrame):
        return [row for _, row in given.iterrows()]
    return list(given) if np.iterable(given) else [given]


def _read(estimates: list[Any], variances: list[Any]) -> tuple[Floats, Floats, pd.Index | None]:
    """Return [table] or [table, quantity] estimates and variances, and the quantities' names."""
    if len(estimates) < 2 or len(variances) != len(estimates):
        raise ValueError(
            "pool needs an estimate and a variance from each of two or more drawn tables, "
            f"but got {len(estimates)} and {len(variances)}."
        )
    names = estimates[0].index if isinstance(estimates[0], pd.Series) else None
    points = [_in_order(one, names) for one in estimates]
    spreads = [_in_order(one, names) for one in variances]
    spreads = [np.diag(one) if one.shape == points[0].shape * 2 != () else one for one in spreads]
    shapes = {one.shape for one in (*points, *spreads)}
    if len(shapes) > 1 or points[0].ndim > 1:
        raise ValueError(
            "Every table must give one number, or a vector of one length, with variances to match. "
            f"These have the shapes {', '.join(map(str, sorted(shapes)))}."
        )
    if not (np.isfinite(points).all() and np.isfinite(spreads).all()):
        raise ValueError(
            "An estimate or variance is missing or infinite. Check that each analysis succeeded: "
            "cells that whyfill leaves are empty in the drawn tables too."
        )
    if np.less(spreads, 0).any():
        raise ValueError("A variance is negative. Give the estimates first, then their variances.")
    return np.array(points), np.array(spreads), names


def _in_order(one: Any, names: pd.Index | None) -> Floats:
    labelled = isinstance(one, pd.Series | pd.DataFrame)
    if names is not None and labelled and not all(names.equals(axis) for axis in one.axes):
        if len(odd := names.symmetric_difference(one.index, sort=False)):
            raise ValueError(
                f"{odd[0]!r} is not in every table's estimates and variances. "
                "Run the same analysis, with the same terms, on each table."
            )
        one = one.loc[names] if one.ndim == 1 else one.loc[names, names]
    return np.asarray(one, dtype=float)
