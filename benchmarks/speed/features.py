"""Each feature through each interface, on small and large tables of each shape."""

from __future__ import annotations

import contextlib
import io
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
import polars as pl

import whyfill
from benchmarks import generated
from benchmarks.speed.beside_peers import hidden
from benchmarks.speed.timing import seconds
from whyfill import cli
from whyfill.explorer.decisions import Edit
from whyfill.explorer.session import Session

SIZES = (1000, 50_000)

# Each interface yields its features in turn. Only the calls are timed, not what lies between them.
Features = Iterator[tuple[str, Callable[[], Any]]]


def strongest_edge(model: whyfill.Model) -> str:
    listed = model.associations
    return listed.loc[listed["kind"].isin(["NUM-NUM", "CAT-NUM"]), "strength"].idxmax()


def python(holed: Any, method: str, folder: Path) -> Features:
    yield "fit and fill", lambda: whyfill.impute(holed, method=method)
    yield "fit", lambda: whyfill.fit(holed, method=method)
    model = whyfill.fit(holed, method=method)
    edge, result = strongest_edge(model), model.impute(holed)
    yield "toggle", lambda: model.disable(edge).impute(holed)
    yield "cells", lambda: result.cells
    position, column = result.cells.loc[0, ["position", "column"]]
    yield "explain", lambda: str(result.explain(position=position, column=column))
    yield "impute new rows", lambda: model.impute(holed[1:])
    yield "diagnose", lambda: whyfill.diagnose(holed)
    yield "check", lambda: model.check(holed)
    yield "evaluate", lambda: whyfill.evaluate(holed, method=method)
    yield "5 draws", lambda: model.draw(holed)
    yield "save", lambda: model.save(folder / "model.json", keep_rows=True)
    yield "load", lambda: whyfill.load(folder / "model.json")


def polars(holed: pd.DataFrame, method: str, folder: Path) -> Features:
    frame = pl.from_pandas(holed)
    yield "fit and fill", lambda: whyfill.impute(frame, method=method).data


def explorer(holed: pd.DataFrame, method: str, folder: Path) -> Features:
    """The kernel's share. `benchmarks.explorer` times the browser too."""
    session = Session(holed, "df", {"method": method})
    yield "fit and fill", session.settle
    session.apply(Edit("toggle", False, subject=strongest_edge(session.settle().model)))
    yield "toggle", session.settle


def scikit_learn(holed: pd.DataFrame, method: str, folder: Path) -> Features:
    imputer = whyfill.sklearn.Imputer(method=method).set_output(transform="pandas")
    yield "fit and fill", lambda: imputer.fit_transform(holed)
    yield "impute new rows", lambda: imputer.transform(holed[1:])


def dask(holed: pd.DataFrame, method: str, folder: Path) -> Features:
    frame = dd.from_pandas(holed, npartitions=4)
    yield "fit and fill", lambda: whyfill.impute(frame, method=method).data.compute()


def command_line(holed: pd.DataFrame, method: str, folder: Path) -> Features:
    """In this process, so without the time that Python takes to start."""

    def run(command: str, ending: str) -> None:
        files = [str(folder / f"in.{ending}"), "-o", str(folder / f"{command}.{ending}")]
        chosen = [] if command == "diagnose" else ["--method", method]
        with contextlib.redirect_stderr(io.StringIO()) as said:
            code = cli.main([command, *files, *chosen])
        assert code in (0, 1), said.getvalue()

    holed.to_csv(folder / "in.csv", index=False)
    holed.to_parquet(folder / "in.parquet")
    yield "fit and fill, CSV", lambda: run("impute", "csv")
    yield "fit and fill, Parquet", lambda: run("impute", "parquet")
    yield "diagnose, CSV", lambda: run("diagnose", "csv")
    yield "check, CSV", lambda: run("check", "csv")


INTERFACES = [python, explorer, scikit_learn, polars, dask, command_line]


def times(holed: pd.DataFrame, method: str) -> dict[tuple[str, str], float]:
    with tempfile.TemporaryDirectory() as folder:
        return {
            (interface.__name__, feature): seconds(call)
            for interface in INTERFACES
            for feature, call in interface(holed, method, Path(folder))
        }


def features() -> None:
    for method in ("combined", "cascade"):
        times(hidden(generated.dates(200)), method)
        for rows in SIZES:
            shapes = {name: hidden(make(rows)) for name, make in generated.SHAPES.items()}
            found = pd.DataFrame({name: times(holed, method) for name, holed in shapes.items()})
            ratios = found / found.iloc[0]
            ratios.iloc[0] = found.iloc[0]
            ratios["mean"] = np.exp(np.log(ratios).mean(axis=1))
            print(f"\n{method}, {rows:,} rows: seconds to fit and fill, then ratios to that")
            print(ratios.round(3).to_string(), flush=True)
