"""Nothing about a held-out patient may reach anything that is fitted in their fold."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.folds import fit_split, run_split
from deepautoglioma.store.model_file import save_model

TASKS = ("classification", "prognosis")


def with_other_values(cohort, rows):
    omics = {}
    for name, omic in cohort.omics.items():
        values = omic.values.copy()
        values[omic.rows[rows]] = values[omic.rows[rows], ::-1]
        omics[name] = replace(omic, values=values)
    return replace(cohort, omics=omics)


def with_other_outcomes(cohort, rows):
    samples, names = cohort.samples.copy(), cohort.samples.index[rows]
    samples.loc[names, "label"] = samples["label"].iloc[0]
    samples.loc[names, "time"] = 99_999 - samples.loc[names, "time"]
    samples.loc[names, "event"] = 1 - samples.loc[names, "event"]
    return replace(cohort, samples=samples)


def saved(model, cohort, design, split, path):
    save_model(fit_split(model, cohort, design, split, {})[0], path)
    return path.read_bytes()


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS)
def test_held_out_values_and_outcomes_change_no_saved_array(task, fit, cohort, tmp_path):
    model, design = fit(task, cohort, networks=True), Design(folds=3)
    split, path = design.splits(model, cohort)[0], tmp_path / "model.zip"
    original = saved(model, cohort, design, split, path)
    paired = split.train[cohort.complete[split.train]]
    for change in (with_other_values, with_other_outcomes):
        assert saved(model, change(cohort, split.test), design, split, path) == original
        assert saved(model, change(cohort, paired[:5]), design, split, path) != original


@pytest.mark.parametrize("task", TASKS)
def test_neither_the_grid_nor_a_rival_sees_held_out_outcomes(task, models, cohort):
    design = Design(folds=3, covariates=["age"], compare=["single-omics"], grid="encode.latent=4,8")
    split = design.splits(models[task], cohort)[0]
    first, second = (
        run_split(models[task], given, design, split)
        for given in (cohort, with_other_outcomes(cohort, split.test))
    )
    assert first.settings == second.settings
    pd.testing.assert_frame_equal(
        *(o.records.drop(columns=["truth", "time", "event"]) for o in (first, second))
    )


def test_scores_do_not_depend_on_the_k_found_with_everyones_survival(models, cohort):
    design, records = Design(folds=3), {}
    for k in (2, 5):
        model = models["prognosis"].edit("cluster", k=k).fit(cohort)
        model.get("cluster").k = 0  # as if the data had chosen it
        found = run_split(model, cohort, design, design.splits(model, cohort)[0]).records
        records[k] = found.query("model == 'pipeline'").dropna(axis=1, how="all")
    pd.testing.assert_frame_equal(records[2], records[5])
    assert (
        found.query("model == 'pooled'")["probability_S5"].notna().sum()
        == len(found.query("model == 'pooled'"))
        > 0
    )


def test_a_held_out_patients_call_ignores_the_others_even_under_cohort_scaling(fit, cohort):
    model, design = fit("prognosis", cohort, prepare={"scale_by_cohort": True}), Design(folds=3)
    split = design.splits(model, cohort)[0]
    fitted = fit_split(model, cohort, design, split, {})[0]
    alone, together = (fitted.predict(cohort, rows).table["risk"][0] for rows in (split.test[:1], split.test))
    assert alone == pytest.approx(together, abs=1e-5)


def test_an_empty_strict_selection_names_the_fold_and_the_stage(models, cohort):
    model = models["classification"].edit("encode", selection="strict").edit("survival", alpha=1e-300)
    design = Design(folds=3)
    with pytest.raises(InputError, match=r"fold 2 of repeat 1.*the survival stage left no"):
        run_split(model, cohort, design, design.splits(model, cohort)[1])


def test_a_rival_that_cannot_be_fitted_is_reported_and_the_rest_go_on(fit, cohort):
    model = fit(
        "classification", cohort, survival={"alpha": 1.0}, encode={"method": "pca", "selection": "strict"}
    )
    design = Design(folds=3, compare=["shuffled"])
    outcome = run_split(model, cohort, design, design.splits(model, cohort)[0])
    assert "differential stage left no" in outcome.failures["shuffled"]
    assert np.array_equal(outcome.records["model"].unique(), ["pipeline", "majority", "forest"])
