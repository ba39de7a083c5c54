import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import whyfill
from tests.evaluation.tables import people

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.filterwarnings("ignore")
def test_agrees_with_statsmodels():
    from statsmodels.imputation.mice import MICE, MICEData
    from statsmodels.regression.linear_model import OLS

    holed = whyfill.hide(people()[["income", "age", "children"]], 0.3)
    chained = MICE("income ~ age + children", OLS, MICEData(holed), n_skip=0)
    theirs, fits = chained.fit(n_burnin=1, n_imputations=4), chained.results_list
    ours = whyfill.pool([fit.params for fit in fits], [fit.cov_params() for fit in fits])
    assert ours.estimate.index.tolist() == ["Intercept", "age", "children"]
    assert_allclose(ours.estimate, theirs.params)
    assert_allclose(ours.std_error, theirs.bse)
    # statsmodels reports the fraction without the correction for a finite number of draws.
    share = theirs.frac_miss_info
    assert_allclose(ours.missing_information, share + (1 - share) * 2 / (ours.df + 3))


def test_an_example_worked_by_hand():
    # Within 8/3 and between 1, so the total is 8/3 + 4/3 and the gaps' share is a third.
    pooled = whyfill.pool([10, 11, 12], [2, 3, 3])
    assert (pooled.estimate, pooled.std_error, pooled.df) == pytest.approx((11, 2, 18))
    assert (pooled.low, pooled.high) == pytest.approx(stats.t.interval(0.95, 18, 11, 2))
    assert pooled.p_value == pytest.approx(2 * stats.t.sf(5.5, 18))
    assert pooled.missing_information == pytest.approx((0.5 + 2 / 21) / 1.5)
    # Barnard and Rubin: the observed degrees of freedom are 10/12 × 9 × 2/3 = 5.
    small = whyfill.pool([10, 11, 12], [2, 3, 3], complete_df=9, confidence=0.8)
    assert small.df == pytest.approx(18 * 5 / 23)
    assert small.high == pytest.approx(stats.t.ppf(0.9, 90 / 23, 11, 2))


def test_identical_draws_give_the_complete_analysis():
    pooled = whyfill.pool([3.0] * 5, [4.0] * 5)
    assert (pooled.low, pooled.high) == pytest.approx(stats.norm.interval(0.95, 3, 2))
    assert pooled.missing_information == 0
    assert whyfill.pool([3.0] * 5, [0.0] * 5).low == 3


def test_vectors_pool_as_their_elements_do_even_when_square():
    estimates, variances = np.random.default_rng(0).random((2, 3, 3))
    together = whyfill.pool(estimates, variances).to_frame()
    apart = [whyfill.pool(*pair).to_frame() for pair in zip(estimates.T, variances.T, strict=True)]
    assert_allclose(together, pd.concat(apart))
    assert_allclose(together, whyfill.pool(estimates, map(np.diag, variances)).to_frame())


def test_series_are_matched_by_name():
    estimates = [pd.Series({"a": 1, "<b>": 10}), pd.Series({"<b>": 10, "a": 1})]
    pooled = whyfill.pool(estimates, pd.DataFrame({"<b>": [9, 9], "a": [4, 4]}))
    assert pooled.estimate.to_dict() == {"a": 1, "<b>": 10}
    assert pooled.std_error.to_dict() == {"a": 2, "<b>": 3}
    assert "&lt;b&gt;" in pooled._repr_html_()


@pytest.mark.parametrize(
    ("estimates", "variances", "message"),
    [
        (1.0, 1.0, "two or more"),
        ([1, 2, 3], [1, 1], "got 3 and 2"),
        ([[1, 2], [1, 2]], [1, 1], "variances to match"),
        ([1, np.nan], [1, 1], "missing or infinite"),
        ([1, 2], [1, -1], "negative"),
        ([pd.Series({"a": 1}), pd.Series({"b": 1})], [[1], [1]], "same terms"),
    ],
)
def test_bad_input_names_the_cause(estimates, variances, message):
    with pytest.raises(ValueError, match=message):
        whyfill.pool(estimates, variances)
