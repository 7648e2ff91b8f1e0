from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import Cluster, InputError, Model, Prepare, Risk, Survival
from deepautoglioma.stats.survival import c_index
from sklearn.metrics import adjusted_rand_score


def subtypes_model(cluster, method="pca", alpha=0.05):
    return Model(
        [Prepare(), Model().step_from_preset("encode", method=method), Survival(alpha=alpha), cluster, Risk()]
    )


def agreement(model, cohort):
    return adjusted_rand_score(cohort.samples["label"], model.apply(cohort).subtypes)


@pytest.mark.parametrize("method", ["pca", "icluster"])
def test_simulated_subtypes_are_recovered_and_stable(large, unseen, method):
    model = subtypes_model(Cluster(k=3), method).fit(large.cohort)
    assert agreement(model, unseen) > 0.7
    assert model.get("cluster").stability(model.apply(large.cohort), np.random.default_rng(0)).mean() > 0.8


def test_adjusted_subtypes_no_longer_repeat_the_covariate(large, unseen):
    cohort = replace(large.cohort, clinical=large.cohort.samples[["label"]])
    assert agreement(subtypes_model(Cluster(k=3, adjust_for=["label"])).fit(cohort), unseen) < 0.15


def test_the_default_classifier_learns_adjusted_subtypes(large, unseen):
    cohort = replace(large.cohort, clinical=large.cohort.samples[["label"]])
    model = subtypes_model(Cluster(k=2, adjust_for=["label"])).fit(cohort)
    model.extend(model.step_from_preset("classify"), cohort)
    prediction = model.predict(unseen).for_scoring()
    assert (prediction.table["subtype"] == prediction.state.subtypes).mean() > 0.85


def test_when_no_feature_passes_the_screen_the_model_says_so(cohort):
    cluster = subtypes_model(Cluster(), alpha=0).fit(cohort).get("cluster")
    assert not cluster.screened_
    assert cluster.choice_["k"] == [2, 3, 4, 5, 6]


def test_too_few_deaths_are_refused(cohort):
    samples = cohort.samples.assign(event=(np.arange(len(cohort)) < 3) * 1.0)
    with pytest.raises(InputError, match="deaths"):
        subtypes_model(Cluster()).fit(replace(cohort, samples=samples))


def test_zero_tied_and_missing_times_give_finite_risks(cohort):
    samples = cohort.samples.assign(time=cohort.samples["time"] // 365 * 365)
    samples.loc[samples.index[:10], ["time", "event"]] = np.nan
    prediction = subtypes_model(Cluster()).fit(replace(cohort, samples=samples)).predict(cohort)
    assert (samples["time"] == 0).any()
    assert np.isfinite(prediction.for_scoring().survival(np.array([0, 400]))).all()


def test_a_given_penalty_is_used_and_a_lighter_one_fits_the_training_patients_closer(large):
    encode, samples = Model().step_from_preset("encode", method="pca"), large.cohort.samples
    light, heavy = (
        Model([Prepare(), encode, Risk(penalty=penalty)]).fit_transform(large.cohort, recognise=False).risk
        for penalty in (0.01, 100)
    )
    assert c_index(light, samples["time"], samples["event"]) > c_index(
        heavy, samples["time"], samples["event"]
    )
