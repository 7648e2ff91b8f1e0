"""Predictions beside the truth, one row a sample: what every score is computed from."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.prediction import Prediction
from deepautoglioma.steps.state import State

PIPELINE = "pipeline"
POOLED = "pooled"
"""A fold's model refitted with the final model's number of subtypes, for plots and tables but no score."""
PROBABILITY_PREFIX = "probability_"
CALL_COLUMNS = ["subtype", "probability", "called", "reason", "risk"]
RISK_GROUPS = ("low risk", "middle risk", "high risk")
SET_COLUMNS = ["model", "draw", "split", "repeat", "fold", "role"]


def truth_of(cohort: Cohort, rows: np.ndarray | None = None) -> pd.DataFrame:
    """Tabulate `sample`, `patient`, and whichever of `truth` (the label), `time` and `event` are known.

    Parameters
    ----------
    cohort : Cohort
    rows : array of int, optional
        The rows of the cohort; all by default.
    """
    samples = cohort.samples if rows is None else cohort.samples.iloc[rows]
    known = samples.filter(["patient", "label", "time", "event"]).rename(columns={"label": "truth"})
    known = known.astype(dict.fromkeys(known.filter(["patient", "truth"]), object))
    return known.rename_axis("sample").reset_index()


def records_of(prediction: Prediction, cohort: Cohort, rows: np.ndarray | None = None) -> pd.DataFrame:
    """Put each sample's known outcome beside its call and each subtype's probability.

    Parameters
    ----------
    prediction : Prediction
    cohort : Cohort
    rows : array of int, optional
        The rows of the cohort that were predicted; all by default.

    Returns
    -------
    pandas.DataFrame
        A row for each sample. A risk score adds the survival probability at each of the model's times
        within its follow-up. Survival subtypes add `rank`, the subtype's place in order of risk, and
        `worst_probability`, the probability of the subtype with the highest risk.
    """
    calls, probabilities = prediction.table.filter(CALL_COLUMNS), prediction.probabilities
    parts = [truth_of(cohort, rows), calls, probabilities.add_prefix(PROBABILITY_PREFIX)]
    records = pd.concat([part.reset_index(drop=True) for part in parts], axis=1)
    records["called"] = records["called"] == "yes"
    if prediction.risk_step:
        records = records.join(prediction.survival_table())
    if prediction.state.subtypes is not None:
        records["rank"] = rank_of(records["subtype"])
        if len(probabilities.columns):
            records["worst_probability"] = probabilities.iloc[:, -1].to_numpy()
    return records.astype(dict.fromkeys(records.select_dtypes("floating"), float))


def unchecked_records(state: State, classes: Sequence[str]) -> pd.DataFrame:
    """As `records_of`, for samples that have been through no check. None counts as called.

    Parameters
    ----------
    state : State
        The samples after every step.
    classes : sequence of str
        The subtypes, in the order of the columns of `state.probabilities`.
    """
    records = truth_of(state.cohort, state.rows).assign(subtype=state.subtypes, called=False)
    if state.probabilities is not None:
        probabilities = pd.DataFrame(state.probabilities, columns=list(classes), dtype=float)
        records["subtype"] = np.array(classes, dtype=object)[state.probabilities.argmax(axis=1)]
        records = records.join(probabilities.add_prefix(PROBABILITY_PREFIX))
    if state.risk is not None:
        records["risk"] = state.risk.astype(float)
    if state.subtypes is not None:
        records["rank"] = rank_of(records["subtype"])
    return records


def risk_groups(risk: pd.Series, of_training: pd.Series) -> pd.Series:
    """Put each risk in one of `RISK_GROUPS`.

    Parameters
    ----------
    risk : Series
        Of held-out samples.
    of_training : Series
        The risks of the same model's training patients, whose thirds are the cut points.
    """
    cuts = np.quantile(of_training, [1 / 3, 2 / 3])
    return pd.Series(np.array(RISK_GROUPS, object)[np.searchsorted(cuts, risk)], risk.index).where(
        risk.notna()
    )


def omics_of(cohort: Cohort) -> pd.Series:
    """Name the omics that each sample has, joined by commas, in a series indexed by sample.

    Parameters
    ----------
    cohort : Cohort
    """
    names, present = np.array(list(cohort.omics)), [omic.present for omic in cohort.omics.values()]
    return pd.Series([",".join(names[has]) for has in np.transpose(present)], cohort.samples.index)


def has_any(cohort: Cohort, omics: Iterable[str], rows: np.ndarray) -> np.ndarray:
    """Whether each of some samples has at least one of some omics.

    Parameters
    ----------
    cohort : Cohort
    omics : iterable of str
    rows : array of int
        The samples' rows in the cohort.
    """
    return np.any([cohort.omics[name].present[rows] for name in omics], axis=0)


def probabilities_of(records: pd.DataFrame, classes: Sequence[str]) -> np.ndarray:
    """Return the probabilities as an array of shape (samples, classes).

    Parameters
    ----------
    records : pandas.DataFrame
    classes : sequence of str
        A class that a fold never saw has probability 0 there.
    """
    return (
        records.reindex(columns=[PROBABILITY_PREFIX + name for name in classes])
        .fillna(0)
        .to_numpy(dtype=float)
    )


def is_counted(records: pd.DataFrame) -> np.ndarray:
    """Whether each row is its patient's first sample by id, in its test or training set of its model.

    Parameters
    ----------
    records : pandas.DataFrame
        With `sample`, `patient`, and whichever of `SET_COLUMNS` tell its sets apart.
    """
    order = np.argsort(records["sample"].to_numpy(dtype=str), kind="stable")
    keys = records.filter(SET_COLUMNS).assign(patient=records["patient"].astype(str).str.upper())
    return ~keys.iloc[order].duplicated().to_numpy()[np.argsort(order)]


def one_per_patient(records: pd.DataFrame) -> pd.DataFrame:
    """Keep each patient's first sample in each set, without changing the order of the rows.

    Parameters
    ----------
    records : pandas.DataFrame
        As for `is_counted`.
    """
    return records[is_counted(records)]


def first_tests(records: pd.DataFrame) -> pd.DataFrame:
    """Keep each patient once, from the first repeat that tested them. Figures draw these rows.

    Parameters
    ----------
    records : pandas.DataFrame
        One model's test rows on one split.
    """
    once = one_per_patient(records).sort_values("repeat", kind="stable")
    return once[~once["patient"].astype(str).str.upper().duplicated()]


def is_cross_validated(records: pd.DataFrame) -> bool:
    """Whether the records span several test sets, whose patients trained each other's models.

    Parameters
    ----------
    records : pandas.DataFrame
        With `repeat` and `fold`.
    """
    return records.groupby(["repeat", "fold"]).ngroups > 1


def rank_of(subtypes: pd.Series) -> pd.Series:
    """Return each survival subtype's place in order of risk: 1 for S1, 2 for S2, and so on.

    Parameters
    ----------
    subtypes : pandas.Series
        Any other name gives NaN.
    """
    return subtypes.astype(str).str.extract(r"^S(\d+)$", expand=False).astype(float)
