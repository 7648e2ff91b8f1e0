import numpy as np
import pandas as pd
import pytest
from deepautoglioma.stats import association
from numpy.testing import assert_allclose
from scipy import stats


def test_rank_tests_match_r_with_ties_and_missing_values(patients, r):
    values = patients[["gappy"]].to_numpy()
    assert_allclose(association.rank_test(values, patients.site.to_numpy()), r["wilcoxon"])
    assert_allclose(association.rank_test(values, patients.group.to_numpy()), r["kruskal"])


def test_small_groups_get_the_exact_test(patients, r):
    found = association.compare_numbers(patients.strong[:20].to_numpy(), patients.site[:20].to_numpy())
    assert found == ("Wilcoxon (exact)", pytest.approx(r["wilcoxon exact"][0]))


def test_spearman_matches_scipy(patients):
    x, y = patients[["gappy", "strong", "binary"]].to_numpy(), patients[["time", "time", "gappy"]].to_numpy()
    expected = [stats.spearmanr(a, b, nan_policy="omit") for a, b in zip(x.T, y.T, strict=True)]
    assert_allclose(np.transpose(association.spearman(x, y)), np.array(expected, dtype=float))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("column", ["site", "group"])
def test_columns_that_cannot_be_tested(patients, column):
    groups = patients[column].to_numpy()
    flat = np.column_stack([np.ones(len(groups)), np.full(len(groups), np.nan)])
    one_group = patients.strong.where(groups == groups[0])
    assert np.isnan(association.rank_test(np.column_stack([flat, one_group]), groups)).all()
    assert np.isnan(association.spearman(flat, patients[["strong", "weak"]].to_numpy())).all()


def test_tables_match_r(patients, r):
    def test(rows, column, other="site"):
        return association.compare_counts(pd.crosstab(rows[column], rows[other]).to_numpy())

    assert test(patients, "group") == ("chi-squared", pytest.approx(r["chisq"][0]))
    assert test(patients, "binary") == ("chi-squared", pytest.approx(r["chisq"][1]))
    assert test(patients[:30], "binary") == ("Fisher (exact)", pytest.approx(r["fisher"][0]))
    assert test(patients[:30], "group", "binary") == (
        "Fisher (Monte Carlo)",
        pytest.approx(r["fisher"][1], abs=0.005),
    )


def test_predictability():
    assert association.predictability(np.array([[50, 0], [10, 0], [4, 36]])) == pytest.approx((0.96, 32 / 36))
    assert association.predictability(np.array([[45, 5], [45, 5]])) == (0.9, 0)
