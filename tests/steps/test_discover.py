from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import (
    Classify,
    Cluster,
    Cohort,
    Differential,
    Discover,
    Encode,
    InputError,
    Model,
    Prepare,
    cross_validate,
    load_model,
    save_model,
)
from deepautoglioma.cohort import Omic
from sklearn.metrics import adjusted_rand_score


def omic(values):
    names = pd.Index([f"F{number}" for number in range(values.shape[1])])
    return Omic(values.astype(np.float32), names, np.arange(len(values)))


def cloud(draw, size=150):
    """One cloud in five hidden dimensions, seen through 200 noisy features."""
    rng = np.random.default_rng(0)
    hidden = getattr(rng, draw)(size=(size, 5)) * [3, 2, 1, 1, 1]
    ids = [f"P{number:03}" for number in range(size)]
    values = hidden @ rng.normal(size=(5, 200)) + 2 * rng.normal(size=(size, 200))
    return Cohort(pd.DataFrame({"patient": ids}, ids), {"lipids": omic(values)})


@pytest.fixture(scope="module")
def model(cohort):
    blind = replace(cohort, samples=cohort.samples[["patient"]])
    return Model([Prepare(), Discover(), Classify(method="ridge")]).fit(blind)


def test_the_saved_model_calls_new_patients_by_the_planted_subtypes(model, new_cohort, tmp_path):
    save_model(model, tmp_path / "model.zip")
    loaded = load_model(tmp_path / "model.zip")
    calls = loaded.predict(new_cohort).table
    called = (calls["called"] == "yes").to_numpy()
    assert loaded.task == "discovery" and loaded.classes == ["C1", "C2", "C3"] and called.mean() > 0.8
    assert adjusted_rand_score(new_cohort.samples["label"][called], calls["subtype"][called]) > 0.9
    assert not hasattr(loaded.get("discover"), "evidence")


def test_outcomes_play_no_part_even_after_a_screen(cohort):
    def fitted(*steps):
        return Model([Prepare(), *steps, Discover(k=2, budget=50)]).fit(cohort).get("discover")

    screened = fitted(Differential())
    cohort = replace(cohort, samples=cohort.samples[["patient"]])
    assert np.array_equal(screened.evidence.x, fitted().evidence.x)


def test_an_omic_of_noise_counts_for_nothing(cohort):
    noise = omic(np.random.default_rng(0).normal(size=(len(cohort), 1500)))
    model = Model([Prepare(), Discover()])
    state = model.fit_transform(replace(cohort, omics=cohort.omics | {"noise": noise}))
    assert model.get("discover").structure_["noise"]["share"] < 0.02
    assert adjusted_rand_score(cohort.samples["label"], state.subtypes) > 0.95


@pytest.mark.parametrize(("draw", "k"), [("normal", 0), ("exponential", 2)])
def test_a_continuum_gives_no_call(draw, k):
    cohort = cloud(draw)
    model = Model([Prepare(), Discover(k=k), Classify(method="ridge")]).fit(cohort)
    calls = model.predict(cohort).table
    assert not model.get("discover").distinct
    assert (calls["called"] == "no").all() and calls["probability"].isna().all()
    assert calls["reason"].str.startswith("no distinct subtypes").mean() > 0.8


@pytest.mark.parametrize(("k", "size", "message"), [(1, 30, "no grouping"), (5, 30, "40"), (0, 15, "20")])
def test_impossible_requests(k, size, message):
    with pytest.raises(InputError, match=message):
        Model([Prepare(), Discover(k=k)]).fit(cloud("normal", size))


def test_it_is_neither_scored_nor_mixed_with_survival_subtypes(model, cohort):
    with pytest.raises(InputError, match="no truth"):
        cross_validate(model, cohort)
    with pytest.raises(InputError, match="already been through discover"):
        Model([Prepare(), Encode(method="pca"), Discover(), Cluster()]).fit(cohort)
