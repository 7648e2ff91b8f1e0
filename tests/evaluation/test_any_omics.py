"""Patients who lack an omic are scored apart, and each omic's part in the score is measured."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.folds import fit_split, run_split
from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.parts import evaluate
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.simulate import simulate
from lifelines.utils import concordance_index

ON_LATENT = {"classify": {"method": "discriminant"}}


def without(cohort, omic, lacking):
    own = cohort.omics[omic]
    return replace(cohort, omics=cohort.omics | {omic: replace(own, rows=np.where(lacking, -1, own.rows))})


def evaluated(model, cohort, **settings):
    design = Design(**{"folds": 3} | settings)
    return summarise(evaluate(design, model, cohort), design, model)


@pytest.fixture(scope="module")
def patchy():
    """Of 180 patients, 45 lack methylation and 3 lack expression. All have an omic of pure noise."""
    cohort, place = simulate(180, one_omic=0, more_omics=["noise"]).cohort, np.arange(180)
    return without(without(cohort, "methylation", place < 45), "expression", place >= 177)


@pytest.fixture(scope="module")
def classes(fit, patchy):
    model = fit("classification", patchy, **ON_LATENT)
    return model, evaluated(model, patchy)


@pytest.fixture(scope="module")
def survival(fit, patchy):
    return evaluated(fit("prognosis", patchy), patchy)


def test_patients_who_lack_an_omic_have_a_split_of_their_own(classes, patchy):
    tables = classes[1].tables
    calls = tables["predictions"].frame.set_index("sample").loc[patchy.samples.index]
    assert list(calls["split"]) == list(np.where(patchy.complete, "cv", "cv-subset"))
    assert list(calls["omics"].iloc[[0, 50, 179]]) == [
        *("expression,noise", "expression,methylation,noise", "methylation,noise")
    ]
    right = calls["subtype"] == calls["truth"]
    for split, accuracy in right.groupby(calls["split"]).mean().items():
        assert scores_of(tables["metrics"].frame, split)["value"]["accuracy"] == pytest.approx(accuracy)
    combinations = tables["subsets"].frame.set_index("omics")
    assert combinations["patients"].to_dict() == {"expression, noise": 45, "rarer combinations": 3}
    assert list(combinations["accuracy"]) == pytest.approx([right[:45].mean(), np.nan], nan_ok=True)
    assert "of 132 held-out patients" in classes[1].headline[0]
    assert set(tables["folds"].frame["sample"]) == set(patchy.samples.index[patchy.complete])


def test_survival_is_also_scored_within_a_combination(survival):
    calls = survival.tables["predictions"].frame.query("omics == 'expression,noise'")
    expected = [concordance_index(f["time"], -f["risk"], f["event"]) for _, f in calls.groupby("fold")]
    row = survival.tables["subsets"].frame.iloc[0]
    assert (row["c_index"], row["deaths"]) == pytest.approx((np.mean(expected), calls["event"].sum()))
    assert "which they have can itself go with survival" in survival.headline[-1]
    assert "132 held-out patients" in survival.figures["evaluate"].caption


def test_a_held_out_subset_patients_outcome_changes_no_prediction(classes, patchy):
    model, design = classes[0], Design(folds=3)
    split, samples = design.splits(model, patchy)[0], patchy.samples.copy()
    samples.loc[samples.index[split.subset], ["label", "time"]] = "Type A", 1.0
    first, second = (run_split(model, c, design, split) for c in (patchy, replace(patchy, samples=samples)))
    for name in ("records", "subsets", "hidden"):
        pd.testing.assert_frame_equal(
            *(getattr(one, name).drop(columns=["truth", "time"]) for one in (first, second))
        )


def test_hiding_omics_gives_what_a_user_with_those_omics_would_get(classes, patchy):
    (model, result), design = classes, Design(folds=3)
    right = {"given-only-noise": [], "given-all-but-expression": []}
    for split in design.splits(model, patchy):
        fitted = fit_split(model, patchy, design, split, {})[0]
        for name, omics in zip(right, (["noise"], ["methylation", "noise"]), strict=True):
            given = replace(patchy, omics={omic: patchy.omics[omic] for omic in omics})
            called = fitted.predict(given, split.test).for_scoring().table["subtype"]
            right[name] += list(called.to_numpy() == patchy.samples["label"].to_numpy()[split.test])
    for name, own in right.items():
        found = scores_of(result.tables["metrics"].frame, "cv", name)["value"]["accuracy"]
        assert found == pytest.approx(np.mean(own))


def test_noise_is_shown_to_add_nothing(classes, survival):
    for result, chance in ((classes[1], 1 / 3), (survival, 0.5)):
        table = result.tables["omics"].frame.set_index("omic")
        assert list(table.index) == ["expression", "methylation", "noise"]
        assert table.loc["noise", "alone_low"] < chance < table.loc["expression", "alone_low"]
        assert table.loc["noise", "gain_low"] < 0 < table.loc["noise", "gain_high"]
        assert not result.tables["metrics"].frame.duplicated(["model", "split", "metric"]).any()


def test_the_weights_are_those_that_the_folds_learnt(classes, patchy):
    (model, result), design = classes, Design(folds=3)
    folds = [fit_split(model, patchy, design, split, {})[0] for split in design.splits(model, patchy)]
    learnt = [fitted.get("encode").omic_weights_["noise"] for fitted in folds]
    scores = scores_of(result.tables["metrics"].frame, "cv")
    rows = scores.loc[[f"omic_weight{which}[noise]" for which in ("", "_min", "_max")]]
    assert list(rows["value"]) == pytest.approx([np.mean(learnt), min(learnt), max(learnt)])
    assert rows[["low", "high"]].isna().all(axis=None)
    assert max(learnt) < 0.3


def test_a_model_trained_on_complete_patients_only_still_scores_the_others(fit, patchy):
    model = fit("classification", patchy, prepare={"paired_only": True})
    metrics = evaluated(model, patchy, protocol="holdout", folds=2).tables["metrics"].frame
    assert set(metrics["split"]) == {"cv", "cv-subset", "holdout", "holdout-subset"}
    assert scores_of(metrics, "cv-subset")["value"]["accuracy"] > 0.7


def test_patients_with_no_omic_that_the_model_reads_are_not_scored(fit, patchy):
    result = evaluated(fit("classification", patchy, prepare={"omics": "expression"}), patchy, folds=2)
    assert set(result.tables["predictions"].frame["sample"]) == set(patchy.samples.index[:177])
    assert "omics" not in result.tables


def test_an_omic_that_few_have_is_judged_on_those_few(fit):
    cohort = simulate(one_omic=0, more_omics=["protein"]).cohort
    cohort = without(cohort, "protein", np.arange(120) >= 24)
    result = evaluated(fit("classification", cohort, **ON_LATENT), cohort, compare=["single-omics"])
    assert "the main scores are of those with expression and methylation" in " ".join(result.summary)
    assert list(result.tables["omics"].frame["patients"]) == [120, 120, 24]
    refitted = result.tables["comparisons"].frame.set_index("model")["value"].filter(like="-only")
    assert list(refitted.index) == ["expression-only", "methylation-only", "protein-only"]
    assert refitted["protein-only"] * 24 == pytest.approx(round(refitted["protein-only"] * 24))
