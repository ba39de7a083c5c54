"""Models, results and explanations show well in a terminal and a notebook."""

from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.contract.checks import METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)

NAME, LABEL = "<b>cost</b> $x$ &amp;", '<img src=x onerror="alert(1)">'
OWN_TAGS = {"div", "p", "b", "table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    """The tags and the text that a browser would find."""

    def __init__(self, shown):
        super().__init__()
        self.tags, self.text = set(), ""
        self.html = shown._repr_html_()
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.text += data


def plans(price="price", dearer="pro"):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"plan": ["free", dearer] * 30, "unused": np.nan})
    frame[price] = np.rint(np.tile([10, 50], 30) + rng.normal(0, 3, 60))
    frame.loc[1, price] = frame.loc[3, "plan"] = np.nan
    return frame


def test_a_result_counts_its_cells_and_says_why_any_are_left(method):
    result = whyfill.impute(plans(), method=method)
    assert repr(result).splitlines() == [
        "Filled 2 of 62 missing cells, and left 60.",
        "        missing  filled  left",
        "plan          1       1     0",
        "unused       60       0    60",
        "price         1       1     0",
        "Left in unused: it has no observed values.",
    ]
    assert "it has no observed values" in Page(result).text


def test_a_complete_frame_says_so(method):
    result = whyfill.impute(plans().drop(columns="unused").dropna(), method=method)
    assert repr(result) == Page(result).text == "No cells were missing."


def test_a_model_lists_its_strongest_enabled_associations(method):
    model = whyfill.fit(plans(), method=method)
    assert repr(model).startswith(f"A {method} model of 3 columns, with ")
    for text in (repr(model), Page(model).text):
        assert "price differs by plan" in text
    without = repr(model.disable(target="price"))
    assert "disabled)" in without
    assert "price differs by plan" not in without


def test_a_model_with_nothing_to_list(method):
    model = whyfill.fit(plans()[["price"]], method=method)
    assert repr(model) == f"A {method} model of 1 column, with 0 associations."


def test_an_explanation_gives_the_value_its_interval_and_its_source(method):
    explanation = whyfill.impute(plans(), method=method).explain(1, "price")
    opening = f"price = {explanation.value:g} (likely {explanation.low:g} to {explanation.high:g})"
    for text in (str(explanation), Page(explanation).text):
        assert text.startswith(opening)
        assert "plan = pro" in text


def test_users_text_stays_text(method):
    frame = plans(NAME, LABEL)
    model = whyfill.fit(frame, method=method)
    result = model.impute(frame)
    for shown, expected in [
        (model, [NAME]),
        (result, [NAME]),
        (result.explain(1, NAME), [NAME, LABEL]),
        (result.explain(3, "plan"), [NAME, LABEL]),
    ]:
        page = Page(shown)
        assert page.tags <= OWN_TAGS
        assert all(text in page.text and text in repr(shown) for text in expected)
        assert "mathjax_ignore" in page.html
