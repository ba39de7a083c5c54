"""Small, awkward but ordinary frames get valid, explained fills from both methods.

Set WHYFILL_SEEDS to a number to run each frame on that many seeds.
"""

import os
import zlib

import numpy as np
import pytest

import whyfill
from tests.contract import awkward_dtypes, awkward_shapes, awkward_structure, awkward_values
from tests.contract.checks import (
    METHODS,
    assert_explained,
    assert_fills_belong,
    assert_only_gaps_changed,
    assert_same_frame,
    some_gaps,
)

pytestmark = pytest.mark.filterwarnings("error")

SEEDS = range(int(os.environ.get("WHYFILL_SEEDS", "1")))
# The cascade uses one association for a cell, and knows no formulas or lookups.
COMBINED_ONLY = {"total_is_product", "total_is_sum", "zip_gives_city", "group_specific_slopes"}
RUNS = [
    pytest.param(case, method, id=f"{case.__name__}-{method}")
    for group in (awkward_dtypes, awkward_shapes, awkward_values, awkward_structure)
    for case in group.CASES
    for method in METHODS
    if method == "combined" or case.__name__ not in COMBINED_ONLY
]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("case", "method"), RUNS)
def test_awkward_frame(case, method, seed):
    # Built twice, since a copy would share the lists held in cells.
    sample, twin = (
        case(np.random.default_rng([seed, zlib.crc32(case.__name__.encode())])) for _ in range(2)
    )
    result = whyfill.impute(twin.frame, method=method)

    before, after = sample.frame, result.data
    assert_same_frame(twin.frame, before)
    assert_only_gaps_changed(before, after)
    for at, name in enumerate(before.columns):
        if name not in sample.may_stay_missing:
            assert after.iloc[:, at].notna().all(), name
        if name not in sample.may_be_new:
            assert_fills_belong(before.iloc[:, at], after.iloc[:, at])
    if sample.verify:
        sample.verify(after)
    assert len(result.cells) == before.isna().to_numpy().sum()
    for position, name in some_gaps(before, 2):
        assert_explained(result, position, name)
