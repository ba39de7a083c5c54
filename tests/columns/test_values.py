"""Each rule about values, on the fault that it is for and on a look-alike that it must spare."""

import numpy as np
import pandas as pd
import pytest

from tests.columns.learning import (
    DAYS,
    DRIVER,
    GAPS,
    ROWS,
    WHOLE,
    constraints,
    fills,
    fit,
    holed,
    levels,
    with_cells,
)

pytestmark = pytest.mark.filterwarnings("error")

NOISE = np.random.default_rng(2).normal(size=ROWS)
# Follows the driver, but not so closely that estimates would land on valid values by themselves.
LOOSE = DRIVER + 3 * NOISE


def sources_of(frame, target, **options):
    listed = fit(frame, **options).associations
    return {source for row in listed[listed["target"] == target].sources for source in row}


@pytest.mark.parametrize("method", ["cascade", "combined"])
class TestIds:
    @pytest.mark.parametrize(
        ("name", "ids"),
        [
            ("n", np.arange(ROWS)),
            ("n", np.sort(np.random.default_rng(0).choice(9999, ROWS, replace=False))),
            ("customerID", np.arange(ROWS) ** 2),
        ],
    )
    def test_an_id_is_no_source_even_in_a_sorted_table(self, method, name, ids):
        frame = pd.DataFrame({name: ids, "income": np.sort(DRIVER)})
        assert sources_of(frame, "income", method=method) == set()

    @pytest.mark.parametrize(
        ("name", "values"),
        [
            ("amount", np.argsort(np.argsort(DRIVER)) * 13 + 1000),
            ("amount", np.rint(np.exp(np.sort(DRIVER) / 8) * 1000)),
            ("year", 1870 + np.arange(ROWS)),
            ("paid", np.sort(WHOLE)),
        ],
    )
    def test_unique_or_sorted_amounts_are_sources(self, method, name, values):
        frame = pd.DataFrame({name: values, "tax": values * (0.2 + 0.001 * NOISE)})
        assert sources_of(frame, "tax", method=method) == {name}


def test_a_row_number_is_not_filled_but_an_evenly_spread_sorted_amount_is():
    assert np.isnan(fills(np.arange(ROWS))).all()
    amounts = np.sort(np.random.default_rng(0).choice(9999, ROWS, replace=False))
    assert not np.isnan(fills(amounts)).any()


def test_numbers_named_as_codes_are_not_averaged():
    codes = (WHOLE // 10) ** 2
    assert set(fills(codes, "zip_code")) <= set(codes)
    assert not set(fills(codes, "area")) <= set(codes)


class TestSteps:
    @pytest.mark.parametrize("step", [10, 20, 250, 0.25, 0.05])
    def test_fills_are_on_the_step(self, step):
        values = (np.rint(LOOSE) * step).round(2)
        assert constraints(values)["step"] == pytest.approx(step)
        counted = np.array(fills(values)) / step
        assert counted == pytest.approx(np.rint(counted))

    def test_a_few_cells_off_the_step_do_not_hide_it(self):
        values = with_cells(np.rint(LOOSE) * 10, 333, 417, 521, 609).astype(float)
        assert constraints(values)["step"] == 10

    def test_a_step_with_an_offset(self):
        assert {round(price % 1, 2) for price in fills((np.rint(LOOSE) + 0.99).round(2))} == {0.99}

    @pytest.mark.parametrize(
        "values", [[10, 30, 50], np.where(np.arange(999) < 970, 0, np.arange(999))]
    )
    def test_chance_and_a_heap_of_zeros_make_no_step(self, values):
        assert constraints(values)["step"] == 1

    def test_float32_keeps_its_decimals(self):
        assert constraints(LOOSE.round(1).astype("float32"))["step"] == pytest.approx(0.1)

    def test_nothing_is_written_between_a_heap_of_zeros_and_a_detection_limit(self):
        detected = np.where(LOOSE > 48, LOOSE, 0)
        assert all(value == 0 or value > 48 for value in fills(detected))
        assert any(0 < value < 5 for value in fills(np.maximum(LOOSE - 48, 0)))

    @pytest.mark.parametrize(
        ("dates", "holds"),
        [
            (DAYS + pd.offsets.BDay(0), lambda day: day.day_of_week < 5),
            (DAYS + pd.offsets.Week(0, weekday=6), lambda day: day.day_of_week == 6),
            (DAYS + pd.offsets.MonthEnd(0), lambda day: day.is_month_end),
            (DAYS + pd.to_timedelta(WHOLE % 96 * 15, "min"), lambda at: at.minute % 15 == 0),
        ],
    )
    def test_dates_keep_to_their_calendar(self, dates, holds):
        assert all(map(holds, fills(dates)))


class TestClockNumbers:
    @pytest.mark.parametrize("minutes_per_unit", [24, 8])
    def test_fills_are_times_of_day(self, minutes_per_unit):
        minutes = np.rint(minutes_per_unit * (LOOSE - LOOSE.min()))
        times = (minutes // 60 * 100 + minutes % 60)[minutes < 1440]
        times = np.resize(times, ROWS)
        assert "HHMM" in constraints(times)["note"]
        assert all(time % 100 < 60 for time in fills(times))

    @pytest.mark.parametrize(
        "values",
        [np.rint(LOOSE) + 1975, np.rint(LOOSE / 2) * 50, np.rint(LOOSE * 25)],
        ids=["years", "round amounts", "amounts"],
    )
    def test_look_alikes(self, values):
        assert constraints(values)["note"] is None

    def test_an_override_that_is_no_time_is_refused(self):
        frame = holed(np.random.default_rng(0).integers(0, 24, ROWS) * 100.0 + WHOLE % 60)
        result = fit(frame).impute(frame)
        assert result.override(0, "v", 845).data.loc[0, "v"] == 845
        with pytest.raises(ValueError, match="Cannot put 875"):
            result.override(0, "v", 875)


class TestPackedDates:
    def test_fills_are_real_dates(self):
        packed = DAYS.strftime("%Y%m%d").astype(float)
        filled = pd.to_datetime([f"{day:.0f}" for day in fills(packed, method="combined")])
        assert abs(filled - DAYS[:GAPS]).max().days <= 1
        months = [2000_00 + n // 12 * 100 + n % 12 + 1 for n in np.rint(LOOSE).astype(int)]
        assert all(1 <= month % 100 <= 12 for month in fills(months))

    def test_amounts_of_that_size_are_numbers(self):
        assert constraints(20_230_000 + WHOLE)["type"] == "NUMERIC"


class TestWildOutliers:
    def test_one_is_kept_in_the_data_and_out_of_the_fit(self):
        frame = holed(with_cells(LOOSE, 1048.0).astype(float))
        model = fit(frame)
        filled = model.impute(frame).data["v"]
        assert filled[GAPS] == 1048
        assert filled[:GAPS].to_numpy() == pytest.approx(fills(LOOSE), abs=0.3)
        assert model.columns.loc["v", "max"] < 100
        assert GAPS in model.check(frame)["position"].tolist()

    @pytest.mark.parametrize(
        "values",
        [np.exp(DRIVER / 5), np.where(np.arange(ROWS) % 10, DRIVER, 100 * DRIVER)],
        ids=["a long tail", "a second group"],
    )
    def test_look_alikes(self, values):
        assert constraints(values)["max"] == values.max()


class TestDisguisedGaps:
    MARKERS = ("?", "n/a", "-", " ", "Refused")

    @pytest.mark.parametrize("numbers", [LOOSE.round(1), LOOSE.round(1).astype(str)])
    def test_markers_among_numbers_are_neither_converted_nor_learned_from(self, numbers):
        frame = holed(with_cells(numbers.tolist(), *self.MARKERS))
        model = fit(frame)
        filled = model.impute(frame).data["v"]
        assert model.columns.loc["v", ["type", "count"]].tolist() == ["FLOAT", ROWS - GAPS - 5]
        assert tuple(filled[GAPS : GAPS + 5]) == self.MARKERS
        assert filled[:GAPS].astype(float).to_numpy() == pytest.approx(DRIVER[:GAPS], abs=2)

    @pytest.mark.parametrize("codes", [(9999,), (-999.9,), (997, 998, 999), (-9, 999, 9999)])
    def test_all_nines_far_beyond_the_rest_are_not_learned_from(self, codes):
        values = with_cells(LOOSE.round(1), *codes * 8).astype(float)
        found = constraints(values)
        assert found["count"] == ROWS - 8 * len(codes)
        assert str(codes[0]) in found["note"]
        frame = holed(values)
        assert fit(frame).impute(frame).data["v"][GAPS] == codes[0]

    @pytest.mark.parametrize(
        "values",
        [with_cells(np.rint(LOOSE), 99), levels(199, 299, 999), with_cells(WHOLE - 330, -99)],
        ids=["an age", "prices", "a loss"],
    )
    def test_nines_that_belong(self, values):
        assert constraints(values.astype(float))["count"] == ROWS

    @pytest.mark.parametrize(
        ("values", "marker"),
        [
            (with_cells(levels(*"abc"), "Refused"), "Refused"),
            (with_cells(LOOSE, -1).astype(float), "-1"),
            (with_cells(WHOLE.astype(str).tolist(), "-1"), -1),
            (with_cells(LOOSE, -9.7).astype("float32"), -9.7),
            (with_cells(WHOLE, 0).astype("Int64"), 0),
            (with_cells(DAYS, pd.Timestamp("1900-01-01")).astype(DAYS.dtype), "1900-01-01"),
        ],
    )
    def test_na_values_turn_them_into_gaps(self, values, marker):
        frame = pd.DataFrame({"driver": DRIVER, "flag": DRIVER > 50, "v": values})
        result = fit(frame, na_values=[marker]).impute(frame)
        assert result.cells[["position", "column"]].to_numpy().tolist() == [[GAPS, "v"]]
        assert result.data["v"][GAPS] != values[GAPS]
