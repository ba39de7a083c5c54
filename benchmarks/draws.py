"""Multiple imputation: do pooled intervals cover, and does a drawn table look like the truth?

python -m benchmarks.draws coverage
python -m benchmarks.draws energy
"""

from __future__ import annotations

import argparse
from itertools import product

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from scipy.special import expit

import whyfill
from benchmarks import tables
from benchmarks.cache import cached_fill
from benchmarks.mean_matching import mean_matching

RATE = 0.3
ROWS = 300
DRAWS = 10

# What the simulation's analyses estimate: the mean of y, and the slope of y on x beside z.
TRUTH = {"mean": 2.0, "slope": 0.6}
SHAPES = ("normal", "skewed")
MECHANISMS = ("mcar", "mar")


def simulate(shape: str, mechanism: str, rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return x and y, each 30% missing, beside a complete z. Under MAR, z decides the gaps."""
    z = rng.standard_normal(rows)
    x = 0.5 * z + rng.standard_normal(rows)
    noise = rng.standard_normal(rows) if shape == "normal" else rng.exponential(size=rows) - 1
    y = TRUTH["mean"] + TRUTH["slope"] * x + 0.5 * z + noise
    table = pd.DataFrame({"x": x, "y": y, "z": z})
    for name, sign in (("x", -1), ("y", 1)):
        odds = expit(1.5 * sign * z - 1.2) if mechanism == "mar" else np.ones(rows)
        table[name] = table[name].mask(rng.random(rows) < RATE * odds / odds.mean())
    return table


def analyse(table: pd.DataFrame) -> tuple[list[float], list[float]]:
    """Return the estimates of `TRUTH` from a complete table, and their variances."""
    x, y, z = table[["x", "y", "z"]].to_numpy().T
    design = np.column_stack([x, z, np.ones(len(x))])
    coefficients, (squares,), *_ = np.linalg.lstsq(design, y, rcond=None)
    slope_variance = squares / (len(y) - 3) * np.linalg.inv(design.T @ design)[0, 0]
    return [y.mean(), coefficients[0]], [y.var(ddof=1) / len(y), slope_variance]


def coverage(
    shape: str, mechanism: str, runs: int, rows: int = ROWS, draws: int = DRAWS
) -> pd.DataFrame:
    """Return a row per estimate: how often 95% intervals covered it, from draws and from one fill."""
    truth, records = np.array(list(TRUTH.values())), []
    for run in range(runs):
        table = simulate(shape, mechanism, rows, np.random.default_rng(run))
        model = whyfill.fit(table)
        analyses = [analyse(drawn) for drawn in model.draw(table, n=draws, seed=run)]
        pooled = whyfill.pool(*zip(*analyses, strict=True), complete_df=rows - 3)
        single, variances = analyse(model.impute(table).data)
        records.append(
            [
                (pooled.low <= truth) & (truth <= pooled.high),
                np.abs(single - truth) <= 1.96 * np.sqrt(variances),
                pooled.estimate - truth,
                pooled.std_error,
            ]
        )
    fields = ["pooled", "one fill", "bias", "std_error"]
    found = pd.DataFrame(np.mean(records, axis=0).T, list(TRUTH), fields)
    return found.assign(scatter=np.std(records, axis=0)[2])


def energy_distance(truth: pd.DataFrame, filled: pd.DataFrame) -> float:
    """Székely's energy distance between two tables' rows, on one-hot labels and numbers that are
    standardised by the truth's mean and deviation."""
    numbers = truth.select_dtypes("number")
    both = pd.concat([truth, filled.astype(truth.dtypes)], ignore_index=True)
    both[numbers.columns] = (both[numbers.columns] - numbers.mean()) / numbers.std().replace(0, 1)
    first, second = np.split(pd.get_dummies(both, dtype=float).to_numpy(), 2)
    between, *within = (
        cdist(*pair).mean() for pair in ((first, second), (first, first), (second, second))
    )
    return float(2 * between - sum(within))


def energy(name: str, mechanism: str) -> dict[str, float]:
    truth = tables.load(name).dropna().head(1000).reset_index(drop=True)
    holed = tables.hide(truth, mechanism, RATE, seed=0)
    model = whyfill.fit(holed, fill_all=True)
    filled = {
        "draw": model.draw(holed, n=1)[0],
        "miceforest": cached_fill(mean_matching, holed),
        "one fill": model.impute(holed).data,
    }
    return {imputer: energy_distance(truth, table) for imputer, table in filled.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["coverage", "energy"])
    parser.add_argument("--runs", type=int, default=500, help="simulated tables per setting")
    arguments = parser.parse_args()
    if arguments.measure == "coverage":
        settings = product(SHAPES, MECHANISMS)
        print(pd.concat({s: coverage(*s, arguments.runs) for s in settings}).round(3))
        return
    cases = product(tables.NAMES, MECHANISMS)
    distances = pd.DataFrame({case: energy(*case) for case in cases}).T
    ratios = distances.div(distances["miceforest"], axis=0)
    print(distances.assign(ratio=ratios["draw"]).round(4).to_string())
    print("Geometric mean of the ratios to miceforest:", np.exp(np.log(ratios).mean()), sep="\n")


if __name__ == "__main__":
    main()
