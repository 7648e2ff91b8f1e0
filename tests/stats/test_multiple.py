import numpy as np
from deepautoglioma.stats.multiple import fdr
from numpy.testing import assert_allclose


def test_matches_r_with_missing_values(patients, r):
    assert_allclose(fdr(patients.gappy**4)[:20], r["fdr"], rtol=1e-12)


def test_nothing_to_adjust():
    assert fdr([]).shape == (0,)
    assert np.isnan(fdr([np.nan])).all()
