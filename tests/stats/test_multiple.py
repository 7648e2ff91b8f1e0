import numpy as np
from deepautoglioma.stats.multiple import fdr, passes_fdr
from numpy.testing import assert_allclose


def test_matches_r_with_missing_values(patients, r):
    assert_allclose(fdr(patients.gappy**4)[:20], r["fdr"], rtol=1e-12)


def test_nothing_to_adjust():
    assert fdr([]).shape == (0,)
    assert np.isnan(fdr([np.nan])).all()


def test_large_p_values_can_be_left_out():
    p = np.append(np.random.default_rng(0).random(1000) ** 3, [np.nan] * 500)
    passed = fdr(p) < 0.05
    assert 0 < passed.sum() < (p < 0.05).sum()
    assert np.array_equal(passes_fdr(p, 0.05), passed)
    assert_allclose(fdr(p[p < 0.05], 1000)[passed[p < 0.05]], fdr(p)[passed])
