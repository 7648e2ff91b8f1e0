"""Several samples of a patient are no more evidence than one."""

from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma import Classify, Cluster, Differential, Encode, Model, Prepare, Risk, Survival


@pytest.fixture(scope="module")
def models(cohort):
    again = np.concatenate([np.arange(len(cohort)), np.arange(len(cohort)), np.arange(30)])
    repeated = replace(
        cohort,
        samples=cohort.samples.iloc[again].reset_index(drop=True),
        omics={name: replace(omic, rows=omic.rows[again]) for name, omic in cohort.omics.items()},
    )
    screens = Model([Prepare(), Differential(), Survival(), Encode(method="pca")])
    once, twice = (screens.recipe() for _ in range(2))
    state = once.fit_transform(cohort)
    return once, twice, state, replace(twice.fit_transform(repeated), latent=state.latent[again])


@pytest.mark.parametrize("role", ["differential", "survival"])
def test_the_screens_give_the_same_p_values(models, role):
    once, twice = (model.get(role).omics_ for model in models[:2])
    for omic in once:
        np.testing.assert_allclose(twice[omic]["p"], once[omic]["p"], rtol=1e-6)


def test_subtypes_and_risks_are_the_same(models):
    for step, learnt in ((Cluster, ["centroids_"]), (Risk, ["coef_", "hazard_"])):
        once, twice = (step().fit(state, np.random.default_rng(0)) for state in models[2:])
        for name in learnt:
            np.testing.assert_allclose(getattr(twice, name), getattr(once, name), atol=1e-4)


@pytest.mark.parametrize("method", ["discriminant", "linear", "ridge", "forest"])
def test_a_classifier_counts_each_patient_once(models, method):
    once, twice = (Classify(method=method).fit(state, np.random.default_rng(0)) for state in models[2:])
    np.testing.assert_allclose(twice.prior_, once.prior_, atol=1e-6)
