"""TIME: found when it is evident, and better than interpolation or the other columns alone."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.combined.planted import generator, holed, recovered, rmse

STEPS = 300


def stations(irregular=False):
    """Three random walks, each moved further by a column that has no memory."""
    rng = generator()
    hours = rng.integers(1, 6, STEPS).cumsum() if irregular else np.arange(STEPS)
    load = rng.normal(size=3 * STEPS)
    walks = rng.normal(0, 0.3, (3, STEPS)).cumsum(axis=1).ravel()
    return pd.DataFrame(
        {
            "station": np.repeat(["north", "east", "south"], STEPS),
            "time": np.tile(pd.Timestamp("2024-01-01") + pd.to_timedelta(hours, "h"), 3),
            "load": load.round(2),
            "level": (walks + 0.5 * load).round(2),
        }
    )


@pytest.mark.parametrize("irregular", [False, True])
def test_readings_and_other_columns_together_beat_either(irregular):
    truth = stations(irregular)
    result, fills, true = recovered(truth, "level")
    gappy = truth["level"].mask(result.missing["level"])
    interpolated = gappy.groupby(truth["station"]).transform(pd.Series.interpolate)[fills.index]
    assert rmse(fills, true) < 0.6 * rmse(interpolated, true)
    assert rmse(fills, true) < 0.8 * rmse(*recovered(truth, "level", order_by=())[1:])


def test_the_explanation_names_the_neighbouring_readings():
    frame = stations()
    frame.loc[9:11, "level"] = [0.25, np.nan, 0.5]
    sentence = str(whyfill.impute(frame).explain(10, "level"))
    assert "previous reading (0.25 at time = 2024-01-01 09:00" in sentence
    assert "next reading (0.5 at time = 2024-01-01 11:00" in sentence


def test_rows_may_come_in_any_order():
    gappy = holed(stations(), ["level"])
    model, shuffled = whyfill.fit(gappy), gappy.sample(frac=1, random_state=0)
    assert whyfill.fit(shuffled).time_order == model.time_order == (("time",), ("station",))
    pd.testing.assert_frame_equal(
        model.impute(shuffled).data.sort_index(), model.impute(gappy).data
    )


def test_a_datetime_index_or_calendar_columns_give_the_order():
    one = stations().iloc[:STEPS].drop(columns="station")
    assert whyfill.fit(one.set_index("time")).time_order == ((), ())
    calendar = one.assign(day=one.time.dt.day, hour=one.time.dt.hour).drop(columns="time")
    assert whyfill.fit(calendar).time_order == (("day", "hour"), ())


def test_order_by_names_an_order_that_is_not_evident():
    truth = stations().assign(time=np.tile(np.arange(STEPS), 3)).rename(columns={"time": "lap"})
    told = recovered(truth, "level", order_by="lap", group_by="station")[1:]
    assert rmse(*told) < 0.8 * rmse(*recovered(truth, "level")[1:])


def test_a_key_that_only_groups_the_rows_makes_no_series():
    frame = stations()
    means = frame["station"].map({"north": 0, "east": 10, "south": 20})
    frame["level"] = means + generator(1).normal(size=len(frame))
    assert whyfill.fit(frame).time_order is None
