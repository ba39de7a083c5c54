"""The paper's fallback chain for each kind of column, in the paper's order."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from whyfill.associations import Kind
from whyfill.columns import Column
from whyfill.methods.cascade import (
    cat_cat,
    cat_num,
    cat_num_num,
    cat_text,
    choosing,
    date_date,
    num_num,
)
from whyfill.methods.cascade.cells import Cells
from whyfill.methods.cascade.link import Link, Sample


class Family(Enum):
    CAT = auto()
    NUM = auto()
    TEXT = auto()
    DATE = auto()


@dataclass(frozen=True)
class Stage:
    """One step of a chain: the sources that it takes, and how it learns and chooses."""

    kind: Kind
    sources: tuple[Family, ...]
    learn: Callable[[Sample], Link | None]
    choose: Callable[[Cells, int, Sequence[Any]], None]


@dataclass(frozen=True)
class Chain:
    stages: tuple[Stage, ...]
    last_resort: Callable[[Cells, int], None]


CAT, NUM, TEXT, DATE = Family

CHAINS = {
    CAT: Chain(
        (
            Stage(Kind.CAT_NUM, (NUM,), cat_num.learn_ranges, choosing.most_conforming),
            Stage(Kind.CAT_CAT, (CAT,), cat_cat.learn, choosing.highest_probability),
        ),
        choosing.most_frequent,
    ),
    NUM: Chain(
        (
            Stage(Kind.NUM_NUM, (NUM,), num_num.learn, choosing.least_error),
            Stage(Kind.CAT_NUM_NUM, (CAT, NUM), cat_num_num.learn, choosing.least_error),
            Stage(Kind.CAT_NUM, (CAT,), cat_num.learn_means, choosing.least_error),
        ),
        choosing.mean,
    ),
    TEXT: Chain(
        (Stage(Kind.CAT_TEXT, (CAT,), cat_text.learn, choosing.highest_probability),),
        choosing.most_frequent,
    ),
    DATE: Chain(
        (Stage(Kind.DATE_DATE, (DATE,), date_date.learn, choosing.least_error),),
        choosing.median,
    ),
}


def family_of(column: Column) -> Family:
    if column.is_categorical:
        return CAT
    return TEXT if column.is_label else DATE if column.is_date else NUM
