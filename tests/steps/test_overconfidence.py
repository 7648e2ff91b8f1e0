"""Two classes that do not differ are not told apart with confidence, though a third stands out."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Cohort, Differential, Encode, Model, Prepare
from deepautoglioma.cohort import Omic


def two_alike(seed, features=20_000):
    """120 patients to train on, then 180 to call."""
    label = np.arange(300) % 3
    values = np.random.default_rng(seed).standard_normal((300, features), np.float32)
    values[label == 0, :500] += 1.5
    samples = pd.DataFrame({"patient": np.arange(300), "label": np.array(list("ABC"))[label]})
    names = pd.Index([f"cg{number}" for number in range(features)])
    return Cohort(samples, {"methylation": Omic(0.5 + 0.05 * values, names, np.arange(300))})


@pytest.mark.parametrize(
    "method",
    ["ridge", "svm", "forest", "discriminant", "linear", pytest.param("cnn", marks=pytest.mark.slow)],
)
def test_only_the_class_that_differs_is_called(method):
    cohort, classify = two_alike(0), Classify(method=method)
    model = Model([Prepare(), Differential(), *[Encode(method="pca")] * classify.on_latent, classify])
    found = model.fit(cohort, np.arange(120)).apply(cohort, np.arange(120, 300)).probabilities
    assert (found[::3, 0] > 0.8).mean() > 0.95
    assert found[:, 1:].max() < 0.7
