import numpy as np
import pytest
from deepautoglioma.stats import axes
from deepautoglioma.stats.calibration import calibrate, fit_calibration, fit_stacking_factors
from deepautoglioma.stats.discriminant import discriminant
from deepautoglioma.stats.ridge import (
    logistic_regressions,
    ridge_regression,
    sparse_logistic_regression,
    tuned_logistic_regression,
)
from scipy.special import softmax
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression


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


@pytest.mark.parametrize("count", [2, 3])
def test_logistic_regression_minimises_the_penalised_multinomial_loss(classes, count):
    x, labels = classes[0], classes[1] % count
    weights = np.arange(90) % 4 / 2
    (_, coef), (_, intercept) = logistic_regressions(x, labels, np.array([np.ones(90), weights]), 0.5)
    error = (np.eye(count)[labels] - softmax(x @ coef + intercept, axis=1)) * weights[:, None]
    np.testing.assert_allclose(x.T @ error, 0.5 * (x**2).sum(1).mean() * coef, atol=0.05)
    np.testing.assert_allclose(error.sum(0), 0, atol=0.2)


def test_logistic_regression_matches_scikit_learn(classes):
    x, labels = classes
    (coef,), (intercept,) = logistic_regressions(x, labels, np.ones((1, 90)), 0.1)
    expected = LogisticRegression(C=10 / (x**2).sum(1).mean(), tol=1e-8).fit(x, labels).predict_proba(x)
    np.testing.assert_allclose(softmax(x @ coef + intercept, axis=1), expected, atol=3e-3)


def test_a_fit_that_sees_one_class_gives_the_others_no_chance(classes):
    x, labels = classes
    (coef,), (intercept,) = logistic_regressions(x, labels, (labels[None] == 1) * 1.0, 0.5)
    assert softmax(x @ coef + intercept, axis=1)[:, 1].min() > 0.95


def test_an_inner_fit_chooses_its_signature_without_the_samples_that_it_holds_out():
    rng = np.random.default_rng(0)
    x, labels = rng.normal(size=(100, 2000)), np.arange(100) % 2
    held_out = np.arange(100) // 20 == np.arange(-1, 5)[:, None]
    training = (x, labels, np.ones(100), held_out)
    coef, _ = sparse_logistic_regression(*training, tuned_logistic_regression(*training)[0])
    right = (x @ coef).argmax(2) == labels
    assert (coef.any(2).sum(1) == 100).all()
    assert right[~held_out].mean() > 0.95 and right[held_out].mean() < 0.65


def test_stacking_finds_the_true_factors_and_gives_noise_none():
    rng = np.random.default_rng(0)
    evidence = rng.normal(size=(3, 6000, 3))
    labels = (softmax(2 * evidence[0] + 0.5 * evidence[1], axis=1).cumsum(1) < rng.random((6000, 1))).sum(1)
    factors = fit_stacking_factors(evidence, labels, np.ones(6000), np.zeros(3), np.full(3, 1 / 3))
    np.testing.assert_allclose(factors, [2, 0.5, 0], atol=0.1)


def test_unshrunken_discriminant_matches_scikit_learn(classes):
    x, labels = classes
    coef, intercept = discriminant(x, labels, np.ones(90), np.zeros(1))
    expected = LinearDiscriminantAnalysis(solver="lsqr").fit(x, labels).predict_proba(x)
    np.testing.assert_allclose(softmax(x @ coef[0] + intercept[0], axis=1), expected, atol=1e-8)


@pytest.mark.parametrize("targets", [1, 2])
def test_ridge_regression_recovers_a_signal_and_shrinks_noise(targets):
    rng = np.random.default_rng(0)
    x, slopes, noise = (
        rng.normal(size=(200, 10)),
        rng.normal(size=(10, targets)),
        rng.normal(size=(200, targets)),
    )
    np.testing.assert_allclose(ridge_regression(x, x @ slopes + noise / 10), slopes, atol=0.05)
    among_noise = np.column_stack([x @ slopes[:, 0], 5 * noise, 5 * noise[::-1]])
    np.testing.assert_allclose(ridge_regression(x, among_noise)[:, 0], slopes[:, 0], atol=0.05)
    assert np.linalg.norm(ridge_regression(x, noise)) < np.linalg.norm(np.linalg.lstsq(x, noise)[0]) / 2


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
