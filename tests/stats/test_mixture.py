import numpy as np
import pytest
from deepautoglioma.stats import mixture
from deepautoglioma.stats.separation import one_cloud_test, separations
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture


def groups(centres, size=60):
    truth = np.repeat(np.arange(len(centres)), size)
    return np.array(centres, float)[truth] + np.random.default_rng(0).normal(size=(len(truth), 2)), truth


def test_the_mixture_is_scikit_learns(monkeypatch):
    for name, value in (("SHRINKAGE", 0), ("SETTLED", 1e-9), ("ROUNDS", 1000)):
        monkeypatch.setattr(mixture, name, value)
    x, truth = groups([(0, 0), (3, 0), (0, 4)])
    ours = mixture.fit_mixture(x, truth)
    theirs = GaussianMixture(3, covariance_type="tied", means_init=ours.means + 0.2, tol=1e-12, max_iter=1000)
    theirs.set_params(random_state=0).fit(x)
    assert ours.means == pytest.approx(theirs.means_, abs=1e-3)
    assert ours.precision == pytest.approx(theirs.precisions_, abs=1e-3)
    assert ours.log_likelihood(x) == pytest.approx(theirs.score(x), abs=1e-4)
    assert (ours.groups(x) == theirs.predict(x)).all()


def test_the_consensus_is_clean_only_at_the_true_number():
    x, truth = groups([(0, 0), (9, 0), (4.5, 8)], 30)
    right, too_many = mixture.consensus_clusterings(x, [3, 5], np.random.default_rng(0))
    assert (right.matrix == (truth[:, None] == truth)).all() and (right.overlaps == 1).all()
    assert adjusted_rand_score(truth, right.mixture.groups(x)) == 1
    assert right.ambiguous == 0 < too_many.ambiguous and too_many.overlaps.mean(0).min() < 0.75


def test_a_valley_is_the_z_score_of_its_counts():
    x = np.repeat([0.0, 2, 4, 5, 6, 8, 10], [30, 5, 2, 1, 2, 5, 20])[:, None]
    fitted = mixture.Mixture(np.array([[0.0], [10]]), np.eye(1), np.array([0.5, 0.5]))
    assert separations(x, fitted) == pytest.approx([(20 - 3) / np.sqrt(20 + 3)])


def test_groups_are_told_from_a_cloud():
    x = groups([(0, 0), (6, 0)])[0]
    assert one_cloud_test(x, [2, 3], np.random.default_rng(0), clouds=39).p == 1 / 40
