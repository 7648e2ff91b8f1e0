"""The default classifier keeps up with whichever of its members suits the classes."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Cohort, Encode, Model, Prepare
from deepautoglioma.cohort import Omic
from deepautoglioma.steps.stacking import MEMBERS

TRAIN, TEST, CPGS = np.arange(400), np.arange(400, 1400), 120


def cohort_of(values, labels):
    samples = pd.DataFrame({"patient": np.arange(len(labels)), "label": np.array(list("ABCD"))[labels]})
    names = pd.Index([f"cg{number}" for number in range(CPGS)])
    betas = (0.5 + 0.01 * values).astype(np.float32)
    return Cohort(samples, {"methylation": Omic(betas, names, np.arange(len(labels)))})


def measured(programmes, rng):
    loadings = rng.normal(size=(programmes.shape[1], CPGS))
    return programmes @ loadings + rng.normal(size=(len(programmes), CPGS))


@pytest.fixture(scope="module")
def uneven():
    """Unequal classes cut from a skewed continuum by nearest centroid, so none has a Gaussian shape."""
    rng = np.random.default_rng(0)
    programmes = rng.exponential(size=(1400, 4))
    centroids = np.array([[0.3, 0.3, 1, 1], [1, 0.2, 1, 1], [0.2, 1, 1, 1], [2, 2, 1, 1]])
    labels = ((programmes[:, None] - centroids) ** 2).sum(2).argmin(1)
    return cohort_of(measured(programmes, rng), labels)


@pytest.fixture(scope="module")
def crossed():
    """The class is whether two programmes agree, so both classes have the same mean."""
    rng = np.random.default_rng(0)
    signs = rng.choice([-1, 1], (1400, 2))
    programmes = np.column_stack([signs + rng.normal(0, 0.3, signs.shape), rng.normal(size=(1400, 2))])
    return cohort_of(measured(programmes, rng), (signs[:, 0] == signs[:, 1]).astype(int))


def fitted(cohort, method, latent=16):
    steps = [Prepare(), Encode(method="pca", latent=latent), Classify(method=method)]
    return Model(steps).fit(cohort, TRAIN)


def accuracy(model, cohort):
    named = np.array(model.classes)[model.apply(cohort, TEST).probabilities.argmax(1)]
    return (named == cohort.samples["label"].to_numpy()[TEST]).mean()


def shares(model):
    return dict(zip(MEMBERS, model.get("classify").weights_["shares"], strict=False))


@pytest.mark.parametrize("method", ["linear", pytest.param("cnn", marks=pytest.mark.slow)])
def test_the_stack_matches_logistic_regression_where_the_discriminant_fails(uneven, method):
    own, ridge, discriminant = (
        accuracy(fitted(uneven, m), uneven) for m in (method, "ridge", "discriminant")
    )
    assert discriminant < ridge - 0.02
    assert own > ridge - 0.01


def test_logistic_regression_on_latent_features_beats_the_discriminant_there(uneven):
    logistic, discriminant = (accuracy(fitted(uneven, m), uneven) for m in ("logistic", "discriminant"))
    assert logistic > discriminant + 0.015


def test_a_class_that_the_latent_features_lose_is_still_found_and_explained():
    rng = np.random.default_rng(0)
    labels = (rng.random(1400) < 0.3).astype(int)
    values = measured(rng.normal(size=(1400, 4)), rng)
    values[:, :3] += 4 * labels[:, None]
    cohort = cohort_of(values, labels)
    model = fitted(cohort, "linear", latent=2)
    assert accuracy(fitted(cohort, "discriminant", latent=2), cohort) < 0.75
    assert accuracy(model, cohort) > 0.95
    state, classify = model.apply(cohort, TEST[:1]), model.get("classify")
    gradient = classify.gradient(state, classify.panel(state).read(state), np.array([1]))["methylation"][0]
    assert set(np.argsort(-gradient)[:3]) == {0, 1, 2}


@pytest.mark.slow
def test_the_network_wins_where_no_plane_separates_the_classes(crossed):
    model = fitted(crossed, "cnn")
    assert accuracy(model, crossed) > 0.95
    assert shares(model)["network"] > 0.8
    assert max(accuracy(fitted(crossed, method), crossed) for method in ("linear", "ridge")) < 0.7


@pytest.mark.slow
def test_a_network_that_learns_nothing_changes_no_probability(uneven):
    steps = [Prepare(), Encode(method="pca", latent=16), Classify(learning_rate=1e-9)]
    untrained, linear = Model(steps).fit(uneven, TRAIN), fitted(uneven, "linear")
    assert shares(untrained)["network"] < 0.05
    found, expected = (model.apply(uneven, TEST).probabilities for model in (untrained, linear))
    assert np.abs(found - expected).mean() < 0.01
