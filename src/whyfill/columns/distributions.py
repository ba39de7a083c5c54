"""Fitting a named distribution to a column, or to one level's share of it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from whyfill.arrays import Floats

MOST_VALUES = 2000


@dataclass(frozen=True)
class Distribution:
    """A fitted family. `error` is the Kolmogorov-Smirnov distance from the data, 0 to 1."""

    family: str
    parameters: tuple[float, ...]
    error: float

    def __str__(self) -> str:
        return f"{self.family}({', '.join(f'{value:.4g}' for value in self.parameters)})"


def fit_distribution(values: Floats) -> Distribution:
    """Fit normal, uniform, exponential, lognormal and gamma by moments, and keep the closest."""
    from scipy import special

    x = np.sort(values[:MOST_VALUES])
    low, high = float(x[0]), float(x[-1])
    if low == high:
        return Distribution("constant", (low,), 0.0)
    mean, std = float(x.mean()), (high - low) * float(((x - low) / (high - low)).std())
    fits: list[tuple[str, tuple[float, ...], Any]] = [
        ("normal", (mean, std), special.ndtr((x - mean) / std)),
        ("uniform", (low, high), (x - low) / (high - low)),
    ]
    if low >= 0:
        shape, scale = (mean / std) ** 2, std * (std / mean)
        fits.append(("exponential", (mean,), -np.expm1(-x / mean)))
        fits.append(("gamma", (shape, scale), special.gammainc(shape, x / scale)))
    if low > 0 and (spread := float((logs := np.log(x)).std())) > 0:
        centre = float(logs.mean())
        fits.append(("lognormal", (centre, spread), special.ndtr((logs - centre) / spread)))
    # Tied values are compared at the middle of their step, or no family could fit whole numbers.
    observed = (np.searchsorted(x, x, "left") + np.searchsorted(x, x, "right")) / (2 * len(x))
    fitted = [
        Distribution(family, parameters, float(np.abs(cdf - observed).max()))
        for family, parameters, cdf in fits
    ]
    return min(fitted, key=lambda fit: fit.error)
