"""Hide known cells, fill them with each imputer, and score what comes back."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from dataclasses import astuple, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.api import fit_and_encode
from whyfill.arrays import Bools, Ints
from whyfill.columns import Schema, Table
from whyfill.evaluation import hiding
from whyfill.evaluation.imputers import Imputer, gather_imputers, recoveries
from whyfill.evaluation.patterns import like_own_gaps
from whyfill.evaluation.prediction import TRAINING_SHARE, refilled, tree_scores
from whyfill.evaluation.report import Evaluation
from whyfill.evaluation.scores import SCORES, Recovery, column_scores
from whyfill.frames import to_pandas
from whyfill.model import Model

MECHANISMS = (*hiding.MECHANISMS, "pattern")
# Rounds are repeated until a typical column has had this many cells hidden.
ENOUGH_CELLS = 300
MOST_REPEATS = 5
FEWEST_ROWS_TO_SPLIT = 10


def evaluate(
    df: Any,
    *,
    rate: float = 0.1,
    mechanism: str = "mcar",
    repeats: int | None = None,
    imputers: Mapping[str, Imputer] | Imputer | list[Imputer] | None = None,
    target: Hashable | None = None,
    seed: int = 0,
    **options: Any,
) -> Evaluation:
    """Hide known cells, refit without them, and score their recovery beside a mean or mode.

    Parameters
    ----------
    rate
        The share of the known cells to hide in each round.
    mechanism
        "mcar", "mar" or "mnar", as for `hide`; or "pattern", which copies the table's own gaps
        onto other rows, so that runs and cells that go missing together are hidden likewise.
    repeats
        The number of rounds. By default up to five, and fewer for a long table.
    imputers
        Others to compare, by name. Each takes a DataFrame with gaps, and returns it filled, as a
        frame, an array or a `Result`.
    target
        A column to predict. It adds the accuracy and fidelity of decision trees trained on filled
        rows, and needs scikit-learn.
    **options
        As for `fit`. `columns` chooses where cells are hidden, and `method` keeps only that method.

    Examples
    --------
    >>> import pandas as pd, whyfill
    >>> df = pd.DataFrame({"plan": ["free", "pro"] * 50, "seats": [1, 5] * 50})
    >>> whyfill.evaluate(df, columns=["seats"]).summary["wrong"].astype(int).to_dict()["combined"]
    0
    """
    hiding.check_hiding(rate, mechanism, MECHANISMS)
    if rate in (0, 1):
        raise ValueError(f"rate={rate} leaves nothing to {'learn from' if rate else 'score'}.")
    if repeats is not None and (not isinstance(repeats, int | np.integer) or repeats < 1):
        raise ValueError(f"repeats is a number of rounds, so it cannot be {repeats!r}.")
    frame, options = to_pandas(df), {**options, "seed": seed}
    model, table = fit_and_encode(frame, options)
    if options.get("na_values") is not None:
        frame = hiding.with_gaps(frame, table.missing)
    named = gather_imputers(model.schema, options, {} if imputers is None else imputers)
    trials = Trials(model, frame, table, named, rate, mechanism, np.random.default_rng(seed))
    predicted = None if target is None else _checked_target(model.schema, target)
    repeats = repeats or trials.enough_repeats()
    rounds, trees = [], []
    for _ in progress.track(range(repeats), "Evaluating"):
        rounds.append(trials.recover(np.arange(len(table)), trials.targets)[1])
        if predicted is not None:
            trees.append(trials.predict(predicted))
    prediction = pd.concat(trees).groupby(level=0, sort=False).mean() if trees else None
    return Evaluation(score_frame(model.schema, rounds), prediction, rate, mechanism, repeats)


@dataclass(frozen=True, eq=False)
class Trials:
    """`model` was fitted on everything. It only says what the columns are, and never fills."""

    model: Model
    frame: pd.DataFrame
    table: Table
    imputers: Mapping[str, Imputer]
    rate: float
    mechanism: str
    rng: np.random.Generator

    @cached_property
    def known(self) -> Bools:
        return ~np.isnan(self.table.values)

    @cached_property
    def own_gaps(self) -> Bools:
        """The gaps that whyfill would fill: those that it leaves are no pattern to rehearse."""
        return np.asarray(self.model.fill(self.frame, self.table).filled.to_numpy().T)

    @cached_property
    def targets(self) -> list[int]:
        """The columns to hide cells in. Whole columns that give the time order stay whole."""
        plan = self.model.plan
        ordering = plan.time_order.sources if plan.time_order and plan.wanted is None else ()
        targets = [
            at
            for at, column in enumerate(plan.schema.columns)
            if column.informative
            and (plan.wanted is None or at in plan.wanted)
            and (at not in ordering or self.table.missing[at].any())
        ]
        if not targets:
            raise ValueError(
                "There is no column to evaluate: each is empty, constant, an identifier or not "
                "among those to fill. whyfill.fit(df).columns says which."
            )
        if self.mechanism == "pattern" and not self.own_gaps[targets].any():
            raise ValueError(
                "The table has no gaps to fill, so none to copy. Use mechanism='mcar'."
            )
        return targets

    def enough_repeats(self) -> int:
        per_round = self.rate * np.median(self.known[self.targets].sum(axis=1))
        return min(MOST_REPEATS, int(np.ceil(ENOUGH_CELLS / per_round)))

    def recover(
        self, rows: Ints, targets: list[int]
    ) -> tuple[Bools, dict[str, dict[int, Recovery]]]:
        """Hide cells in some rows, and give those rows alone to each imputer."""
        frame = self.frame.take(rows)
        truth = Table(self.table.values[:, rows], self.table.missing[:, rows], frame.index)
        hidden = self._choose(truth, rows, targets)
        holed = hiding.with_gaps(frame, hidden)
        return hidden, {
            name: recoveries(name, imputer(holed.copy()), self.model.schema, truth, hidden)
            for name, imputer in self.imputers.items()
        }

    def predict(self, target: int) -> pd.DataFrame:
        rows = self.rng.permutation(np.flatnonzero(self.known[target]))
        training, test = map(np.sort, np.split(rows, [round(TRAINING_SHARE * len(rows))]))
        hidden, recovered = self.recover(training, [at for at in self.targets if at != target])
        values = self.table.values[:, training]
        filled = {name: refilled(values, hidden, found) for name, found in recovered.items()}
        return tree_scores(self.model.schema, target, values, self.table.values[:, test], filled)

    def _choose(self, truth: Table, rows: Ints, targets: list[int]) -> Bools:
        known = self.known[:, rows]
        if self.mechanism != "pattern":
            return hiding.choose_cells(
                truth.values, known, targets, self.rate, self.mechanism, self.rng
            )
        gaps = self.own_gaps[:, rows] & np.isin(np.arange(len(known)), targets)[:, None]
        timeline = self.model.plan.timeline(truth)
        order = np.arange(len(rows)) if timeline is None else timeline.order
        return like_own_gaps(gaps, known, order, self.rate, self.rng)


def score_frame(schema: Schema, rounds: list[dict[str, dict[int, Recovery]]]) -> pd.DataFrame:
    """Score all the rounds' cells together, with a row per column and imputer."""
    keys, rows = [], []
    for at, column in enumerate(schema.columns):
        for name in rounds[0]:
            if parts := [astuple(found[name][at]) for found in rounds if at in found[name]]:
                joined = Recovery(*map(np.concatenate, zip(*parts, strict=True)))
                keys.append((column.name, name))
                rows.append(column_scores(column, joined))
    if not rows:
        raise ValueError("The table is too small for any cell to be hidden. Raise the rate.")
    return pd.DataFrame(rows, pd.MultiIndex.from_tuples(keys, names=["column", "imputer"]), SCORES)


def _checked_target(schema: Schema, target: Hashable) -> int:
    at = schema.position(target, "target")
    column = schema.columns[at]
    if not column.informative:
        raise ValueError(
            f"Cannot predict {target!r}: {column.unusable or 'it has only one value'}."
        )
    if column.count < FEWEST_ROWS_TO_SPLIT or sum(c.informative for c in schema.columns) < 2:
        raise ValueError(
            f"To predict {target!r}, a tree needs {FEWEST_ROWS_TO_SPLIT} rows that have it, "
            "and another column that varies."
        )
    return at
