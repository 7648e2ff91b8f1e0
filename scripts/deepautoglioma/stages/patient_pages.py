"""What each sample's page of a prediction report says."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.pdf.patient_page import Patient, SurvivalCurve, percent
from deepautoglioma.prediction import Prediction
from deepautoglioma.recognition.review import Reason
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX, SurvivalLevel

CURVE_POINTS = 60
FAILED = "Do not rely on this result: the model failed its own evaluation (see the first page)."
NO_SUBTYPES = "The sample passed every check, but the model has no distinct subtypes to place it in."
WITHHELD = "The model did not recognise this sample, so it gives no subtype, probability or risk for it."


def verdict(row: pd.Series) -> str:
    """A call with its probability, or the reason for none.

    Parameters
    ----------
    row : Series
        Of predictions.tsv.
    """
    if row["called"] == "yes":
        return f"{row['subtype']} (probability {percent(row['probability'])})."
    return f"No call. {row['reason'][0].upper()}{row['reason'][1:]}."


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
    for number, row in table.iterrows():
        shown = prediction.recognised[number]
        remarks = [FAILED] if failed and shown else []
        if row["note"]:
            remarks.append(f"Note: {row['note']}.")
        if prediction.review.reason(number) is Reason.CONTINUUM:
            remarks.append(NO_SUBTYPES)
        elif not shown:
            remarks.append(WITHHELD)
        elif row["called"] == "no":
            remarks.append(f"The likeliest subtype is {row['subtype']} ({percent(row['probability'])}).")
        if shown and not np.isnan(row["tumour_fraction"]):
            remarks.append(
                f"Estimated tumour fraction: {row['tumour_fraction']:.0%} of a typical training tumour’s."
            )
        level = prediction.levels[number] if prediction.risk_step else None
        if prediction.risk_step and shown:
            if state.subtypes is not None:
                first, *_, last = prediction.classes
                remarks.append(f"The subtypes run from {first} (lowest risk) to {last} (highest).")
            remarks.append(_prognosis(row, level) if level else _rank(row, table["risk_rank"].count()))
        yield Patient(
            row["sample"],
            verdict(row),
            remarks,
            coverage={omic: share[number] for omic, share in state.coverage.items()},
            probabilities=prediction.probabilities.iloc[number].to_dict() if shown else {},
            place=np.asarray(state.place)[number] if shown else None,
            features=features.get(row["sample"], []),
            curve=_curve(row["risk"], level) if level else None,
        )


def _curve(risk: float, level: SurvivalLevel) -> SurvivalCurve:
    days = np.linspace(0, level.days[-1], CURVE_POINTS)
    patient, typical = level.survival(np.array([risk, level.centre]), days)
    return SurvivalCurve(days / DAYS_PER_UNIT["years"], patient, typical, _reference_patient(level))


def _reference_patient(level: SurvivalLevel) -> str:
    return "recalibration patient" if level.digests else "training patient"


def _prognosis(row: pd.Series, level: SurvivalLevel) -> str:
    chances = [
        f"{percent(chance)} at year {str(name).removeprefix(SURVIVAL_PREFIX).removesuffix('y')}"
        for name, chance in row.filter(regex=f"^{SURVIVAL_PREFIX}").dropna().items()
    ]
    hazard = (
        f"Risk score {row['risk']:.2f}: {level.hazard_ratio(row['risk']):.2f} times the hazard of the "
        f"average {_reference_patient(level)}."
    )
    return f"{hazard} Chance of being alive: {', '.join(chances)}." if chances else hazard


def _rank(row: pd.Series, ranked: int) -> str:
    text = f"Risk score {row['risk']:.2f}, which can be compared only with other samples of this platform."
    if ranked < 2:
        return text
    return f"{text} It ranks {row['risk_rank']:.0f} of {ranked:,} here, where 1 is the highest."
