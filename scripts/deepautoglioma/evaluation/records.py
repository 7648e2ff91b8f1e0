"""Predictions beside the truth, one row a sample: what every score is computed from."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT, Cohort
from deepautoglioma.prediction import Prediction
from deepautoglioma.steps.state import State

PIPELINE = "pipeline"
POOLED = "pooled"
"""The pipeline with as many subtypes as the final model has. It is drawn and listed, but never scored."""
PROBABILITY_PREFIX = "probability_"
SURVIVAL_PREFIX = "survival_"
CALL_COLUMNS = ["subtype", "probability", "called", "reason", "risk"]

Columns = dict[str, np.ndarray]


def truth_of(cohort: Cohort, rows: np.ndarray | None = None) -> pd.DataFrame:
    """`sample patient`, and whichever of `truth time event` the cohort has."""
    samples = cohort.samples if rows is None else cohort.samples.iloc[rows]
    known = samples.filter(["patient", "label", "time", "event"]).rename(columns={"label": "truth"})
    known = known.astype(dict.fromkeys(known.filter(["patient", "truth"]), object))
    return known.rename_axis("sample").reset_index()


def records_of(prediction: Prediction, cohort: Cohort, rows: np.ndarray | None = None) -> pd.DataFrame:
    """The truth, the call and each subtype's probability; for prognosis also what is needed to score it.

    That is `rank`, the subtype's place in order of risk, `worst_probability`, the probability of the
    last subtype, and the chance of surviving each of the model's times within its follow-up.
    """
    calls, probabilities = prediction.table.filter(CALL_COLUMNS), prediction.probabilities
    parts = [truth_of(cohort, rows), calls, probabilities.add_prefix(PROBABILITY_PREFIX)]
    records = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    records["called"] = records["called"] == "yes"
    if step := prediction.risk_step:
        for years in step.times:
            alive = prediction.survival(np.array([years * DAYS_PER_UNIT["years"]]))[:, 0]
            records[f"{SURVIVAL_PREFIX}{years:g}y"] = alive if years <= step.horizon_years else np.nan
    if "risk" in records and len(probabilities.columns):
        records["rank"] = records["subtype"].map(
            {name: float(rank) for rank, name in enumerate(probabilities)}
        )
        records["worst_probability"] = probabilities.iloc[:, -1].to_numpy()
    return records.astype(dict.fromkeys(records.select_dtypes("floating"), float))


def training_records(state: State, classes: Sequence[str]) -> pd.DataFrame:
    """The likeliest subtype and the risk of patients that the model has seen. These are never calls."""
    assert state.probabilities is not None
    subtype = np.array(classes, dtype=object)[state.probabilities.argmax(axis=1)]
    risk = {} if state.risk is None else {"risk": state.risk.astype(float)}
    return truth_of(state.cohort, state.rows).assign(subtype=subtype, called=False, **risk)


def probabilities_of(records: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
    """Samples × classes. A class that a fold never saw has probability 0 there."""
    return (
        records.reindex(columns=[PROBABILITY_PREFIX + name for name in classes])
        .fillna(0)
        .to_numpy(dtype=float)
    )


def folds_of(records: pd.DataFrame) -> list[list[Columns]]:
    """For each fold, each random draw's complete columns as arrays, which are quick to resample."""
    scored = records.drop(columns=records.filter(regex=f"^(sample|patient|reason|{PROBABILITY_PREFIX})"))
    return [
        [
            {str(name): values.to_numpy() for name, values in draw.dropna(axis=1).items()}
            for _, draw in fold.groupby("draw")
        ]
        for _, fold in scored.groupby(["repeat", "fold"])
    ]


def resampled(columns: Columns, rows: np.ndarray) -> Columns:
    return {name: values[rows] for name, values in columns.items()}
