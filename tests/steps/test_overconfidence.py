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


def test_confidence_follows_what_is_left_of_eight_omics():
    rng = np.random.default_rng(0)
    label, rows = np.arange(1300) % 3, np.arange(1300)
    names = pd.Index([f"feature{number}" for number in range(60)])
    omics = {
        f"assay{number}": Omic(
            (
                rng.normal(size=(1300, 60)) + rng.normal(0, signal, (3, 60))[label] + rng.normal(size=60)
            ).astype("f"),
            names,
            rows,
        )
        for number, signal in enumerate(np.linspace(0.3, 0, 8))
    }
    samples = pd.DataFrame({"patient": rows, "label": np.array(list("ABC"))[label]})
    steps = [Prepare(), Encode(method="pca"), Classify(method="linear")]
    model = Model(steps).fit(Cohort(samples, omics), rows[:300])
    confidences = []
    for kept in (range(8), [0], [3], range(4, 8), [7]):
        given = Cohort(samples, {f"assay{number}": omics[f"assay{number}"] for number in kept})
        found = model.apply(given, rows[300:]).probabilities
        confidences.append(found.max(1).mean())
        assert confidences[-1] < (found.argmax(1) == label[300:]).mean() + 0.06
    assert confidences[0] > confidences[1] > 0.85 and confidences[1] > confidences[2] > confidences[4]
