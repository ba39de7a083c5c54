"""What the plan asks of a method."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

import pandas as pd

from whyfill.associations import Association
from whyfill.associations.toggles import Switches
from whyfill.filling import Worksheet


class Method(Protocol):
    def associations(self, target: int) -> Sequence[Association]:
        """List the associations that end at `target`."""

    def fill(self, sheet: Worksheet) -> None:
        """Write a snapped guess into every open cell."""

    def order(self, switches: Switches) -> list[int]:
        """List all the columns in the order in which they are filled."""

    def expected_error(self, target: int, switches: Switches) -> float:
        """Estimate the held-out error of guesses at `target`, on its number line."""

    def learned_in_full(self, *, keep_rows: bool) -> Method:
        """Return the method with nothing left to learn, and without `keep_rows` no fitted rows."""

    def details(self, association: Association) -> pd.DataFrame:
        """Tabulate what one of its associations learned."""
