from dataclasses import replace

import numpy as np
import pytest
from deepautoglioma.evaluation.external import score_predictions
from lifelines.utils import concordance_index
from scipy.stats import beta, chi2


def scored(model, cohort, samples):
    cohort = replace(cohort, samples=samples)
    result = score_predictions(model, model.predict(cohort), cohort)
    return result, result.tables["metrics"].frame.set_index("metric")


def test_one_class_gets_jeffreys_interval_and_no_undefined_scores(models, new_cohort):
    labels = new_cohort.samples["label"]
    result, table = scored(
        models["classification"],
        new_cohort,
        new_cohort.samples.assign(label=labels.where(labels == "Type A")),
    )
    count = (labels == "Type A").sum()
    assert set(table["split"]) == {"external"}
    assert table.loc["accuracy", "value"] == 1
    assert table.loc["accuracy", "low"] == pytest.approx(beta.ppf(0.025, count + 0.5, 0.5), abs=0.04)
    assert not {"auc", "specificity", "mcc"} & set(table.index)
    assert set(result.figures) == {"scores", "calibration"}


def test_labels_match_in_any_case_and_unknown_ones_are_named(models, new_cohort):
    labels = new_cohort.samples["label"].str.upper().replace("TYPE C", "$x^$")
    result, table = scored(models["classification"], new_cohort, new_cohort.samples.assign(label=labels))
    assert table.loc["accuracy", "value"] > 0.9
    assert (
        f"{(labels == '$x^$').sum()} of {len(labels)} labelled patients are not scored" in result.headline[1]
    )
    assert "$x^$" in result.headline[1]


def test_a_label_that_is_nearly_the_models_suggests_it(models, new_cohort):
    labels = new_cohort.samples["label"].replace("Type C", "Typ C")
    result, _ = scored(models["classification"], new_cohort, new_cohort.samples.assign(label=labels))
    assert "Did you mean 'Type C'" in result.headline[1]


@pytest.mark.parametrize("task", ["classification", "prognosis"])
@pytest.mark.parametrize("columns", [{}, {"label": "other", "time": np.nan, "event": np.nan}])
def test_without_usable_outcomes_the_table_is_only_a_header(task, columns, models, new_cohort):
    result, table = scored(models[task], new_cohort, new_cohort.samples[["patient"]].assign(**columns))
    assert table.empty
    assert list(table) == ["model", "split", "value", "low", "high"]
    assert any("scored" in line for line in result.summary + result.headline)


def test_survival_scores_are_right(models, new_cohort, log_rank_by_hand):
    calls, (time, event) = (
        models["prognosis"].predict(new_cohort).table,
        new_cohort.samples[["time", "event"]].to_numpy().T,
    )
    _, table = scored(models["prognosis"], new_cohort, new_cohort.samples)
    assert table.loc["c_index", "value"] == pytest.approx(concordance_index(time, -calls["risk"], event))
    assert table.loc["c_index", "low"] < table.loc["c_index", "value"] < table.loc["c_index", "high"]
    assert table.loc["log_rank_p", "value"] == pytest.approx(
        chi2.sf(log_rank_by_hand(time, calls["subtype"], event), calls["subtype"].nunique() - 1)
    )


def test_a_cohort_without_deaths_says_so(models, new_cohort):
    result, table = scored(models["prognosis"], new_cohort, new_cohort.samples.assign(event=0.0))
    assert "c_index" not in table.index
    assert "could not be scored" in result.headline[0]


@pytest.mark.parametrize("task", ["classification", "prognosis"])
def test_the_training_patients_are_recognised_under_other_ids_and_not_scored(task, models, cohort):
    result, table = scored(models[task], cohort, cohort.samples.rename(index="again-{}".format))
    assert table.empty
    assert f"Nothing could be scored. Left out: {len(cohort)} that trained" in result.headline[0]
