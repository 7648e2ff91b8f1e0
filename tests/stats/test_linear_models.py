import numpy as np
import pytest
from deepautoglioma.stats import axes
from deepautoglioma.stats.calibration import calibrate, fit_calibration
from deepautoglioma.stats.discriminant import discriminant
from deepautoglioma.stats.ridge import logistic_regression, ridge_regression
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression, RidgeCV


@pytest.fixture
def classes():
    rng = np.random.default_rng(0)
    labels = np.arange(90) % 3
    return rng.normal(size=(90, 8)) + rng.normal(size=(3, 8))[labels] / 2, labels


def factor_data(samples, features, seed=0):
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(samples, 2)) * [3, 2]
    loadings = rng.normal(size=(2, features)) * (np.arange(features) < features // 2)
    x = factors @ loadings + rng.normal(size=(samples, features))
    return (x - x.mean(0)).astype(np.float32), factors


def test_logistic_regression_matches_scikit_learn(classes):
    x, labels = classes
    design = np.column_stack([x, np.ones(90)])
    coef = logistic_regression(design, np.eye(3)[labels].T, np.ones((1, 90)), 4.0, np.zeros((1, 3, 9)))
    expected = LogisticRegression(C=1 / 4.0, tol=1e-9).fit(x, labels).predict_proba(x)
    np.testing.assert_allclose(softmax(design @ coef[0].T, axis=1), expected, atol=2e-3)


def test_unshrunken_discriminant_matches_scikit_learn(classes):
    x, labels = classes
    coef, intercept = discriminant(x, labels, np.ones(90), np.zeros(1))
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(x, labels).predict_proba(x)
    np.testing.assert_allclose(softmax(x @ coef[0] + intercept[0], axis=1), expected, atol=1e-8)


def test_ridge_regression_matches_scikit_learn():
    x, factors = factor_data(40, 10)
    x, y = x.astype(float), factors - factors.mean(0)
    expected = RidgeCV((x**2).sum() / 10 * 10.0 ** np.arange(-2, 4.1, 0.5)).fit(x, y)
    np.testing.assert_allclose(ridge_regression(x, y), expected.coef_.T, atol=1e-5)


@pytest.mark.parametrize(("shape", "most_exact"), [((30, 80), 1000), ((80, 30), 1000), ((80, 90), 10)])
def test_principal_axes_match_scikit_learn(shape, most_exact, monkeypatch):
    monkeypatch.setattr(axes, "MAX_EXACT", most_exact)
    x, _ = factor_data(*shape)
    overlap = PCA(2).fit(x).components_ @ axes.principal_axes(x, 2)
    np.testing.assert_allclose(np.abs(overlap), np.eye(2), atol=1e-3)


def test_icluster_recovers_the_factors_and_drops_idle_features():
    x, factors = factor_data(400, 60)
    to_factors = axes.icluster_map(x, 2)
    residual = np.linalg.lstsq(x @ to_factors, factors - factors.mean(0), rcond=None)[1]
    assert (residual / (400 * factors.var(0)) < 0.05).all()
    assert (to_factors[30:] == 0).mean() > 0.5 > (to_factors[:30] == 0).mean()


def test_calibration_undoes_overconfidence_and_allows_for_missingness():
    rng = np.random.default_rng(0)
    missingness = (np.arange(6000) % 2)[:, None]
    logits = rng.normal(0, 4, (6000, 3))
    truth = softmax(logits * np.where(missingness, 0.1, 0.5), axis=1)
    labels = (truth.cumsum(1) < rng.random((6000, 1))).sum(1)
    slopes = fit_calibration(logits, missingness, labels, np.ones(6000), np.zeros(3))
    assert np.abs(calibrate(logits, missingness, np.zeros(3), slopes) - truth).mean() < 0.01
