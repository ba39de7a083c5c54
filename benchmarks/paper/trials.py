"""The tables, the missing rates and the repeats: what every imputer is given."""

from __future__ import annotations

from functools import cache
from itertools import product
from typing import NamedTuple

import pandas as pd

from benchmarks import tables

# table -> the column that the decision tree predicts
TARGETS = {
    "iris": "label",
    "wine": "label",
    "penguins": "species",
    "mpg": "class",
    "credit": "Status",
    "houses": "price",
    "concrete": "compressive_strength",
}
RATES = (0.1, 0.2, 0.4)
REPEATS = 5
MOST_ROWS = 600
TRAINING_SHARE = 0.7


class Trial(NamedTuple):
    table: str
    rate: float
    repeat: int

    @property
    def target(self) -> str:
        return TARGETS[self.table]

    def split(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the complete training and test rows."""
        rows = _complete_rows(self.table).sample(frac=1, random_state=self.repeat)
        cut = round(TRAINING_SHARE * len(rows))
        return rows[:cut].reset_index(drop=True), rows[cut:].reset_index(drop=True)

    def holed(self) -> pd.DataFrame:
        """Return the training rows with cells hidden at random, in all columns but the target."""
        training, _ = self.split()
        holed = tables.hide(training, "mcar", self.rate, self.repeat)
        return holed.assign(**{self.target: training[self.target]})


TRIALS = [Trial(*choice) for choice in product(TARGETS, RATES, range(REPEATS))]


@cache
def _complete_rows(name: str) -> pd.DataFrame:
    return tables.load(name).dropna().head(MOST_ROWS)
