from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import Model, Prepare, load_model, save_model
from deepautoglioma.steps.digests import TOGETHER, _patterns, seen


@pytest.fixture(scope="module")
def model(large, tmp_path_factory):
    """Trained on the first 150 of 200 patients."""
    path = tmp_path_factory.mktemp("digests") / "model.zip"
    save_model(Model([Prepare()]).fit(large.cohort, np.arange(150)), path)
    return load_model(path)


def some_features(omic, share):
    columns = np.random.default_rng(0).permutation(len(omic.features))[: int(share * len(omic.features))]
    return replace(
        omic, values=np.ascontiguousarray(omic.values[:, columns]), features=omic.features[columns]
    )


def per_million(values):
    counts = 2.0**values - 1
    return np.log2(counts / counts.sum(1, keepdims=True) * 1e6 + 1)


@pytest.mark.parametrize(
    ("name", "change", "share"),
    [
        ("expression", lambda values: values, 0.6),
        ("expression", lambda values: values.round(1), 1),
        ("expression", per_million, 1),
        ("expression", lambda values: values * np.log(2), 1),
        ("methylation", lambda values: values, 0.7),
        ("methylation", lambda values: values.round(2), 1),
        ("methylation", lambda values: values.round(3), 1),
    ],
)
def test_just_the_training_samples_are_known_again(model, large, changed, name, change, share):
    cohort = replace(large.cohort, omics={name: some_features(large.cohort.omics[name], share)})
    cohort = replace(changed(cohort, change), samples=cohort.samples.rename(index="new-{}".format))
    trained = (np.arange(200) < 150) & cohort.omics[name].present
    np.testing.assert_array_equal(seen(model.steps, model.apply(cohort)), trained)
    assert seen(model.steps, model.apply(cohort, np.flatnonzero(trained)[:1])).all()


def test_a_new_centred_cohort_is_not_taken_for_a_centred_training_cohort(large, unseen, changed):
    old, new = (changed(c, lambda values: values - np.nanmean(values, 0)) for c in (large.cohort, unseen))
    model = Model([Prepare(omics="expression")]).fit(old)
    assert not seen(model.steps, model.apply(new)).any()
    np.testing.assert_array_equal(seen(model.steps, model.apply(old)), old.omics["expression"].present)


def test_far_more_patterns_fit_a_digest_than_there_are_patients(model):
    digest = model.get("prepare").omics_["methylation"]["digest"]
    guesses = np.random.default_rng(0).random((100_000, TOGETHER), np.float32)
    patterns, _ = _patterns(guesses, "absolute", digest["columns"][:TOGETHER])
    bits = np.unpackbits(digest["bits"])
    assert bits[patterns % np.uint64(len(bits))].mean() == pytest.approx(1 / 16, rel=0.1)


def test_a_model_without_digests_cannot_tell(cohort):
    model = Model([Prepare()]).fit(cohort)
    for learnt in model.get("prepare").omics_.values():
        del learnt["digest"]
    assert seen(model.steps, model.apply(cohort)) is None
