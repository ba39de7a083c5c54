"""Bad input gets an error that names the cause and the remedy."""

import numpy as np
import pandas as pd
import pytest

import whyfill
from tests.contract.checks import METHODS
from whyfill.columns.table import MOST_COLUMNS

FRAME = pd.DataFrame(
    {"plan": ["free", "pro"] * 4, "seats": [1, 5, 1, 5, 1, 5, None, None]}, index=[*"abcdeffg"]
)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (np.ones((2, 2)), r"not ndarray.*pandas\.DataFrame\(data\)"),
        (FRAME["seats"], r"not Series.*to_frame"),
        (None, "needs a DataFrame, not NoneType"),
    ],
)
def test_something_that_is_not_a_frame(given, message):
    with pytest.raises(TypeError, match=message):
        whyfill.impute(given)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"metod": "cascade"}, TypeError, "Unknown option 'metod'. Did you mean 'method'?"),
        ({"method": "forest"}, ValueError, "Unknown method 'forest'.*'combined' or 'cascade'"),
        ({"columns": ["seat"]}, ValueError, "'seat' in columns. Did you mean 'seats'?"),
        ({"ignore": ["zzz"]}, KeyError, "'zzz' in ignore. The columns are 'plan', 'seats'"),
        ({"types": {"pan": "TEXT"}}, ValueError, "'pan' in types"),
        ({"types": {"plan": "WORD"}}, ValueError, "Unknown type 'WORD' for 'plan'.*CAT_TEXT"),
        ({"na_values": {"set": [0]}}, ValueError, "'set' in na_values"),
        ({"disabled": [{"source": "plans"}]}, ValueError, "'plans' in source. Did you mean"),
        ({"disabled": [{"from": "plan"}]}, ValueError, "keys id, source, target, kind"),
        ({"disabled": [{"kind": "NUM"}]}, ValueError, "Unknown kind 'NUM'. The kinds are CAT-CAT"),
        ({"seed": -1}, ValueError, "seed must be a whole number"),
    ],
)
def test_an_unknown_option_or_column(options, error, message):
    with pytest.raises(error, match=message):
        whyfill.fit(FRAME, **options)


def test_repeated_column_names():
    with pytest.raises(ValueError, match=r"'a' is repeated\. Rename or drop"):
        whyfill.impute(FRAME.set_axis(["a", "a"], axis=1))


def test_too_many_columns():
    with pytest.raises(ValueError, match=f"the limit is {MOST_COLUMNS:,}. Select.*transposed"):
        whyfill.impute(pd.DataFrame(np.zeros((3, MOST_COLUMNS + 1))))


@pytest.mark.parametrize("method", METHODS)
class TestAfterFitting:
    def test_an_ambiguous_row_label(self, method):
        result = whyfill.impute(FRAME, method=method)
        with pytest.raises(ValueError, match=r"'f' is ambiguous: 2 rows.*position=.*\[5, 6\]"):
            result.explain("f", "seats")
        assert result.explain(position=6, column="seats").row == "f"

    @pytest.mark.parametrize(
        ("cell", "error", "message"),
        [
            ({"row": "z", "column": "seats"}, KeyError, "No row is labelled 'z'"),
            ({"row": "g", "column": "seat"}, KeyError, "Did you mean 'seats'?"),
            ({"row": "a", "column": "seats"}, ValueError, "was observed.*result.cells"),
            ({"position": 8, "column": "seats"}, IndexError, "which has 8"),
            ({"row": "g"}, TypeError, r"Name the cell as \(row, column\)"),
        ],
    )
    def test_a_cell_that_cannot_be_explained(self, method, cell, error, message):
        with pytest.raises(error, match=message):
            whyfill.impute(FRAME, method=method).explain(**cell)

    def test_an_override_that_the_column_cannot_hold(self, method):
        with pytest.raises(ValueError, match="Cannot put 'many' in column 'seats'"):
            whyfill.impute(FRAME, method=method).override("g", "seats", "many")

    def test_an_unknown_association(self, method):
        with pytest.raises(ValueError, match="That is a column: write source='plan'"):
            whyfill.fit(FRAME, method=method).disable("plan")

    def test_rows_with_none_of_the_models_columns(self, method):
        with pytest.raises(ValueError, match=r"none of the model's columns.*Rename"):
            whyfill.fit(FRAME, method=method).impute(FRAME.add_prefix("new_"))
