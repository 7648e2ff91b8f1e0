import numpy as np
import pytest
from deepautoglioma.stats.resampling import corrected_t
from scipy import stats

SCORES = np.array([0.02, -0.01, 0.05, 0.03, 0.0, 0.04, 0.01, 0.02, -0.02, 0.06])


def test_without_overlap_it_is_the_plain_t_test():
    reference, found = stats.ttest_1samp(SCORES, 0), corrected_t(SCORES, 0)
    assert (found.low, found.high, found.p) == pytest.approx(
        (*reference.confidence_interval(), reference.pvalue)
    )


def test_overlap_scales_the_variance_as_nadeau_and_bengio_say():
    t = stats.ttest_1samp(SCORES, 0).statistic / np.sqrt(1 + 10 / 9)
    assert corrected_t(SCORES, 1 / 9).p == pytest.approx(2 * stats.t.sf(t, 9))


def test_folds_without_a_score_are_left_out():
    assert corrected_t([*SCORES, np.nan], 1 / 9) == corrected_t(SCORES, 1 / 9)
    assert np.isnan(corrected_t([0.3, np.nan], 1).low)


def test_identical_models_do_not_differ():
    assert corrected_t([0, 0, 0], 0.5).p == 1
