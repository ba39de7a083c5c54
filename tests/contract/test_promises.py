"""The six promises, and exact explanations, over generated frames and both methods."""

import copy
import datetime as dt
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import whyfill
from tests.contract.checks import (
    METHODS,
    assert_explained,
    assert_fills_belong,
    assert_only_gaps_changed,
    assert_same_frame,
    cells,
    some_gaps,
)
from tests.contract.strategies import quick, recipes, wild_frames

pytestmark = [pytest.mark.parametrize("method", METHODS), pytest.mark.filterwarnings("error")]

SPELLED_RIGHT = {
    "cents": lambda value: value == round(value, 2),
    "decimal": lambda value: value.as_tuple().exponent == -2,
    "money_text": lambda text: re.fullmatch(r"\$\d{1,3}(,\d{3})*\.\d\d", text),
    "day_text": lambda text: f"{dt.datetime.strptime(text, '%d/%m/%Y'):%d/%m/%Y}" == text,
    "day": lambda value: value == value.normalize(),
    "zoned": lambda value: value.second == value.microsecond == 0,
    "duration": lambda value: value.microseconds == 0,
}
# With few rows, these habits could be chance.
SPELLED_RIGHT_IN_LONG_COLUMNS = {
    "tens": lambda value: value % 10 == 0,
    "clock": lambda value: value % 100 < 60,
    "rating": lambda value: value in (1, 2, 3, 4, 5),
}


def timeless(frame, method, **options):
    """Fit with no time order, which is the one way that a row's fill may depend on other rows."""
    return whyfill.fit(frame, method=method, order_by=(), **options)


def with_values_shuffled(frame, names, seed=0):
    """Move the observed values of some columns between rows, leaving the gaps where they are."""
    changed = frame.copy()
    for name in names:
        order, observed = np.arange(len(frame)), np.flatnonzero(frame[name].notna())
        order[observed] = np.random.default_rng(seed).permutation(observed)
        changed[name] = frame[name].iloc[order].set_axis(frame.index)
    return changed


@quick
@given(recipes())
def test_the_input_and_its_observed_cells_are_untouched(method, recipe):
    frame = recipe.frame()
    result = whyfill.impute(frame, method=method)
    assert_same_frame(frame, recipe.frame())
    assert_only_gaps_changed(frame, result.data)
    assert_same_frame(result.filled, frame.isna() & result.data.notna())


@quick
@given(recipes())
def test_a_fill_is_a_value_that_the_column_could_hold(method, recipe):
    frame = recipe.frame()
    model = timeless(frame, method)
    filled, listed = model.impute(frame).data, model.associations
    unbounded = set(listed.loc[listed["kind"].isin(["FORMULA", "DATE-DATE"]), "target"])
    for name in frame:
        kind = name.rpartition("_")[0]
        habits = SPELLED_RIGHT | (SPELLED_RIGHT_IN_LONG_COLUMNS if frame[name].count() > 99 else {})
        if kind in habits:
            assert all(map(habits[kind], cells(filled[name].dropna()))), name
        if not kind.endswith("_text"):
            assert_fills_belong(frame[name], filled[name], slack=np.inf if name in unbounded else 0)


@quick
@given(recipes(fewest_relations=1))
def test_a_row_agrees_with_itself(method, recipe):
    frame = recipe.frame()
    model = whyfill.fit(frame, method=method)
    filled, found = model.impute(frame).data, set(model.associations.index)
    if "FORMULA: net, tax -> gross" in found:
        assert not ((filled["net"] + filled["tax"] - filled["gross"]).abs() > 0.011).any()
    if "LOOKUP: store -> city" in found:
        cities = frame.dropna(subset=["store", "city"]).groupby("store")["city"].first()
        known = filled["store"].isin(cities.index) & filled["city"].isin(cities)
        assert (filled["store"].map(cities) == filled["city"])[known].all()
    if "dates" in recipe.relations and (frame["delivered"] - frame["ordered"]).count() >= 5:
        assert not (filled["delivered"] < filled["ordered"]).any()


@quick
@given(recipes(), st.floats(40, 60))
def test_a_rule_holds_in_every_fill(method, recipe, limit):
    frame = recipe.frame()
    frame["dose"] = np.where(frame.index % 3, 50 + 10 * np.sin(frame.index), np.nan)
    rule = whyfill.require(f"dose <= {limit}")
    filled = whyfill.impute(frame, method=method, rules=[rule]).data
    assert (filled["dose"][frame["dose"].isna()] <= limit).all()


@quick
@given(recipes())
def test_every_gap_has_an_explanation_that_adds_up(method, recipe):
    frame = recipe.frame()
    result = whyfill.impute(frame, method=method)
    listed = zip(result.cells["position"], result.cells["column"], strict=True)
    assert sorted(listed) == sorted(some_gaps(frame, len(frame)))
    for position, name in some_gaps(frame, 2):
        assert_explained(result, position, name)


@quick
@given(recipes(), st.data())
def test_a_disabled_source_cannot_reach_its_target(method, recipe, data):
    frame = recipe.frame()
    model = timeless(frame, method)
    edges = [(s, a.target) for a in model.associations.itertuples() for s in a.sources]
    edges = [edge for edge in edges if edge[0] != edge[1]] or [tuple(frame.columns[:2])]
    source, target = data.draw(st.sampled_from(edges))
    model = model.disable(source=source, target=target)
    before, after = (model.impute(f).data for f in (frame, with_values_shuffled(frame, [source])))
    assert_same_frame(before[[target]], after[[target]])


@quick
@given(recipes(), st.data())
def test_only_the_listed_sources_can_change_a_fill(method, recipe, data):
    frame = recipe.frame()
    model = timeless(frame, method)
    for source in data.draw(st.lists(st.sampled_from(list(frame)), max_size=1)):
        model = model.disable(source=source, target=data.draw(st.sampled_from(list(frame))))
    result = model.impute(frame)
    for position, name in some_gaps(frame, 1):
        sources = result.explain(position, name).sources
        assert frame.loc[position, list(sources)].notna().all()
        changed = with_values_shuffled(frame, [other for other in frame if other not in sources])
        again = model.impute(changed.iloc[[position]]).data
        assert_same_frame(again[[name]], result.data.loc[[position], [name]])


@quick
@given(recipes())
def test_the_same_input_gives_the_same_output(method, recipe):
    one, other = (whyfill.impute(recipe.frame(), method=method) for _ in range(2))
    assert_same_frame(one.data, other.data)
    assert_same_frame(one.cells, other.cells)


@quick
@given(recipes(), st.randoms(use_true_random=False))
def test_a_fill_depends_on_neither_other_rows_nor_column_order(method, recipe, random):
    frame = recipe.frame()
    model = timeless(frame, method)
    rows = random.sample(range(len(frame)), random.randint(1, 12))
    names = random.sample(list(frame), frame.shape[1])
    part = model.impute(frame.loc[rows, names]).data
    assert_same_frame(part, model.impute(frame).data.loc[rows, names])


@quick
@given(wild_frames())
def test_any_values_at_all_are_filled_or_left_with_a_reason(method, frame):
    before = pd.DataFrame({name: copy.deepcopy(column) for name, column in frame.items()})
    model = whyfill.fit(frame, method=method)
    result = model.impute(frame)
    assert_only_gaps_changed(before, result.data)
    assert repr(model) and repr(result)
    assert result.cells["reason"].map(len).all()
    for position, name in some_gaps(frame, 1):
        assert_explained(result, position, name)
