"""Frames with a rule that is evident in the observed rows."""

import numpy as np
import pandas as pd

from tests.contract.samples import Sample, base, blank, days, each_row, every, pick, registry

CASES, case = registry()


@case
def total_is_product(rng):
    """total = price * qty, with any one of the three missing."""
    price, qty = rng.uniform(2, 80, 200).round(2), rng.integers(1, 20, 200).astype(float)
    full = pd.DataFrame({"price": price, "qty": qty, "total": (price * qty).round(2)})
    verify = each_row(lambda f: (f.price * f.qty - f.total).abs() < 0.011, "total = price * qty")
    return Sample(blank(full, rng, *full.columns, rate=0.08, apart=True), verify)


@case
def total_is_sum(rng):
    """total = a + b + c, with any one of the four missing."""
    full = pd.DataFrame(rng.uniform(0, 100, (200, 3)), columns=list("abc"))
    full["total"] = full.sum(axis=1)
    verify = each_row(lambda f: (f.a + f.b + f.c - f.total).abs() < 0.011, "total = a + b + c")
    return Sample(blank(full, rng, *full.columns, rate=0.08, apart=True), verify)


@case
def zip_gives_city(rng):
    """Eighty zip codes, each in one city and each observed with it four times."""
    zips = [f"{code:05d}" for code in rng.choice(10**5, 80, replace=False)]
    city = {code: f"City {i % 20}" for i, code in enumerate(zips)}
    frame = base(rng, 400).assign(zip=zips * 5, city=lambda f: f["zip"].map(city))
    frame.loc[rng.choice(80, 40, replace=False), "city"] = np.nan
    verify = each_row(lambda f: f["city"].astype(str) == f["zip"].map(city), "zip gives city")
    return Sample(frame.iloc[rng.permutation(400)].reset_index(drop=True), verify)


@case
def delivery_follows_order(rng):
    """Delivery is never before the order, whichever date is missing."""
    ordered = days(rng, 200)
    delivered = ordered + pd.to_timedelta(rng.integers(1, 8, 200), unit="D")
    full = base(rng, 200).assign(ordered=ordered, delivered=delivered)
    verify = each_row(lambda f: f["delivered"] >= f["ordered"], "delivered >= ordered")
    return Sample(blank(full, rng, "ordered", "delivered", apart=True), verify)


@case
def amounts_stay_non_negative(rng):
    """A trend that crosses zero where some of the gaps are."""
    age = rng.uniform(0, 12, 200)
    value = np.maximum(0, 1000 - 100 * age + rng.normal(0, 40, 200))
    frame = blank(pd.DataFrame({"age": age, "value": value}), rng, "value")
    frame.loc[frame["age"].nlargest(5).index, "value"] = np.nan
    return Sample(frame, every("value", lambda v: v >= 0, "non-negative"))


@case
def two_decimals_stay_two(rng):
    """Prices in whole cents."""
    frame = blank(base(rng).assign(y=lambda f: f["y"].round(2)), rng, "y")
    return Sample(frame, every("y", lambda v: abs(v - round(v, 2)) < 1e-9, "in whole cents"))


@case
def group_specific_slopes(rng):
    """Each tariff has its own rate; fills must be within 10% of the range of cost."""
    tariff, usage = pick(rng, ["a", "b", "c"], "str", 300), rng.uniform(10, 100, 300)
    cost = tariff.map({"a": 0.5, "b": 2.0, "c": 5.0}) * usage + rng.normal(0, 1, 300)
    frame = blank(pd.DataFrame({"tariff": tariff, "usage": usage, "cost": cost}), rng, "cost")
    limit = 0.1 * (cost.max() - cost.min())
    verify = each_row(lambda f: (f["cost"] - cost).abs() < limit, "cost = rate * usage")
    return Sample(frame, verify)
