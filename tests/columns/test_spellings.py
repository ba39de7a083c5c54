"""Numbers and dates held as text are read, and filled in the column's own spelling."""

import pandas as pd
import pytest

from tests.columns.learning import (
    DAYS,
    DRIVER,
    GAPS,
    MOMENTS,
    WHOLE,
    constraints,
    fills,
    fit,
    holed,
    with_cells,
)
from whyfill.columns.number_spelling import guess_spelling
from whyfill.columns.table import learn_schema

pytestmark = pytest.mark.filterwarnings("error")

AMOUNTS = (13.7 * (WHOLE - 300)).round(2)
CONTINENTAL = str.maketrans(",.", ".,")


def read_and_rewritten(texts):
    schema, table = learn_schema(pd.DataFrame({"v": list(texts)}))
    return table.values[0], schema.columns[0].codec.decode(table.values[0]).tolist()


@pytest.mark.parametrize(
    ("numbers", "spell"),
    [
        (AMOUNTS, lambda v: f"{v:.2f}"),
        (AMOUNTS, lambda v: f"{v:g}"),
        (AMOUNTS, lambda v: f"{'-' * int(v < 0)}${abs(v):,.2f}"),
        (AMOUNTS, lambda v: f"{v:,.2f} €".translate(CONTINENTAL)),
        (AMOUNTS, lambda v: f"({-v:,.2f})" if v < 0 else f"{v:,.2f}"),
        (AMOUNTS, lambda v: f"{v:.2f}".replace("-", "−")),
        (AMOUNTS, lambda v: f"{-v:.2f}-" if v < 0 else f"{v:.2f}"),
        (AMOUNTS, lambda v: f"{v:,.2f}".replace(",", "\u202f").replace(".", ",")),
        (AMOUNTS, lambda v: f"{v:,.2f}".replace(",", "'")),
        (DRIVER.round(1), lambda v: f"{v}%"),
        (WHOLE * 1e-13, lambda v: f"{v:.2E}"),
        (3 * WHOLE, lambda v: f"{v:,}"),
        (3 * WHOLE, lambda v: f"{v:,}".replace(",", ".")),
        (WHOLE / 1000, lambda v: f"{v:.3f}".replace(".", ",")),
        (WHOLE / 100 + 0.001, lambda v: f"{v:.3f}"),
    ],
)
def test_numbers(numbers, spell):
    texts = [spell(number) for number in numbers]
    read, rewritten = read_and_rewritten(texts)
    assert read == pytest.approx(numbers, rel=1e-12, abs=0)
    assert rewritten == texts


def test_a_known_decimal_mark_settles_an_ambiguous_column():
    texts = pd.Series(["1,234", "5,678"])
    assert guess_spelling(texts).read(texts).tolist() == [1234, 5678]
    assert guess_spelling(texts, mark=",").read(texts).tolist() == [1.234, 5.678]


@pytest.mark.parametrize(
    "spelling",
    [
        *("{0:%Y-%m-%d}", "{0:%Y/%m/%d}", "{0:%d/%m/%Y}", "{0:%m/%d/%Y}", "{0:%Y%m%d}"),
        *("{0.month}/{0.day}/{0:%Y}", "{0.day}.{0.month}.{0:%Y}", "{0.day}/{0:%m/%Y}"),
        *("{0:%d %B %Y}", "{0:%b} {0.day}, {0:%Y}", "{0:%A, %B %d, %Y}", "{0:%d-%b-%y}"),
        *("{0:%d/%m/%y}", "{0:%d.%m.%y}", "{0:%y-%m-%d}"),
    ],
)
def test_days(spelling):
    texts = [spelling.format(day) for day in DAYS]
    read, rewritten = read_and_rewritten(texts)
    assert pd.to_datetime(read, unit="s").tolist() == DAYS.tolist()
    assert rewritten == texts


@pytest.mark.parametrize(
    "spelling",
    [
        *("{0:%Y-%m-%dT%H:%M:%S}Z", "{0:%Y-%m-%d %H:%M:%S}+02:00", "{0:%Y-%m-%d %H:%M:%S} UTC"),
        *("{0:%Y-%m-%d %H:%M:%S}.250", "{0:%m/%d/%Y %I:%M %p}", "{0:%d.%m.%Y %H:%M:%S}.125"),
        *("{0.month}/{0.day}/{0:%y} {0.hour}:{0:%M}", "{0.month}/{0.day}/{0:%Y %H:%M}"),
        *("{0:%Y-%m}", "{0:%b %Y}", "{0:%b-%y}", "{0:%H:%M}"),
    ],
)
def test_moments_months_and_times_of_day(spelling):
    texts = [spelling.format(moment) for moment in MOMENTS]
    assert constraints(texts)["type"] == "DATE"
    assert read_and_rewritten(texts)[1] == texts


def test_months_in_capitals():
    texts = DAYS.strftime("%d-%b-%Y").str.upper().tolist()
    assert fills(texts) == [f"{day:%d-%b-%Y}".upper() for day in fills(DAYS)]


def test_markers_among_dates_are_kept_and_not_read():
    texts = with_cells(DAYS.strftime("%d/%m/%Y"), "n/a", "?", "", "today")
    frame = holed(texts)
    filled = fit(frame).impute(frame).data["v"]
    assert filled[GAPS:].tolist() == texts[GAPS:].tolist()
    assert pd.to_datetime(filled[:GAPS], format="%d/%m/%Y").between(DAYS.min(), DAYS.max()).all()
    assert constraints(texts)["last"] == DAYS.max()


def test_if_day_and_month_could_be_swapped_only_seen_dates_are_written():
    texts = [f"{number % 12 + 1:02}/{number // 50 + 1:02}/2023" for number in WHOLE]
    assert set(fills(texts)) <= set(texts[GAPS:])
    assert "could be swapped" in constraints(texts)["note"]
    assert constraints(DAYS.strftime("%d/%m/%y"))["note"] is None


@pytest.mark.parametrize(
    "spell",
    [
        lambda n: f"{n % 40 * 251:05}",
        lambda n: f"{n % 40 + 10**17}",
        lambda n: f"{n % 3 + 1}.{n % 11 + 1}.{n % 2 + 10}",
        lambda n: f"10.1.{n % 3}.{n % 5}",
        lambda n: f"{n % 9 + 1}E{n % 4}",
        lambda n: f"555-{n % 40:04}",
        lambda n: f"MAR{n % 30 + 40}",
        lambda n: ["0", "1", "2", "3+"][n % 4],
    ],
    ids=["postcode", "card", "version", "address", "well", "phone", "product", "top-coded"],
)
def test_codes_that_look_like_numbers_or_dates_stay_labels(spell):
    assert constraints([spell(n) for n in WHOLE])["type"] in ("TEXT", "CAT_TEXT")
