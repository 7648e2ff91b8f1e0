"""Work that a fold's variants share, or that is cut short in a large cohort, changes no answer."""

import numpy as np
import pytest
from deepautoglioma import Classify, Cluster, Differential, Encode, Model, Prepare, Survival
from deepautoglioma.steps import cluster, encode, heads
from deepautoglioma.steps.memo import Memo
from deepautoglioma.steps.panel import AXES_FOR_FILLING


def test_a_memo_repeats_work_only_for_other_objects_or_values():
    memo, large = Memo(), np.zeros(3)
    first = memo.get("work", object, (large,), (np.arange(3),))
    assert memo.get("work", object, (large,), (np.arange(3),)) is first
    second = memo.get("work", object, (large,), (np.arange(4),))
    assert second is not first
    assert memo.get("work", object, (large.copy(),), (np.arange(4),)) is not second


def test_variants_fitted_together_equal_those_fitted_alone(cohort, new_cohort):
    endings = [
        [Encode(method="pca"), Classify(method="linear")],
        [Encode(method="pca", latent=4), Classify(method="linear")],
        [Encode(method="pca", budget=50), Classify(method="linear")],
        [Classify(method="ridge")],
        [Classify(method="forest")],
    ]
    cache = {}
    for ending in endings:
        together, alone = (
            Model([Prepare(), Differential(), *ending]).fit(cohort, cache=own).apply(new_cohort)
            for own in (cache, None)
        )
        assert np.array_equal(together.probabilities, alone.probabilities)


def test_a_classifier_of_features_is_not_given_the_latent_ones_when_they_share_a_panel(cohort, monkeypatch):
    monkeypatch.setattr(encode, "AXES_PER_OMIC", AXES_FOR_FILLING)
    cache = {}
    for method in ("linear", "ridge"):
        model = Model([Prepare(omics="expression"), Encode(method="pca"), Classify(method=method)])
        model = model.fit(cohort, cache=cache)
    assert len(model.get("classify").centre_) == sum(map(len, model.get("classify").panel_.columns.values()))


def test_a_large_cohorts_svm_and_silhouette_agree_with_the_exact_ones(cohort, new_cohort, monkeypatch):
    recipe = Model([Prepare(), Encode(method="pca"), Survival(), Cluster(), Classify(method="svm")])
    exact = recipe.recipe().fit(cohort)
    monkeypatch.setattr(heads, "MOST_FOR_KERNEL", 0)
    monkeypatch.setattr(cluster, "MOST_FOR_SILHOUETTE", 60)
    quick = recipe.recipe().fit(cohort)
    silhouettes = [model.get("cluster").choice_["silhouette"] for model in (exact, quick)]
    assert silhouettes[1] == pytest.approx(silhouettes[0], abs=0.1)
    assert silhouettes[1] != silhouettes[0]
    first, second = (model.apply(new_cohort).probabilities for model in (exact, quick))
    assert np.abs(first - second).mean() < 0.02
