import numpy as np
import pytest
from deepautoglioma.stats.beta_mixture import fit_beta_mixtures
from numpy.testing import assert_allclose
from scipy import stats


def test_states_are_recovered_despite_missing_values():
    random = np.random.default_rng(0)
    truth = random.choice(3, 500, p=[0.5, 0.3, 0.2])
    means = np.array([[0.3, 0.3, 0.3], [0.1, 0.7, 0.7], [0.1, 0.5, 0.9]])[:, truth]
    betas = random.beta(40 * means, 40 * (1 - means))
    betas[:, :50] = np.nan
    fit = fit_beta_mixtures(betas)
    assert list(fit.n_states) == [1, 2, 3]
    assert_allclose(fit.mean, [[0.3, np.nan, np.nan], [0.1, 0.7, np.nan], [0.1, 0.5, 0.9]], atol=0.02)
    assert_allclose(fit.share[2], np.bincount(truth[50:]) / 450, atol=0.01)


def test_one_state_is_scipys_maximum_likelihood_fit():
    betas = np.random.default_rng(1).beta(2, 9, (1, 300))
    fit = fit_beta_mixtures(betas)
    a, b, *_ = stats.beta.fit(betas[0], floc=0, fscale=1)
    assert_allclose([fit.a[0, 0], fit.b[0, 0]], [a, b], rtol=1e-4)
    assert_allclose(fit.log_density(betas)[0, 0], stats.beta.logpdf(betas[0], a, b), atol=1e-3)


@pytest.mark.filterwarnings("error")
def test_zeros_ones_and_constants():
    fit = fit_beta_mixtures(np.array([np.repeat([0.0, 1.0], 20), np.full(40, 0.4), np.zeros(40)]))
    assert list(fit.n_states) == [2, 1, 1]
    assert_allclose(fit.mean[:, 0], [0, 0.4, 0], atol=0.02)
