"""What the six associations share: the rows they learn from, and the test of whether they count."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from whyfill.arrays import Bools, Floats, Ints, root_mean_square
from whyfill.associations import Association, Kind, associate
from whyfill.columns import Column

# The paper gives no thresholds. All those in this package are ours.
FEWEST_ROWS = 5
LEAST_STRENGTH = 0.05
# How many standard errors of held-out gain an association needs.
NUMBER_CERTAINTY = 1.0
LABEL_CERTAINTY = 2.0


@dataclass(frozen=True, eq=False)
class Link(ABC):
    """An association and what it learned.

    `coverage` is the share of the target's observed rows in which it could be applied.
    """

    association: Association
    coverage: float

    @abstractmethod
    def details(self, columns: Sequence[Column]) -> pd.DataFrame:
        """Tabulate what was learned."""


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows in which a target and some sources are all observed, as `coded` gives them.

    `offered` counts the rows that had the target, with or without the sources.
    """

    columns: Sequence[Column]
    sources: tuple[int, ...]
    target: int
    inputs: Sequence[Floats]
    truth: Floats
    offered: int

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def column(self) -> Column:
        return self.columns[self.target]

    @property
    def source(self) -> Column:
        return self.columns[self.sources[0]]

    @property
    def coverage(self) -> float:
        return len(self) / self.offered

    def where(self, kept: Bools) -> Sample:
        inputs = [values[kept] for values in self.inputs]
        return Sample(
            self.columns, self.sources, self.target, inputs, self.truth[kept], self.offered
        )

    def plain_misses(self) -> Floats:
        """Return each row's distance from the mean of the others."""
        return np.asarray((self.truth - self.truth.mean()) * (len(self) / (len(self) - 1)))

    def judge_numbers(self, kind: Kind, misses: Floats, description: str) -> Association | None:
        """Record the association if these held-out misses beat the column's mean."""
        width = self.column.std
        strength = gain(
            np.square(misses / width), np.square(self.plain_misses() / width), NUMBER_CERTAINTY
        )
        return self._record(kind, strength, width * root_mean_square(misses / width), description)

    def judge_levels(self, kind: Kind, guesses: Ints, description: str) -> Association | None:
        """Record the association if these held-out guesses, for the first rows, beat the mode."""
        column, truth = self.column, self.truth[: len(guesses)].astype(np.intp)
        wrong, plain_wrong = guesses != truth, column.shares.argmax() != truth
        strength = gain(wrong.astype(float), plain_wrong.astype(float), LABEL_CERTAINTY)
        error = float(wrong.mean())
        if not column.is_label:
            error = root_mean_square(column.level_values(guesses) - column.level_values(truth))
        return self._record(kind, strength, error, description)

    def _record(
        self, kind: Kind, strength: float, error: float, description: str
    ) -> Association | None:
        if strength == 0:
            return None
        return associate(
            self.columns,
            kind,
            self.sources,
            self.target,
            strength=strength,
            error=error,
            support=len(self),
            description=description,
        )


def gain(losses: Floats, rival_losses: Floats, certainty: float) -> float:
    """Return the share of a rival's loss that is saved, or 0 if that is slight or may be luck."""
    saved = rival_losses - losses
    total = float(saved.sum())
    luck = certainty * float(saved.std()) * len(saved) ** 0.5
    if total > luck and total >= LEAST_STRENGTH * rival_losses.sum():
        return total / float(rival_losses.sum())
    return 0.0


def coded(column: Column, values: Floats) -> Floats:
    """Return level codes for a column that has levels, and otherwise numbers without wild ones."""
    return column.level_codes(values) if column.level_count else column.tamed(values)


def show(column: Column, point: float) -> str:
    """Spell one of the values that `coded` gives."""
    if column.level_count:
        point = float(column.level_values(np.array([int(point)]))[0])
    return column.show(point)


def level_index(column: Column, codes: Ints) -> pd.Index:
    levels = column.codec.decode(column.level_values(codes))
    return pd.Index(levels, name=column.label, tupleize_cols=False)
