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
DRAWS = 5
ENERGY_ROWS = 1000

# What the simulation's analyses estimate: the mean of y, and the slope of y on x beside z.
TRUTH = {"mean": 2.0, "slope": 0.6}
SHAPES = ("y", "x and y", "x and skewed y", "tight y")
MECHANISMS = ("mcar", "mar")


def simulate(shape: str, mechanism: str, rows: int, rng: np.random.Generator) -> pd.DataFrame:
    """Return x, y and z, with 30% gaps in the columns that `shape` names.

    Under MAR, y goes missing where x is high; if x has gaps too, z decides both.
    """
    z = rng.standard_normal(rows)
    x = 0.5 * z + rng.standard_normal(rows)
    noise = rng.exponential(size=rows) - 1 if "skewed" in shape else rng.standard_normal(rows)
    y = TRUTH["mean"] + TRUTH["slope"] * x + 0.5 * z + noise * (0.3 if "tight" in shape else 1)
    table = pd.DataFrame({"x": x, "y": y, "z": z})
    drivers = {"x": -z, "y": z} if shape.startswith("x and") else {"y": x / x.std()}
    for name, driver in drivers.items():
        odds = expit(1.5 * driver - 1.2) if mechanism == "mar" else np.ones(rows)
        table[name] = table[name].mask(rng.random(rows) < RATE * odds / odds.mean())
    return table


def analyse(table: pd.DataFrame) -> tuple[list[float], list[float]]:
    """Return the estimates of `TRUTH` from a complete table, and their variances."""
    x, y, z = table[["x", "y", "z"]].to_numpy().T
    design = np.column_stack([x, z, np.ones(len(x))])
    coefficients, (squares,), *_ = np.linalg.lstsq(design, y, rcond=None)
    slope_variance = squares / (len(y) - 3) * np.linalg.inv(design.T @ design)[0, 0]
    return [y.mean(), coefficients[0]], [y.var(ddof=1) / len(y), slope_variance]


def coverage(shape: str, mechanism: str, runs: int, rows: int = 300) -> pd.DataFrame:
    """Return a row per estimate: how often 95% intervals held it, from draws and from one fill."""
    truth, records = np.array(list(TRUTH.values())), []
    for run in range(runs):
        table = simulate(shape, mechanism, rows, np.random.default_rng(run))
        model = whyfill.fit(table, fill_all=True)
        analyses = [analyse(drawn) for drawn in model.draw(table, n=DRAWS, seed=run)]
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
    truth = tables.load(name).dropna().head(ENERGY_ROWS).reset_index(drop=True)
    holed = tables.hide(truth, mechanism, RATE, seed=0)
    model = whyfill.fit(holed, fill_all=True)
    return {
        "draw": float(np.mean([energy_distance(truth, t) for t in model.draw(holed, n=DRAWS)])),
        "miceforest": energy_distance(truth, cached_fill(mean_matching, holed)),
        "one fill": energy_distance(truth, model.impute(holed).data),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["coverage", "energy"])
    parser.add_argument("--runs", type=int, default=500, help="simulated tables per setting")
    parser.add_argument("--rows", type=int, default=300, help="rows per simulated table")
    arguments = parser.parse_args()
    if arguments.measure == "coverage":
        settings = product(SHAPES, MECHANISMS)
        found = {s: coverage(*s, arguments.runs, arguments.rows) for s in settings}
        print(pd.concat(found).round(3).to_string())
        return
    cases = product(tables.NAMES, MECHANISMS)
    distances = pd.DataFrame({case: energy(*case) for case in cases}).T
    ratios = distances.div(distances["miceforest"], axis=0)
    print(distances.assign(ratio=ratios["draw"]).round(4).to_string())
    print("Geometric means of the ratios:", np.exp(np.log(ratios).mean()).round(2).to_dict())
    print(f"A draw is no further in {(ratios['draw'] <= 1).sum()} of {len(ratios)} cases.")


if __name__ == "__main__":
    main()
