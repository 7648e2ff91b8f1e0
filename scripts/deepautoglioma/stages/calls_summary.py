"""What the first page of a prediction report says and shows, for one sample and for many."""

import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.figures.calls import overview, probabilities_of_one, survival_of_one
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.names import counted, joined, percent
from deepautoglioma.option_names import option_label
from deepautoglioma.pdf.patient_page import Patient
from deepautoglioma.prediction import Prediction
from deepautoglioma.result import MODEL, Picture
from deepautoglioma.stages.clinical_features import unused_clinical_features
from deepautoglioma.stages.patient_pages import FAILED, subtype_order
from deepautoglioma.stages.study import study_of


def findings(model: Model, prediction: Prediction, table: pd.DataFrame, samples: list[Patient]) -> list[str]:
    """The main result in one line, and then what qualifies it.

    Parameters
    ----------
    model : Model
    prediction : Prediction
    table : DataFrame
        As in predictions.tsv.
    samples : list of Patient
    """
    if len(samples) == 1:
        (one,) = samples
        lines = [f"{one.sample}: {one.verdict}", *(remark for remark in one.remarks if remark != FAILED)]
    else:
        lines = _counts(table)
        if prediction.recognised.any():
            lines += [subtype_order(prediction), _ranked_only(table)]
            lines += unused_clinical_features(model, prediction.state)
    return list(filter(None, [*lines, _how_to_add_clinical(prediction)]))


def main_figure(prediction: Prediction, table: pd.DataFrame, samples: list[Patient]) -> Picture:
    """An overview of the calls; for a single sample, its survival curve or its probabilities.

    Parameters
    ----------
    prediction, table, samples
        As for `findings`.
    """
    one, threshold = samples[0], prediction.threshold
    dashed = f"The dashed line is the least probability for a call, {percent(threshold)}."
    if len(samples) > 1:
        return picture(
            overview(table, prediction.classes, threshold), f"The calls, and how sure each is. {dashed}"
        )
    if curve := one.curve:
        figure = survival_of_one(curve.years, curve.patient, curve.typical, curve.peer)
        return picture(figure, "The predicted chance of being alive.")
    if one.probabilities:
        return picture(
            probabilities_of_one(one.probabilities, threshold), f"Each subtype’s probability. {dashed}"
        )
    return message_picture(one.verdict)


def study_rows(model_name: str, tables: Tables, cohort: Cohort) -> dict[str, str]:
    """What was studied. It counts samples, since new ones often come without their patients' ids.

    Parameters
    ----------
    model_name : str
    tables : Tables
    cohort : Cohort
    """
    having = (f"{omic.present.sum():,} with {name}" for name, omic in cohort.omics.items())
    rows = {MODEL: model_name, **study_of(tables, cohort)}
    complete = all(omic.present.all() for omic in cohort.omics.values())
    rows["Cohort"] = f"{len(cohort):,} with {joined(cohort.omics)}" if complete else joined(having)
    return {"Samples" if row == "Cohort" else row: text for row, text in rows.items()}


def _counts(table: pd.DataFrame) -> list[str]:
    def tally(names: pd.Series) -> str:
        return "; ".join(f"{name} ({count:,})" for name, count in names.value_counts().items())

    called = table["called"] == "yes"
    calls = f": {tally(table['subtype'][called])}" if called.any() else ""
    reasons = (
        table["reason"]
        .str.partition(":")[0]
        .where(table["resembles"] == "", "resembles " + table["resembles"])
    )
    return [
        f"{called.sum():,} of {len(table):,} samples got a call{calls}.",
        "" if called.all() else f"No call: {tally(reasons[~called])}.",
    ]


def _ranked_only(table: pd.DataFrame) -> str:
    if "risk_rank" not in table or not (count := table["risk_rank"].count()):
        return ""
    return (
        f"{counted(count, 'sample')} got a rank, and no chance of survival or hazard ratio, since "
        "they seem to come from another platform. There, risks keep their order but not their level, "
        "until the model is recalibrated on that platform’s outcomes."
    )


def _how_to_add_clinical(prediction: Prediction) -> str:
    step, state = prediction.risk_step, prediction.state
    features = step.clinical_.features if step and step.clinical_ and prediction.recognised.any() else []
    if not (absent := [feature.name for feature in features if feature.cells(state).isna().all()]):
        return ""
    return (
        f"To add {joined(absent)} to the risk score, give {option_label('clinical')} a table with the "
        f"columns {joined(['sample', *absent])}."
    )
