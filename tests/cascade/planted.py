"""Tables with known relations, and a way to ask the cascade about one made-up row."""

import numpy as np
import pandas as pd

import whyfill

ROWS = 600


def generator():
    return np.random.default_rng(0)


def fit(frame, **options):
    return whyfill.fit(frame, method="cascade", order_by=(), **options)


def ask(model, frame, target, **given):
    """Explain `target` in a row that has only the given cells, and no other column to fill."""
    row = pd.DataFrame({name: [value] for name, value in given.items()}, index=[0])
    row[target] = frame[target].iloc[:0].reindex([0])
    return model.impute(row).explain(0, target)


def used(explanation):
    """The id of the one association behind a fill, or None for the column's own constraint."""
    named = [term.association for term in explanation.terms if term.association]
    assert len(named) == (explanation.step == "cascade")
    return named[0] if named else None


def skipped(explanation):
    return {skip.association: skip.reason for skip in explanation.skipped}


def tariffs():
    """cost follows meter closely, usage at each tariff's own rate, and so differs by tariff."""
    rng = generator()
    tariff, usage = rng.choice(["a", "b", "c"], ROWS), rng.uniform(10, 100, ROWS)
    cost = pd.Series(tariff).map({"a": 1, "b": 2, "c": 4}) * usage + rng.normal(0, 1, ROWS)
    meter = cost / 2 + rng.normal(0, 3, ROWS)
    return pd.DataFrame({"tariff": tariff, "usage": usage, "meter": meter, "cost": cost})


def birds():
    """Each species has its range of wing and mass; its island says less, its ring still less."""
    rng = generator()
    at = rng.choice(3, ROWS, p=[0.4, 0.3, 0.3])

    def hint(labels, accuracy):
        return np.array(labels)[np.where(rng.random(ROWS) < accuracy, at, rng.integers(0, 3, ROWS))]

    return pd.DataFrame(
        {
            "species": np.array(["auk", "gull", "tern"])[at],
            "wing": 10 * at + rng.uniform(0, 14, ROWS),
            "mass": 100 * at + rng.uniform(0, 60, ROWS),
            "island": hint(["north", "south", "west"], 0.9),
            "ring": hint(["red", "green", "blue"], 0.5),
        }
    )


def tickets():
    """Each of ten teams mostly sends its own reply, and sometimes one of sixty others."""
    rng = generator()
    team = rng.choice(10, ROWS, p=[0.28, *[0.08] * 9])
    reply = np.where(rng.random(ROWS) < 0.7, team, rng.integers(10, 70, ROWS))
    return pd.DataFrame(
        {"team": [f"team {chr(65 + at)}" for at in team], "reply": [f"form {at}" for at in reply]}
    )


def parcels():
    """Delivery is 2 to 6 days after the order, and payment 20 to 60."""
    rng = generator()

    def days(low, high):
        return pd.to_timedelta(rng.integers(low, high + 1, ROWS), unit="D")

    ordered = pd.Timestamp("2023-01-01") + days(0, 364)
    return pd.DataFrame(
        {"ordered": ordered, "delivered": ordered + days(2, 6), "paid": ordered + days(20, 60)}
    )
