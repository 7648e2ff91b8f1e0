"""However many samples a patient has, they count once."""

import numpy as np
import pandas as pd
import pytest
from deepautoglioma import cross_validate
from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.evaluation import findings
from deepautoglioma.evaluation.metrics import metrics_table
from deepautoglioma.evaluation.records import records_of

TASKS = ("classification", "prognosis")


def thrice(cohort):
    """Every sample under three ids, the further ones first."""
    rows = np.tile(np.arange(len(cohort)), 3)
    ids = pd.Index([name + suffix for suffix in ("c", "b", "") for name in cohort.samples.index])
    omics = {name: Omic(omic.values, omic.features, omic.rows[rows]) for name, omic in cohort.omics.items()}
    return Cohort(cohort.samples.iloc[rows].set_axis(ids), omics, cohort.clinical.iloc[rows].set_axis(ids))


@pytest.mark.parametrize("task", TASKS)
def test_further_samples_change_no_external_score_or_figure(task, models, new_cohort):
    model, found = models[task], []
    for cohort in (new_cohort, thrice(new_cohort)):
        place = {"model": "pipeline", "draw": 0, "split": "external", "repeat": 1, "fold": 1}
        records = records_of(model.predict(cohort), cohort).assign(**place)
        if task == "prognosis":
            picture = findings.curves_picture(records, model.classes, "")
        else:
            picture = findings.class_pictures(records, model.classes, "")[0]
        found.append((metrics_table(records, task, model.classes), picture))
    pd.testing.assert_frame_equal(found[0][0], found[1][0], atol=1e-5)
    assert found[0][1] == found[1][1]


def test_evaluation_lists_every_sample_and_scores_every_patient(models, cohort):
    result = cross_validate(models["classification"], thrice(cohort), folds=2)
    patients, calls = cohort.complete.sum(), result.tables["predictions"].frame
    assert f"of {patients} held-out patients" in result.headline[0]
    assert result.tables["classes"].frame["patients"].sum() == patients
    assert calls["split"].value_counts().to_dict() == {"cv": 3 * patients, "cv-subset": 3 * 6}
    assert set(calls["sample"][calls["counted"]]) == set(cohort.samples.index)
    assert f"{2 * len(cohort)} further samples" in " ".join(result.summary)
