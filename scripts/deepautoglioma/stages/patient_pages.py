"""What each sample's page of a prediction report says."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.names import joined, percent
from deepautoglioma.pdf.patient_page import Patient, SurvivalCurve
from deepautoglioma.prediction import Prediction
from deepautoglioma.recognition.review import Reason
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX, SurvivalLevel

CURVE_POINTS = 60
FAILED = "Do not rely on this result: the model failed its own evaluation (see the first page)."
NO_SUBTYPES = "The sample passed every check, but the model has no distinct subtypes to place it in."
WITHHELD = "The model did not recognise this sample, so it gives no subtype{} for it."

Row = dict[str, Any]
"""Of predictions.tsv."""


def patients(
    prediction: Prediction, table: pd.DataFrame, explanations: pd.DataFrame, failed: bool
) -> Iterator[Patient]:
    """A page for each sample. One that was not recognised shows only the reason and what was measured.

    Parameters
    ----------
    prediction : Prediction
    table, explanations : DataFrame
        As in predictions.tsv and explanations.tsv.
    failed : bool
        Whether the model failed its own evaluation. A page may be read on its own, so each then says so.
    """
    state = prediction.state
    features: dict[str, list] = {}
    for feature in explanations.itertuples():
        features.setdefault(feature.sample, []).append(feature)
    clinical, ranked = _clinical_values(prediction), table.get("risk_rank", pd.Series()).count()
    probabilities = prediction.probabilities.to_dict("records")
    for number, row in enumerate(table.to_dict("records")):
        shown = prediction.recognised[number]
        level = prediction.levels[number] if prediction.risk_step else None
        verdict, remarks = _verdict(row), [FAILED] if failed and shown else []
        if prediction.review.reason(number) is Reason.CONTINUUM:
            remarks.append(NO_SUBTYPES)
        elif not shown:
            remarks.append(
                WITHHELD.format(", probability or risk" if prediction.risk_step else " or probability")
            )
        elif level:  # survival is the result, whether or not the subtype is sure
            remarks.append(f"Subtype: {verdict} {subtype_order(prediction)}".strip())
            verdict, *hazard = filter(None, [_chances(row), _hazard(row, level)])
            remarks += hazard
        elif prediction.risk_step:
            verdict = f"{verdict} {subtype_order(prediction)}".strip()
            remarks.append(_rank(row, ranked))
        if shown and clinical[number]:
            remarks.append(f"The risk score also used {joined(clinical[number])}.")
        if shown and not np.isnan(row["tumour_fraction"]):
            remarks.append(
                f"Estimated tumour fraction: {row['tumour_fraction']:.0%} of a typical training tumour’s."
            )
        remarks += [_sentence(note) for note in row["note"].split("; ") if note]
        yield Patient(
            row["sample"],
            verdict,
            remarks,
            coverage={omic: share[number] for omic, share in state.coverage.items()},
            probabilities=probabilities[number] if shown else {},
            place=np.asarray(state.place)[number] if shown else None,
            features=features.get(row["sample"], []),
            curve=_curve(row["risk"], level) if level else None,
        )


def subtype_order(prediction: Prediction) -> str:
    """Say which way survival subtypes run; '' for subtypes of any other kind.

    Parameters
    ----------
    prediction : Prediction
    """
    if not prediction.risk_step or prediction.state.subtypes is None:
        return ""
    first, *_, last = prediction.classes
    return f"The subtypes run from {first} (lowest risk) to {last} (highest)."


def _verdict(row: Row) -> str:
    if row["called"] == "yes":
        return f"{row['subtype']} (probability {percent(row['probability'])})."
    verdict = f"No call. {_sentence(row['reason'])}"
    if not row["subtype"]:
        return verdict
    return f"{verdict} The likeliest subtype is {row['subtype']} ({percent(row['probability'])})."


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


def _clinical_values(prediction: Prediction) -> list[list[str]]:
    """For each sample, the values that its risk score used, such as 'age 61'."""
    state, step = prediction.state, prediction.risk_step
    values: list[list[str]] = [[] for _ in state.rows]
    for feature in step.clinical_.features if step and step.clinical_ else ():
        cells = feature.cells(state).tolist()
        for sample in np.flatnonzero(~np.isnan(feature.read(state)[:, 0])):
            cell = str(cells[sample])
            values[sample].append(cell if feature.name.lower() in cell.lower() else f"{feature.name} {cell}")
    return values


def _curve(risk: float, level: SurvivalLevel) -> SurvivalCurve:
    days = np.linspace(0, level.days[-1], CURVE_POINTS)
    patient, typical = level.survival(np.array([risk, level.centre]), days)
    return SurvivalCurve(days / DAYS_PER_UNIT["years"], patient, typical, _reference_patient(level))


def _reference_patient(level: SurvivalLevel) -> str:
    return "recalibration patient" if level.digests else "training patient"


def _chances(row: Row) -> str:
    chances = [
        f"{percent(chance)} at year {name.removeprefix(SURVIVAL_PREFIX).removesuffix('y')}"
        for name, chance in row.items()
        if name.startswith(SURVIVAL_PREFIX) and not np.isnan(chance)
    ]
    return f"Chance of being alive: {', '.join(chances)}." if chances else ""


def _hazard(row: Row, level: SurvivalLevel) -> str:
    return (
        f"Risk score {row['risk']:.2f}: {level.hazard_ratio(row['risk']):.2f} times the hazard of the "
        f"average {_reference_patient(level)}."
    )


def _rank(row: Row, ranked: int) -> str:
    text = f"Risk score {row['risk']:.2f}, which can be compared only with other samples of this platform."
    if ranked < 2:
        return text
    return f"{text} It ranks {row['risk_rank']:.0f} of {ranked:,} here, where 1 is the highest."
