"""Seeded tables of any size, in shapes that stress different parts of the engine."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
import pandas as pd


def numbers(rows: int, columns: int = 20, seed: int = 0) -> pd.DataFrame:
    """Noisy measurements of a few hidden factors: straight, bent and skewed in turn."""
    rng = np.random.default_rng(seed)
    factors = rng.standard_normal((max(4, columns // 25), rows))
    made = {}
    for at in range(columns):
        chosen = rng.choice(len(factors), 3, replace=False)
        signal = rng.standard_normal(3) @ factors[chosen] / np.sqrt(3)
        noisy = signal + 0.3 * rng.standard_normal(rows)
        shaped = (noisy, np.tanh(2 * signal) + noisy - signal, np.exp(0.7 * noisy))[at % 3]
        made[f"x{at}"] = shaped.round(3)
    return pd.DataFrame(made)


def many_levels(rows: int, levels: int = 10_000, seed: int = 0) -> pd.DataFrame:
    """Sales of many products, each with a usual price, weight and rating."""
    rng = np.random.default_rng(seed)
    product, traits = rng.integers(levels, size=rows), rng.standard_normal((3, levels))
    table = numbers(rows, 6, seed)
    for name, trait in zip(["price", "weight", "rating"], traits, strict=True):
        table[name] = (10 + 2 * trait[product] + 0.4 * rng.standard_normal(rows)).round(2)
    return table.assign(product=_labels("product", product))


def text(rows: int, seed: int = 0) -> pd.DataFrame:
    """Mostly labels, of 3 to 300 levels, and one column of free text."""
    table = numbers(rows, 12, seed)
    for name, levels in zip(table, [3, 3, 4, 5, 6, 8, 12, 20, 50, 300], strict=False):
        table[name] = _labels(name, pd.qcut(table[name].rank(method="first"), levels, labels=False))
    return table.assign(note=_labels("note", np.random.default_rng(seed).permutation(rows)))


def dates(rows: int, seed: int = 0) -> pd.DataFrame:
    """Five dates that follow one another, two of them written as text."""
    rng, table = np.random.default_rng(seed), numbers(rows, 5, seed)
    day = pd.Timestamp("2015-01-01") + pd.to_timedelta(rng.integers(3000, size=rows), "D")
    for at, name in enumerate(["ordered", "paid", "packed", "sent", "received"]):
        day = day + pd.to_timedelta(rng.poisson(1 + table[f"x{at}"].abs().to_numpy()), "D")
        table[name] = day.strftime("%d/%m/%Y") if at % 2 else day
    return table


def series(rows: int, seed: int = 0) -> pd.DataFrame:
    """Hourly readings of ten stations, sorted by station and time."""
    hours = rows // 10
    table = numbers(10 * hours, 8, seed).ewm(alpha=0.1).mean().round(3)
    times = pd.date_range("2020-01-01", periods=hours, freq="h")
    return table.assign(
        station=_labels("station", np.arange(10).repeat(hours)), time=np.tile(times, 10)
    )


def wide(rows: int, seed: int = 0) -> pd.DataFrame:
    return numbers(rows, 200, seed)


SHAPES: dict[str, Callable[[int], pd.DataFrame]] = {
    "tall": numbers,
    "wide": lambda rows: wide(max(200, rows // 10)),
    "text": text,
    "dates": dates,
    "levels": lambda rows: many_levels(rows, rows // 10),
    "sorted": series,
}


def _labels(prefix: str, codes: np.ndarray) -> pd.Series:
    return prefix + " " + pd.Series(np.asarray(codes)).astype(str)
