"""covariates reads what evaluate wrote, and gives the same figure for the same quantity."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import InputError, cross_validate
from deepautoglioma.cli.runner import run_stage
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.store.cohort_file import save_cohort


@pytest.fixture(scope="module")
def evaluated(models, cohort):
    clinical = cohort.clinical.assign(age=cohort.clinical["age"].mask(np.arange(len(cohort)) % 9 == 0))
    cohort = replace(cohort, clinical=clinical, run="000123e45678")
    design = {"folds": 3, "repeats": 2, "covariates": "age,grade", "compare": []}
    return cohort, cross_validate(models["prognosis"], cohort, **design).tables


def covariates(cohort, folds, folder):
    save_cohort(cohort, folder / "cohort.h5mu")
    write_tsv(folds, folder / "folds.tsv")
    given = {"cohort": folder / "cohort.h5mu", "predictions": folder / "folds.tsv", "covariates": "age,grade"}
    run_stage("covariates", given, folder / "out")
    return pd.read_csv(folder / "out" / "models.tsv", sep="\t", index_col=0)


def test_one_figure_for_one_quantity(evaluated, tmp_path):
    cohort, tables = evaluated
    models = covariates(cohort, tables["folds"].frame, tmp_path)
    metrics = (
        tables["metrics"]
        .frame.query("split == 'cv'")
        .set_index(["model", "metric"])[["value", "low", "high"]]
    )
    same = [("pipeline", "c_index"), ("pipeline", "c_index_subtypes"), ("clinical", "c_index")]
    found = models.loc[["risk", "subtype", "clinical"], ["c_index", "low", "high"]]
    assert found.to_numpy() == pytest.approx(metrics.loc[same].to_numpy(), abs=1e-5)
    lead = tables["comparisons"].frame.query("model == 'clinical'").iloc[0]
    assert list(models.loc["risk", ["gain", "gain_low", "p"]]) == pytest.approx(
        list(lead[["difference", "difference_low", "p"]]), abs=1e-5
    )


def test_folds_of_another_cohort_are_refused(evaluated, tmp_path):
    cohort, tables = evaluated
    with pytest.raises(InputError, match=r"folds\.tsv was made from another cohort"):
        covariates(replace(cohort, run="another"), tables["folds"].frame, tmp_path)
