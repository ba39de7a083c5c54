"""Intervals and probabilities mean what they say. Bounds allow for sampling noise."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.combined.planted import generator, holed

ROWS = 5000


def cells_of(truth, column):
    gappy = holed(truth, rate=0.3)
    cells = whyfill.impute(gappy).cells
    cells = cells[cells["column"] == column].set_index("row")
    return cells.assign(truth=truth[column], informed=gappy["x"].notna())


@pytest.mark.parametrize("shape", [lambda y: y, np.exp, lambda y: (3 * y).round()])
def test_intervals_hold_nine_in_ten_and_narrow_where_the_row_says_more(shape):
    rng = generator()
    x = rng.normal(size=ROWS)
    cells = cells_of(pd.DataFrame({"x": x, "y": shape(x + rng.normal(0, 0.4, ROWS))}), "y")
    cells["held"] = cells["truth"].between(cells["low"], cells["high"])
    assert 0.86 <= cells["held"].mean() <= 0.94
    assert cells.groupby("informed")["held"].mean().min() > 0.82
    widths = (cells["high"] - cells["low"]).astype(float).groupby(cells["informed"]).median()
    assert widths[True] < 0.6 * widths[False]


def labelled_cells(seed):
    rng = generator(seed)
    x = rng.normal(size=ROWS)
    logits = np.outer(x, [-1.5, 0, 1.5]) + rng.gumbel(size=(ROWS, 3))
    return cells_of(pd.DataFrame({"x": x, "y": np.array(list("abc"))[logits.argmax(axis=1)]}), "y")


def test_labels_are_right_as_often_as_their_probability_says():
    # One table's band is off by 0.03 from sampling alone, so several are pooled.
    cells = pd.concat(map(labelled_cells, range(2, 14)), ignore_index=True)
    cells["right"] = cells["value"] == cells["truth"]
    bands = cells.groupby(pd.cut(cells["probability"], [0, 0.5, 0.7, 1]), observed=False)
    np.testing.assert_allclose(bands["right"].mean(), bands["probability"].mean(), atol=0.06)
