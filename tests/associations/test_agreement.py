"""Date orders and exclusions keep a row's fills from contradicting it."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.cascade.planted import ROWS, generator
from tests.contract.checks import METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)


def days(start, span, rng):
    return pd.Timestamp(start) + pd.to_timedelta(rng.integers(0, span, ROWS), unit="D")


def test_an_end_is_never_before_its_start_however_loosely_they_are_related(method):
    rng = generator()
    start, end = np.sort([days("2020-01-01", 999, rng), days("2020-01-01", 999, rng)], axis=0)
    frame = whyfill.hide(pd.DataFrame({"start": start, "end": end}), 0.3)
    filled = whyfill.impute(frame, method=method).data
    assert (filled["start"] <= filled["end"]).all()


def test_unrelated_dates_from_different_decades_have_no_order(method):
    rng = generator()
    frame = pd.DataFrame(
        {"born": days("1960-01-01", 999, rng), "sold": days("2020-01-01", 999, rng)}
    )
    assert (
        whyfill.fit(frame, method=method).associations["description"].str.contains("never").sum()
        == 0
    )


def test_levels_that_never_go_together_are_not_put_together(method):
    rng = generator()
    smoke = rng.choice(["never", "now", "gave up"], ROWS, p=[0.5, 0.3, 0.2])
    since = np.where(smoke == "never", "never smoked", rng.choice(["a year", "ten years"], ROWS))
    # The cough misleads in some rows, and the cascade tries numbers before labels.
    cough = (smoke != "never") + rng.normal(0, 0.5, ROWS)
    frame = whyfill.hide(pd.DataFrame({"smoke": smoke, "since": since, "cough": cough}), 0.3)
    filled = whyfill.impute(frame, method=method).data
    assert ((filled["smoke"] == "never") == (filled["since"] == "never smoked")).all()
