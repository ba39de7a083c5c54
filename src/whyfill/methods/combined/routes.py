"""The ways to a target's value, in the order tried: by lag from a related date, then directly."""

from __future__ import annotations

from dataclasses import dataclass

from whyfill.associations import Kind, association_id
from whyfill.columns import Column, DataType
from whyfill.methods.combined.fitted import Fitted, Predictor
from whyfill.methods.combined.number_predictor import NumberPredictor
from whyfill.methods.combined.query import Context
from whyfill.methods.combined.slopes import Slope


@dataclass(frozen=True)
class Route:
    """The target is `sign` × the `modelled` column, plus the `anchor` date if there is one.

    The methods name the associations that the route's parts are listed and toggled under.
    """

    fitted: Fitted
    target: int
    modelled: int
    anchor: int | None = None
    sign: int = 1

    @property
    def has_model(self) -> bool:
        return self.modelled in self.fitted.features.blocks

    @property
    def sources(self) -> tuple[int, ...]:
        return self.fitted.sources(self.modelled) if self.has_model else ()

    @property
    def context(self) -> Context:
        return self.fitted.context(self.modelled)

    @property
    def predictor(self) -> Predictor:
        return self.fitted.predictor(self.modelled)

    @property
    def slopes(self) -> tuple[Slope, ...]:
        predictor = self.predictor if self.has_model else None
        return predictor.slopes if isinstance(predictor, NumberPredictor) else ()

    def slope_sources(self, slope: Slope) -> tuple[int, int]:
        return self.sources[slope.group], self.sources[slope.number]

    def edge_kind(self, source: int) -> Kind:
        return pair_kind(self.fitted.columns[source], self.fitted.columns[self.target])

    def edge_id(self, source: int) -> str:
        return self.id(self.edge_kind(source), source)

    def slope_id(self, slope: Slope) -> str:
        return self.id(Kind.CAT_NUM_NUM, *self.slope_sources(slope))

    def time_id(self) -> str:
        return self.id(
            Kind.TIME, *(self.fitted.time_order.sources if self.fitted.time_order else ())
        )

    def id(self, kind: Kind, *sources: int) -> str:
        return association_id(self.fitted.columns, kind, sources, self.target)


def routes_to(fitted: Fitted, target: int) -> list[Route]:
    by_lag = [
        Route(fitted, target, at, *((lag.early, 1) if lag.late == target else (lag.late, -1)))
        for at, lag in enumerate(fitted.lags, fitted.first_lag)
        if target in (lag.early, lag.late)
    ]
    return [*by_lag, Route(fitted, target, target)]


def pair_kind(source: Column, target: Column) -> Kind:
    """Name a pair as the paper would. It uses CAT-NUM in both directions."""
    if target.datatype is DataType.TEXT:
        return Kind.CAT_TEXT
    if source.is_date and target.is_date:
        return Kind.DATE_DATE
    categories = sum(column.is_label or column.is_categorical for column in (source, target))
    return (Kind.NUM_NUM, Kind.CAT_NUM, Kind.CAT_CAT)[categories]
