"""Batch correction, on simulated cohorts to which a platform's bias is added."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import Classify, Encode, Model, Prepare, load_model, save_model
from deepautoglioma.cohort import Omic
from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.batch import by_size, linked_by_class, shares_of_offsets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score


def on_platforms(cohort, batch):
    """The cohort's expression, with a bias in each gene for the samples of batches 1 and 2."""
    omic = cohort.omics["expression"]
    rows = np.flatnonzero(omic.present)
    bias = np.random.default_rng(1).normal(0, 1.5, (3, len(omic.features))) * [[0], [1], [1]]
    values = (omic.values[omic.rows[rows]] + bias[batch[rows]]).astype(np.float32)
    samples = cohort.samples.iloc[rows]
    return replace(
        cohort,
        samples=samples,
        omics={"expression": Omic(values, omic.features, np.arange(len(rows)))},
        clinical=cohort.clinical.iloc[rows],
        batches=pd.DataFrame({"expression": np.array(list("ABC"), object)[batch[rows]]}, samples.index),
    )


def chain():
    return Model([Prepare(), Encode(method="pca"), Classify(method="ridge")])


def corrected(model, cohort):
    inputs = model.apply(cohort).inputs["expression"]
    return inputs.take(np.flatnonzero(inputs.kept))


def without_labels(cohort):
    return replace(cohort, samples=cohort.samples.drop(columns="label"))


@pytest.fixture(scope="module")
def merged(large):
    return on_platforms(large.cohort, np.arange(len(large.cohort)) % 3)


@pytest.fixture(scope="module")
def fitted(merged):
    return chain().fit(merged)


def test_the_step_is_added_only_to_cohorts_with_batches(fitted, merged):
    assert [step.role for step in fitted.steps[:3]] == ["prepare", "batches", "controls"]
    assert not fitted.recipe().fit(replace(merged, batches=pd.DataFrame())).get("batches")


def test_without_labels_clusters_follow_the_subtypes_and_not_the_batches(merged):
    def clusters(cohort):
        x = corrected(Model([Prepare()]).fit(cohort), cohort)
        x -= x.mean(0)
        return KMeans(3, n_init=5, random_state=0).fit_predict(x @ principal_axes(x, 10))

    unlabelled = without_labels(merged)
    assert adjusted_rand_score(merged.batch, clusters(replace(unlabelled, batches=pd.DataFrame()))) > 0.9
    found = clusters(unlabelled)
    assert adjusted_rand_score(merged.batch, found) < 0.05
    assert adjusted_rand_score(merged.samples["label"], found) > 0.6


@pytest.mark.parametrize("labelled", [True, False])
def test_a_batch_of_one_class_is_not_pulled_to_the_average(large, labelled):
    labels = large.cohort.samples["label"]
    apart = (labels == labels.iloc[0]).to_numpy() & (np.arange(len(labels)) % 5 < 2)
    cohort = on_platforms(large.cohort, apart.astype(int))
    x = corrected(Model([Prepare()]).fit(cohort if labelled else without_labels(cohort)), cohort)
    small, alike = (cohort.batch == "B").to_numpy(), (cohort.samples["label"] == labels.iloc[0]).to_numpy()
    real = x[alike & ~small].mean(0) - x[~small].mean(0)
    kept = (x[small].mean(0) - x[~small].mean(0)) @ real / (real @ real)
    assert 0.8 < kept < 1.2


def test_a_new_sample_needs_no_batch_and_no_other_sample(fitted, unseen, tmp_path):
    new = replace(on_platforms(unseen, np.arange(len(unseen)) % 3), batches=pd.DataFrame())
    save_model(fitted, tmp_path / "model.zip")
    together = load_model(tmp_path / "model.zip").predict(without_labels(new))
    assert (together.probabilities.idxmax(axis=1).to_numpy() == new.samples["label"]).mean() > 0.9
    assert (together.table["called"] == "yes").mean() > 0.8
    alone = fitted.predict(new, [4]).probabilities
    np.testing.assert_allclose(alone, together.probabilities.iloc[[4]], atol=1e-5)


def test_held_out_samples_do_not_reach_the_offsets(merged):
    train, omic = np.arange(40, len(merged)), merged.omics["expression"]
    values, samples, batches = omic.values.copy(), merged.samples.copy(), merged.batches.copy()
    values[:40], batches.iloc[:40] = 0, "C"
    samples.loc[samples.index[:40], "label"] = "other"
    spoilt = replace(
        merged, samples=samples, omics={"expression": replace(omic, values=values)}, batches=batches
    )
    one, other = (corrected(Model([Prepare()]).fit(given, train), merged) for given in (merged, spoilt))
    np.testing.assert_array_equal(one, other)


def test_noise_on_a_known_platform_is_not_called(fitted, large, changed):
    def mean_and_noise(values):
        return values.mean(0) + values.std(0) * np.random.default_rng(0).normal(size=values.shape)

    noise = on_platforms(changed(large.cohort, mean_and_noise), np.ones(len(large.cohort), int))
    assert (fitted.predict(noise, np.arange(30)).table["called"] == "no").all()


def test_genes_that_the_largest_batch_lacks_are_aligned_among_the_others(merged):
    omic, batch = merged.omics["expression"], merged.batch.to_numpy()
    values = omic.values.copy()
    values[batch == merged.batch.value_counts().idxmax(), :300] = np.nan
    cohort = replace(merged, omics={"expression": replace(omic, values=values)})
    inputs = Model([Prepare(max_missing=0.5)]).fit(cohort).apply(cohort).inputs["expression"]
    means = pd.DataFrame(inputs.take(np.flatnonzero(inputs.kept[:300]))).groupby(batch).mean().dropna()
    assert len(means) == 2 and means.diff().abs().mean(axis=1).iloc[1] < 0.2


def test_no_offset_is_stored_for_a_few_patients(merged):
    batches = merged.batches.copy()
    batches.iloc[:3] = "three patients"
    offsets = Model([Prepare()]).fit(replace(merged, batches=batches)).get("batches").omics_["expression"]
    assert len(offsets["offsets"].offsets) == 3


def test_batches_are_numbered_by_their_patients():
    names = pd.Series([*"a" * 9, *"b" * 10, *"c" * 12, None])
    patients = np.r_[np.arange(19), np.full(13, 19)]
    assert by_size(names, patients).tolist() == [1] * 9 + [0] * 10 + [-1] * 13


def test_batches_are_linked_through_a_third():
    assert linked_by_class(np.array([[20, 0], [0, 20], [9, 9]])).tolist() == [0, 0, 0]
    assert linked_by_class(np.array([[20, 1], [1, 20]])).tolist() == [0, 1]


def test_shares_are_the_best_linear_prediction():
    rng = np.random.default_rng(0)
    offsets, axes, prior = rng.normal(0, 0.2, (3, 40)), rng.normal(size=(40, 2)), np.array([0.5, 0.3, 0.2])
    sample, between = prior @ offsets + rng.normal(0, 0.3, 40), np.diag(prior) - np.outer(prior, prior)
    total = offsets.T @ between @ offsets + axes @ axes.T + np.eye(40)
    expected = prior + between @ offsets @ np.linalg.solve(total, sample - prior @ offsets)
    np.testing.assert_allclose(shares_of_offsets(sample, offsets, axes, prior), expected)
    np.testing.assert_allclose(shares_of_offsets(np.full(40, np.nan), offsets, axes, prior), prior)
