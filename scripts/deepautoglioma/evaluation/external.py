"""Scoring a saved model's predictions on another cohort."""

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation import findings
from deepautoglioma.evaluation.metrics import METRIC_COLUMNS, metrics_table, scores_of
from deepautoglioma.evaluation.records import PIPELINE, one_per_patient, records_of
from deepautoglioma.evaluation.survival_calibration import add_calibration
from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.model import Model
from deepautoglioma.names import counted, did_you_mean, listed
from deepautoglioma.prediction import Prediction
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.result import Result, Table
from deepautoglioma.steps.digests import seen

SPLIT = "external"
NAMES_LISTED = 6
CANNOT_TELL = (
    "This model cannot tell if some of these patients trained it: it was saved by an earlier version, or "
    "their omics are alike in too many patients. The scores hold only if none did."
)
TIME_FACTORS = {True: 15.0, False: 4.0}
"""The factor by which survival may differ from the expected, by whether the platform is another one."""


def score_predictions(model: Model, prediction: Prediction, cohort: Cohort) -> Result:
    """Score the predictions for new patients whose outcome is known, as `evaluate` scores a fold.

    Low-confidence predictions are scored too. Samples that were not recognised, or that trained the model,
    are left out and counted.

    Parameters
    ----------
    model : Model
    prediction : Prediction
        The model's prediction for every sample of the cohort.
    cohort : Cohort

    Returns
    -------
    Result
        Its table `metrics` is always there, and empty when nothing can be scored.
    """
    result = Result("predict", "Scores on these patients")
    result.tables["metrics"] = Table(pd.DataFrame(columns=METRIC_COLUMNS), "")
    if model.task == "discovery":
        result.summary.append("The calls were not scored, since discovered subtypes have no known truth.")
        return result
    records = records_of(prediction, cohort).assign(model=PIPELINE, draw=0, split=SPLIT, repeat=1, fold=1)
    prognosis = model.task == "prognosis"
    outcome, needed = ("time", "time and event columns") if prognosis else ("truth", "label column")
    if outcome not in records:
        result.summary.append(f"The predictions were not scored, since no {needed} came with the samples.")
        return result
    known, trained = records[outcome].notna().to_numpy(), trained_the_model(model, prediction)
    scored = known & prediction.recognised & ~trained
    left_out = _left_out(prediction, known, trained)
    if not scored.any():
        why = f"Left out: {left_out}." if left_out else "No sample has a known outcome."
        result.headline.append(f"Nothing could be scored. {why}")
        return result
    records = one_per_patient(records[scored])
    if prognosis:
        _score_survival(result, records, prediction)
    else:
        _score_classes(result, records, prediction.classes)
    if left_out:
        result.headline.append(f"Left out of every score, of {counted(known.sum(), 'sample')}: {left_out}.")
    if seen(model.steps, prediction.state) is None:
        result.headline.append(CANNOT_TELL)
    return result


def trained_the_model(model: Model, prediction: Prediction) -> np.ndarray:
    """Whether each sample, or another of its patient's, was seen by any fitted part of the model.

    Parameters
    ----------
    model : Model
    prediction : Prediction
    """
    state = prediction.state
    found = seen(model.steps, state)
    if found is None:
        return np.zeros(len(state.rows), bool)
    return np.isin(state.patients, state.patients[found])


def time_unit_warning(records: pd.DataFrame, prediction: Prediction) -> str:
    """Return a warning if the survival times seem to have been read in the wrong unit; otherwise "".

    Parameters
    ----------
    records : pandas.DataFrame
        The patients to score, indexed by their position in the prediction.
    prediction : Prediction
        Of a model with a risk score.
    """
    assert prediction.risk_step
    deaths, level = records["event"].sum(), prediction.risk_step.level
    if deaths < MIN_DEATHS:
        return ""
    factor = TIME_FACTORS[bool(prediction.review.on_other_platform[records.index].mean() > 0.5)]
    ratios, time = level.hazard_ratio(records["risk"].to_numpy()), records["time"].to_numpy()

    def expected_deaths(stretch: float) -> float:
        days = time * stretch
        return ratios @ (np.interp(days, level.days, level.hazard) * np.maximum(days / level.days[-1], 1))

    if expected_deaths(1 / factor) <= deaths <= expected_deaths(factor):
        return ""
    how = "shorter" if deaths > expected_deaths(factor) else "longer"
    return (
        f"These survival times are over {factor:g} times {how} than the model expects, as if they were in "
        "another unit (such as weeks or months read as days). Check the unit of the time column."
    )


def _left_out(prediction: Prediction, known: np.ndarray, trained: np.ndarray) -> str:
    parts = []
    if count := int((known & trained).sum()):
        how = " or recalibrated it" if prediction.risk_step and prediction.risk_step.recalibrations_ else ""
        parts.append(
            f"{count:,} that trained the model{how}, and would flatter it (evaluate scores training patients)"
        )
    if len(declined := np.flatnonzero(known & ~trained & ~prediction.recognised)):
        reasons = pd.Series([prediction.review.reason(sample) for sample in declined]).value_counts()
        why = ", ".join(f"{reason}: {count:,}" for reason, count in reasons.items())
        parts.append(f"{len(declined):,} that the model did not recognise ({why})")
    return "; ".join(parts)


def _score_classes(result: Result, records: pd.DataFrame, classes: list[str]) -> None:
    spelled = records["truth"].astype(str).str.casefold().map({name.casefold(): name for name in classes})
    records = records.assign(truth=spelled.fillna(records["truth"]))
    known = records["truth"].isin(classes)
    if not known.all():
        unknown = sorted(set(records.loc[~known, "truth"]))
        names = listed(unknown, NAMES_LISTED)
        result.headline.append(
            f"{(~known).sum()} of {len(records)} labelled patients are not scored: the model does not know "
            f"their labels ({names}); it knows {listed(classes, len(classes))}. "
            f"It called {records.loc[~known, 'called'].sum()} of them all the same."
            + did_you_mean(str(unknown[0]), classes)
        )
    if not known.any():
        result.summary.append("No sample has one of the model's labels to score.")
        return
    metrics = metrics_table(records[known], "classification", classes)
    patients = counted(known.sum(), "labelled patient")
    result.headline[:0] = findings.accuracy_sentences(scores_of(metrics, SPLIT), patients)
    if records.loc[known, "truth"].nunique() == 1:
        result.summary.append("All are of one subtype, so AUC, specificity and the like are not defined.")
    result.tables["metrics"] = findings.metrics_as_table(metrics)
    result.tables["classes"] = findings.class_table(metrics, records[known], classes)
    shown = records if records.loc[~known, "truth"].nunique() <= NAMES_LISTED else records[known]
    result.figures["scores"], result.figures["calibration"] = findings.class_pictures(
        shown, classes, "these samples"
    )
    result.methods = "The scores' intervals are from a Bayesian bootstrap of patients [@rubin1981]."


def _score_survival(result: Result, records: pd.DataFrame, prediction: Prediction) -> None:
    if len(records) < 2:
        result.summary.append(
            "Survival was not scored: that needs two or more patients with a survival time."
        )
        return
    predicted = records.filter(regex=f"^{SURVIVAL_PREFIX}").columns
    warning = time_unit_warning(records, prediction)
    calibrated = records[[prediction.levels[sample] is not None for sample in records.index]]
    has_survival = len(calibrated) > len(records) / 2
    metrics = metrics_table(records.drop(columns=predicted), "prognosis", prediction.classes)
    if has_survival and not warning:
        # Drop the times that lie beyond the follow-up of any one platform.
        timed = metrics_table(
            calibrated.drop(columns=predicted[calibrated[predicted].isna().any()]),
            "prognosis",
            prediction.classes,
        )
        metrics = pd.concat([metrics, timed[timed["metric"].str.fullmatch("brier_.*y")]], ignore_index=True)
    result.headline += findings.survival_sentences(
        scores_of(metrics, SPLIT),
        f"these {len(records)} patients",
        int(records["event"].sum()),
        one_test_set=True,
    )
    result.tables["metrics"] = findings.metrics_as_table(metrics)
    result.figures["scores"] = findings.curves_picture(
        records, prediction.classes, "Survival by likeliest subtype."
    )
    result.methods = (
        "Survival was drawn by Kaplan-Meier [@kaplan1958]. Intervals for the C-index [@harrell1982] and the "
        "Brier scores [@graf1999] are from the infinitesimal jackknife over patients."
    )
    if warning:
        result.headline.insert(0, f"{warning} Only the scores that need no unit are given.")
    elif not has_survival:
        withheld = prediction.for_scoring().survival_table().loc[records.index]
        subject = "At the level of its training platform, the model would have predicted"
        add_calibration(result, records.assign(**withheld), subject)
    elif len(calibrated) < len(records):
        subject = f"For the {len(calibrated):,} patients who get chances of survival"
        add_calibration(result, calibrated, f"{subject}, the model predicted")
        result.summary.append(f"{subject}, and for no others, there are Brier scores at fixed times.")
    else:
        add_calibration(result, records)
