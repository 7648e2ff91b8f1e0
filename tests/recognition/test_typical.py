"""Samples that no control resembles: other subtypes, featureless tissue and swaps."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import cross_validate
from deepautoglioma.recognition.agreement import Agreement
from deepautoglioma.recognition.review import Reason
from deepautoglioma.simulate import simulate
from scipy.stats import multivariate_normal, norm


def test_few_unseen_tumours_are_declined(disease, without_controls):
    assert without_controls.predict(disease.new_patients(400).cohort).recognised.mean() >= 0.92


def test_a_sample_without_changes_of_its_own_is_too_featureless(disease, without_controls):
    new = disease.new_patients(60).cohort
    methylation = new.omics["methylation"]
    means = pd.DataFrame(methylation.values).groupby(new.samples["label"].to_numpy()).transform("mean")
    bland = replace(new, omics={"methylation": replace(methylation, values=means.to_numpy(np.float32))})
    assert without_controls.predict(bland).table["reason"].str.contains("lacks the changes").all()


def test_a_subtype_that_was_never_learnt_is_declined(quick_chain):
    disease = simulate(240, 900, 900, seed=5, signal=1.5)
    cohort, new = disease.cohort, disease.new_patients(150).cohort
    model = quick_chain().fit(cohort, np.flatnonzero(cohort.samples["label"] != "Type C"))
    recognised, unlearnt = model.predict(new).recognised, (new.samples["label"] == "Type C").to_numpy()
    assert recognised[unlearnt].mean() <= 0.15 and recognised[~unlearnt].mean() >= 0.9


def test_omics_of_two_patients_get_no_call_and_the_reason(disease, without_controls):
    new = disease.new_patients(150).cohort
    methylation, labels = new.omics["methylation"], new.samples["label"].to_numpy()
    swapped = replace(
        new, omics=new.omics | {"methylation": replace(methylation, rows=methylation.rows[::-1])}
    )
    reasons = without_controls.predict(swapped).table["reason"][labels != labels[::-1]]
    assert reasons.str.startswith(Reason.DISCORDANT).mean() >= 0.9


def test_the_evidence_for_two_patients_is_a_log_likelihood_ratio():
    agreement = Agreement([np.array([[1.0], [0.0]])] * 2, np.array([0.8]))
    u, v = np.random.default_rng(0).standard_normal((2, 20))
    expected = (
        norm.logpdf(u) + norm.logpdf(v) - multivariate_normal(cov=[[1, 0.8], [0.8, 1]]).logpdf(np.c_[u, v])
    )
    np.testing.assert_allclose(agreement.evidence(u[:, None], v[:, None]), expected)


def test_declining_never_raises_a_cross_validated_score(disease, quick_chain):
    cohort = disease.cohort
    methylation = cohort.omics["methylation"]
    rows = methylation.rows.copy()
    first, second = (
        np.flatnonzero(cohort.complete & (cohort.samples["label"] == f"Type {k}"))[0] for k in "AB"
    )
    rows[[first, second]] = rows[[second, first]]
    cohort = replace(cohort, omics=cohort.omics | {"methylation": replace(methylation, rows=rows)})
    result = cross_validate(quick_chain(), cohort, folds=3)
    calls, metrics = (result.tables[name].frame for name in ("predictions", "metrics"))
    assert calls["reason"].str.startswith(Reason.DISCORDANT).any()
    assert len(calls) == len(cohort) and calls["probability"].notna().all()
    accuracy = metrics.query("model == 'pipeline' and split == 'cv' and metric == 'accuracy'")["value"].item()
    assert accuracy == pytest.approx((calls["subtype"] == calls["truth"])[calls["split"] == "cv"].mean())
