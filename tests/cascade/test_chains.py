"""Each step of each fallback chain is taken, in the paper's order."""

import pandas as pd
import pytest

from tests.cascade.planted import ask, birds, fit, parcels, skipped, tariffs, tickets, used

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def bills():
    return fit(tariffs()), tariffs()


@pytest.fixture(scope="module")
def flock():
    return fit(birds()), birds()


class TestNumbers:
    def test_num_num_comes_first_and_the_least_error_wins(self, bills):
        explanation = ask(*bills, "cost", meter=50.0, usage=20.0, tariff="a")
        assert used(explanation) == "NUM-NUM: meter -> cost"
        assert explanation.value == pytest.approx(100, abs=2)
        assert (explanation.sources, explanation.skipped) == (("meter",), ())

    def test_then_the_next_num_num(self, bills):
        explanation = ask(*bills, "cost", usage=20.0, tariff="a")
        assert used(explanation) == "NUM-NUM: usage -> cost"
        assert skipped(explanation) == {"NUM-NUM: meter -> cost": "the frame has no column meter"}

    def test_then_cat_num_num(self, bills):
        model, frame = bills
        explanation = ask(model.disable(kind="NUM-NUM"), frame, "cost", usage=20.0, tariff="c")
        assert used(explanation) == "CAT-NUM-NUM: tariff, usage -> cost"
        assert explanation.value == pytest.approx(80, abs=1)
        assert skipped(explanation)["NUM-NUM: usage -> cost"] == "it is disabled"

    def test_then_cat_num(self, bills):
        explanation, frame = ask(*bills, "cost", tariff="b"), bills[1]
        assert used(explanation) == "CAT-NUM: tariff -> cost"
        assert explanation.value == pytest.approx(frame["cost"][frame["tariff"] == "b"].mean())
        assert "CAT-NUM-NUM: tariff, usage -> cost" in skipped(explanation)

    def test_then_the_mean(self, bills):
        explanation = ask(*bills, "cost", tariff="never seen")
        assert (explanation.step, explanation.reason) == ("column", "the column's mean")
        assert explanation.value == pytest.approx(bills[1]["cost"].mean())
        assert "not seen" in skipped(explanation)["CAT-NUM: tariff -> cost"]

    def test_a_level_that_never_had_the_target_falls_through(self):
        frame = tariffs()[["tariff", "cost"]]
        frame["cost"] = frame["cost"].mask(frame["tariff"] == "b")
        explanation = ask(fit(frame, fill_all=True), frame, "cost", tariff="b")
        assert skipped(explanation) == {
            "CAT-NUM: tariff -> cost": "too few rows had cost with tariff = b"
        }


class TestCategories:
    def test_cat_num_comes_first(self, flock):
        explanation = ask(*flock, "species", wing=30.0, island="north")
        assert (explanation.value, used(explanation)) == ("tern", "CAT-NUM: wing -> species")
        assert explanation.sources == ("wing",)

    def test_the_level_that_conforms_with_most_numbers_wins(self, flock):
        # A wing of 10.5 is nearer the auks' mean, but fits gulls too; the mass fits only gulls.
        assert ask(*flock, "species", wing=10.5, mass=101.0).value == "gull"

    @pytest.mark.parametrize(("wing", "species"), [(10.5, "auk"), (13.5, "gull")])
    def test_a_tie_goes_to_the_nearest_mean(self, flock, wing, species):
        explanation = ask(*flock, "species", wing=wing)
        assert explanation.value == species
        assert "nearest" in str(explanation)

    def test_then_cat_cat_when_no_range_holds_the_number(self, flock):
        explanation = ask(*flock, "species", mass=80.0, island="west")
        assert (explanation.value, used(explanation)) == ("tern", "CAT-CAT: island -> species")
        reason = skipped(explanation)["CAT-NUM: mass -> species"]
        assert reason == "mass = 80 is in the range of no species"

    def test_the_highest_probability_wins_among_cat_cats(self, flock):
        assert ask(*flock, "species", ring="green").value == "gull"
        explanation = ask(*flock, "species", ring="green", island="west")
        assert (explanation.value, used(explanation)) == ("tern", "CAT-CAT: island -> species")

    def test_then_the_most_frequent(self, flock):
        explanation = ask(*flock, "species")
        assert (explanation.step, explanation.value) == ("column", "auk")
        shares = flock[1]["species"].value_counts(normalize=True).to_dict()
        assert explanation.probabilities == pytest.approx(shares)

    def test_numeric_codes_follow_this_chain_too(self):
        frame = birds()
        frame["species"] = frame["species"].map({"auk": 200.0, "gull": 404.0, "tern": 500.0})
        model = fit(frame)
        assert ask(model, frame, "species", mass=130.0).value == 404
        assert ask(model, frame, "species", island="west").value == 500
        assert ask(model, frame, "species").value == 200


class TestText:
    def test_cat_text_comes_first(self):
        explanation = ask(fit(tickets()), tickets(), "reply", team="team E")
        assert (explanation.value, used(explanation)) == ("form 4", "CAT-TEXT: team -> reply")

    def test_then_the_most_frequent(self):
        explanation = ask(fit(tickets()), tickets(), "reply")
        assert (explanation.step, explanation.value) == ("column", "form 0")


class TestDates:
    def test_date_date_comes_first_and_may_leave_the_observed_range(self):
        given = {"ordered": pd.Timestamp("2024-06-01"), "paid": pd.Timestamp("2024-08-01")}
        explanation = ask(fit(parcels()), parcels(), "delivered", **given)
        assert used(explanation) == "DATE-DATE: ordered -> delivered"
        assert explanation.value == pd.Timestamp("2024-06-05")
        assert (explanation.low.day, explanation.high.day) == (3, 7)

    def test_then_the_next_date(self):
        explanation = ask(fit(parcels()), parcels(), "delivered", paid=pd.Timestamp("2023-08-01"))
        assert used(explanation) == "DATE-DATE: paid -> delivered"

    def test_then_the_median(self):
        explanation = ask(fit(parcels()), parcels(), "delivered")
        assert (explanation.step, explanation.reason) == ("column", "the column's median")
        assert explanation.value == parcels()["delivered"].quantile(0.5, interpolation="lower")
