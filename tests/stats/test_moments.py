import numpy as np
from deepautoglioma.stats.moments import moments
from scipy.stats import f_oneway


def test_anova_matches_scipy_with_missing_values_and_a_subset_of_rows():
    rng = np.random.default_rng(0)
    matrix = rng.normal(8, 1, (50, 30)).astype(np.float32)
    matrix[rng.random(matrix.shape) < 0.1] = np.nan
    rows, groups = rng.permutation(50)[:40], np.arange(40) % 3
    found = moments(matrix, rows, groups)
    expected = f_oneway(*(matrix[rows[groups == k]].astype(float) for k in range(3)), nan_policy="omit")
    np.testing.assert_allclose(found.anova(), [expected.statistic, expected.pvalue], rtol=1e-8)
    np.testing.assert_allclose(found.overall_sd, np.nanstd(matrix[rows].astype(float), axis=0, ddof=1))


def test_constant_and_empty_features_have_no_p_value():
    matrix = np.column_stack([np.full(10, 3.3), np.full(10, np.nan)])
    assert np.isnan(moments(matrix, np.arange(10), np.arange(10) % 2).anova()[1]).all()
