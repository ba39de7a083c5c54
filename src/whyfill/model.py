"""A fitted model: its constraints and associations, its toggles, and filling rows with it."""

from __future__ import annotations

import difflib
import os
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple, cast

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.arrays import sample_positions
from whyfill.associations import Association
from whyfill.associations.graph import build_graph
from whyfill.associations.record import id_ending
from whyfill.associations.toggles import Switches, Toggle, read_toggle
from whyfill.columns import Schema, Table
from whyfill.columns.table import UnknownName
from whyfill.display import overviews
from whyfill.frames import is_dask, like, to_pandas
from whyfill.listings import association_frame, column_frame, name_index
from whyfill.methods.combined import Combined, fit_combined
from whyfill.methods.learning import MOST_SAMPLED_ROWS
from whyfill.methods.plan import Plan
from whyfill.output import filled_frame
from whyfill.result import Result
from whyfill.threads import one_blas_thread


class NamedTimeOrder(NamedTuple):
    """Column names. With no `order_by`, the time is in the index."""

    order_by: tuple[Hashable, ...]
    group_by: tuple[Hashable, ...]


class Model:
    """What `whyfill.fit` learned. It never changes: toggling returns a new Model."""

    def __init__(self, plan: Plan, method: str, toggles: Sequence[Toggle] = ()) -> None:
        self.plan, self.method, self._toggles = plan, method, tuple(toggles)

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self.plan, self.method, self._toggles)

    @property
    def schema(self) -> Schema:
        return self.plan.schema

    @cached_property
    def switches(self) -> Switches:
        return Switches(self._toggles, self.schema.columns, self.plan.associations)

    @property
    def columns(self) -> pd.DataFrame:
        """A row per column: its `type`, then its constraints."""
        return column_frame(self.schema.columns)

    @property
    def associations(self) -> pd.DataFrame:
        """A row per association, indexed by id. Errors of dates are in days."""
        return self._associations.copy()

    @cached_property
    def _associations(self) -> pd.DataFrame:
        targets = progress.track(range(len(self.schema.columns)), "Learning associations")
        found = [a for target in targets for a in self.plan.associations(target)]
        return association_frame(self.schema.columns, found, self.switches)

    @property
    def order(self) -> list[Hashable]:
        """The order in which columns are filled."""
        return [self.schema.columns[at].name for at in self.plan.method.order(self.switches)]

    @property
    def time_order(self) -> NamedTimeOrder | None:
        """The time order that was given or found, if any."""
        if (order := self.plan.time_order) is None:
            return None
        columns = self.schema.columns
        return NamedTimeOrder(
            *(tuple(columns[at].name for at in part) for part in (order.order_by, order.group_by))
        )

    @property
    def toggles(self) -> list[dict[str, Any]]:
        """The selectors applied so far, in order, as `fit(disabled=...)` takes them."""
        return [toggle.as_selector(self.schema.columns) for toggle in self._toggles]

    @property
    def errors(self) -> pd.DataFrame:
        """A row per column, with its `expected_error`."""
        columns = self.schema.columns
        errors = [self.expected_error(c.name) for c in progress.track(columns, "Judging columns")]
        return pd.DataFrame(errors, name_index(columns), ["error", "plain_error"], dtype=float)

    def expected_error(self, column: Hashable) -> tuple[float, float]:
        """Return the held-out error of an estimate, and that of a plain mean or mode.

        Both are in the column's units, or are shares of wrong labels. Cells that a formula or
        lookup fills are not estimates, and do better.
        """
        at = self.schema.position(column)
        found = self.schema.columns[at]
        if found.unusable:
            return np.nan, np.nan
        with one_blas_thread():
            error = self.plan.method.expected_error(at, self.switches)
        return found.error_in_units(error), found.error_in_units(found.plain_error)

    def graph(self) -> Any:
        """Return a networkx.MultiDiGraph with an edge per source, keyed by the association's id."""
        return build_graph(self.schema.columns, self._associations)

    def details(self, id: str) -> pd.DataFrame:
        """Tabulate what an association learned: a curve, ranges by level, or frequencies."""
        association = self._association(id)
        for lookup in self.plan.exact.lookups:
            if lookup.association is association:
                key, target = (
                    self.schema.columns[at] for at in (*association.sources, association.target)
                )
                return pd.DataFrame(
                    {
                        key.label: key.codec.decode(lookup.keys),
                        target.label: target.codec.decode(lookup.gives),
                    }
                )
        return self.plan.method.details(association)

    def disable(
        self,
        id: str | Iterable[str] | None = None,
        *,
        source: Hashable | None = None,
        target: Hashable | None = None,
        kind: str | None = None,
    ) -> Model:
        """Return a model without the associations that match all the given fields.

        Once a source is disabled for a target, changing a row's source cannot change its target,
        through any chain. Correlated columns may stand in for it, so this does not remove bias.
        """
        return self._switched(id, {"source": source, "target": target, "kind": kind})

    def enable(
        self,
        id: str | Iterable[str] | None = None,
        *,
        source: Hashable | None = None,
        target: Hashable | None = None,
        kind: str | None = None,
    ) -> Model:
        """Return a model with the matching associations switched back on."""
        return self._switched(
            id, {"source": source, "target": target, "kind": kind, "enabled": True}
        )

    def toggled(self, selectors: Iterable[Mapping[str, Any] | str]) -> Model:
        """Apply selectors as `fit(disabled=...)` does: an id that this model lacks is no error."""
        toggles = [read_toggle(selector, self.schema) for selector in selectors]
        return Model(self.plan, self.method, [*self._toggles, *toggles])

    def _switched(self, ids: str | Iterable[str] | None, selector: dict[str, Any]) -> Model:
        if ids is None:
            return self.toggled([selector])
        listed = ids if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
        return self.toggled({**selector, "id": self._association(one).id} for one in listed)

    def _association(self, id: object) -> Association:
        for at, column in enumerate(self.schema.columns):
            if isinstance(id, str) and id.endswith(id_ending(column)):
                for association in self.plan.associations(at):
                    if association.id == id:
                        return association
        if pd.api.types.is_hashable(id) and id in self.schema.positions:
            remedy = f"That is a column: write source={id!r} or target={id!r}."
        elif close := difflib.get_close_matches(str(id), self._associations.index, n=1):
            remedy = f"Did you mean {close[0]!r}?"
        else:
            remedy = "The ids are in model.associations.index."
        raise UnknownName(f"Unknown association {id!r}. {remedy}")

    def impute(self, df: Any) -> Result:
        """Fill any rows under the frozen constraints. Columns that the model lacks pass through.

        A Dask frame gives a lazy result; see `whyfill.dask.LazyResult`.
        """
        if is_dask(df):
            from whyfill.dask import LazyResult

            return cast(Result, LazyResult(self, df))
        frame = to_pandas(df)
        return self.fill(frame, self.schema.encode(frame), given=df)

    def fill(self, frame: pd.DataFrame, table: Table, *, given: Any = None) -> Result:
        """`impute`, for a frame that is already encoded. It was converted from `given`."""
        timeline = self.plan.timeline(table)
        fills = self.plan.fill(table, self.switches, timeline)
        explain = partial(self.plan.explain, table, switches=self.switches, timeline=timeline)
        return Result.of(self.schema, given, frame, table, fills, explain)

    def draw(self, df: Any, n: int = 5, seed: int = 0) -> list[pd.DataFrame]:
        """Return `n` randomly filled frames for multiple imputation; see `whyfill.pool`.

        Draws come from the combined method. A cascade, or a model saved without its rows, fits
        that on `df` first.
        """
        if not isinstance(n, int | np.integer) or n < 1:
            raise ValueError(f"n is the number of frames to draw, so it cannot be {n!r}.")
        frame, plan, switches = to_pandas(df), self.plan, self.switches
        table, rng = self.schema.encode(frame), np.random.default_rng(seed)
        method = plan.method
        if not isinstance(method, Combined) or method.fitted.donors is None:
            shuffled = sample_positions(len(table), MOST_SAMPLED_ROWS, rng)
            method = fit_combined(self.schema.columns, table, shuffled, plan.time_order, seed)
            plan = replace(plan, method=method)
            switches = Switches(self._toggles, self.schema.columns, plan.associations)
        timeline = plan.timeline(table)
        draws = (
            plan.fill(table, switches, timeline, method.drawing(rng))
            for _ in progress.track(range(n), "Drawing")
        )
        return [like(df, filled_frame(self.schema, frame, fills)) for fills in draws]

    def check(self, df: Any) -> pd.DataFrame:
        """List the observed cells that break a learned constraint or a rule, worst first."""
        from whyfill.checking import check_cells

        return check_cells(self.plan, self.switches, to_pandas(df))

    def save(self, path: str | os.PathLike[str], *, keep_rows: bool) -> None:
        """Write the model, with its toggles and rules, as JSON that `whyfill.load` opens.

        With ``keep_rows=True`` the file holds a sample of the fitted rows, to serve as similar
        rows, and the loaded model fills identically. With False it holds no rows and fills a
        little less well. Either way its "holds" field lists what it reveals.
        """
        from whyfill.storage import save

        save(self, path, keep_rows=keep_rows)

    def learned_in_full(self, *, keep_rows: bool) -> Model:
        """Return the model with the parts that are learned on first use all learned now."""
        with one_blas_thread():
            method = self.plan.method.learned_in_full(keep_rows=keep_rows)
        return Model(replace(self.plan, method=method), self.method, self._toggles)

    def __repr__(self) -> str:
        return overviews.model_text(self.method, self.columns, self._associations)

    def _repr_html_(self) -> str:
        return overviews.model_html(self.method, self.columns, self._associations)
