"""Selecting associations, the graph, and the fill order."""

import networkx as nx
import pandas as pd
import pytest

import whyfill
from tests.cascade.planted import birds, tariffs
from tests.contract.checks import METHODS
from whyfill.associations import Kind, associate
from whyfill.associations.graph import fill_order
from whyfill.columns.table import learn_schema


@pytest.fixture(scope="module", params=METHODS)
def model(request):
    return whyfill.fit(birds(), method=request.param)


def off(model):
    listed = model.associations
    return listed[~listed["enabled"] & (listed["kind"] != "SIMILAR")]


def test_disabling_returns_a_new_model(model):
    assert off(model.disable("CAT-NUM: species -> wing")).index[0] == "CAT-NUM: species -> wing"
    assert off(model).empty


def test_a_selector_matches_on_all_of_its_fields(model):
    disabled = off(model.disable(source="species", kind="cat_num"))
    assert {"CAT-NUM: species -> wing", "CAT-NUM: species -> mass"} <= set(disabled.index)
    assert all("species" in sources for sources in disabled["sources"])
    assert "CAT-CAT" not in set(disabled["kind"])


def test_the_last_selector_to_match_decides(model):
    chosen = model.disable(target="wing").enable(source="species")
    assert chosen.associations.loc["CAT-NUM: species -> wing", "enabled"]
    assert "CAT-NUM: species -> wing" in off(chosen.disable(source="species")).index


def test_toggles_carry_over_to_a_fit_on_reordered_columns(model):
    chosen = model.disable("CAT-NUM: species -> mass").disable(source="island")
    refit = whyfill.fit(birds().iloc[:, ::-1], method=model.method, disabled=chosen.toggles)
    assert set(off(refit).index) == set(off(chosen).index)


def test_the_graph_has_an_edge_for_each_source():
    model = whyfill.fit(tariffs(), method="cascade").disable(source="meter", target="cost")
    graph, key = model.graph(), "CAT-NUM-NUM: tariff, usage -> cost"
    assert isinstance(graph, nx.MultiDiGraph)
    assert dict(graph.nodes(data="type")) == model.columns["type"].to_dict()
    assert graph.number_of_edges() == model.associations["sources"].map(len).sum()
    assert graph.has_edge("tariff", "cost", key)
    assert graph.edges["usage", "cost", key]["enabled"]
    assert not graph.edges["meter", "cost", "NUM-NUM: meter -> cost"]["enabled"]


@pytest.mark.parametrize(
    ("edges", "expected"),
    [
        ([], "two three x y z"),
        ([("z", "y", 0.5), ("y", "x", 0.5)], "two three z y x"),
        ([("z", "y", 0.9), ("y", "x", 0.3), ("x", "z", 0.8)], "two three x z y"),
        ([("x", "three", 1), ("three", "two", 1), ("two", "x", 0.1)], "two three x y z"),
    ],
    ids=["no edges", "a chain", "a cycle loses its weakest edge", "categories lead"],
)
def test_fill_order(edges, expected):
    numbers = dict.fromkeys("xyz", tuple(at + 0.5 for at in range(6)))
    schema, _ = learn_schema(pd.DataFrame({**numbers, "three": [*"abcabc"], "two": [*"ababab"]}))
    at, common = schema.position, {"error": 0, "support": 6, "description": ""}
    associations = [
        associate(schema.columns, Kind.NUM_NUM, [at(one)], at(other), strength=strength, **common)
        for one, other, strength in edges
    ]
    order = fill_order(schema.columns, associations)
    assert " ".join(schema.columns[place].name for place in order) == expected
