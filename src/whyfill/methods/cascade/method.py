"""The cascade as the plan sees it: fill, list and judge."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from whyfill import progress
from whyfill.arrays import Ints
from whyfill.associations import Association
from whyfill.associations.graph import fill_order
from whyfill.associations.toggles import Switches
from whyfill.columns import Column, Table
from whyfill.filling import Worksheet
from whyfill.methods.cascade.cells import Cells
from whyfill.methods.cascade.chains import CHAINS, family_of
from whyfill.methods.cascade.discovery import Discovery
from whyfill.methods.cascade.link import Link

MOST_ORDERS_KEPT = 16


@dataclass(frozen=True, eq=False)
class Cascade:
    """`links` holds each column's associations, in the order in which its chain tries them."""

    columns: tuple[Column, ...]
    links: tuple[tuple[Link, ...], ...]

    def associations(self, target: int) -> Sequence[Association]:
        return [link.association for link in self.links[target]]

    def learned_in_full(self, *, keep_rows: bool) -> Cascade:
        """A cascade learns everything in fitting, and keeps no rows."""
        return self

    def order(self, switches: Switches) -> list[int]:
        off = tuple(map(switches.off, range(len(self.columns))))
        if (order := self._orders.get(off)) is None:
            if len(self._orders) >= MOST_ORDERS_KEPT:
                self._orders.clear()
            listed = (link.association for links in self.links for link in links)
            order = self._orders[off] = fill_order(self.columns, filter(switches.is_on, listed))
        return list(order)

    @cached_property
    def _orders(self) -> dict[tuple[frozenset[str], ...], list[int]]:
        return {}

    def fill(self, sheet: Worksheet) -> None:
        cells = Cells(sheet)
        targets = [at for at in self.order(sheet.switches) if len(sheet.open_rows(at))]
        for target in progress.track(targets, "Filling columns"):
            chain = CHAINS[family_of(self.columns[target])]
            for stage in chain.stages:
                links = [k for k in self.links[target] if k.association.kind is stage.kind]
                if links and len(sheet.open_rows(target)):
                    stage.choose(cells, target, links)
            if len(sheet.open_rows(target)):
                chain.last_resort(cells, target)

    def expected_error(self, target: int, switches: Switches) -> float:
        """Weigh each step's held-out error by how often the chain would stop there."""
        column = self.columns[target]
        power, plain = (1, column.plain_error) if column.is_label else (2, _plain_error(column))
        total, reached = 0.0, 1.0
        for link in self.links[target]:
            if switches.is_on(link.association) and plain:
                total += reached * link.coverage * (link.association.error / plain) ** power
                reached *= 1 - link.coverage
        return float(plain * (total + reached) ** (1 / power))

    def details(self, association: Association) -> pd.DataFrame:
        for link in self.links[association.target]:
            if link.association.id == association.id:
                return link.details(self.columns)
        return pd.DataFrame()


def fit_cascade(columns: Sequence[Column], table: Table, shuffled: Ints, seed: int) -> Cascade:
    discovery = Discovery(columns, table, shuffled, seed)
    targets = progress.track(range(len(columns)), "Learning associations")
    return Cascade(tuple(columns), tuple(tuple(discovery.links_into(at)) for at in targets))


def _plain_error(column: Column) -> float:
    """The error of a number's last resort, which for levels and dates is not the mean."""
    typical = column.median if column.is_date else column.mean
    if column.is_categorical:
        typical = float(column.level_values(np.array([column.shares.argmax()]))[0])
    return float(np.hypot(column.std, typical - column.mean))
