"""Scores that are computed within each test set and averaged, since each fold has its own risk scale and k.

Every function takes one model's test records of one split: one row for each patient in each test set, with
`patient`, `repeat`, `fold` and, if the model was drawn at random several times, `draw`.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.evaluation.records import is_cross_validated
from deepautoglioma.recognition.survival_level import SURVIVAL_PREFIX
from deepautoglioma.stats import survival
from deepautoglioma.stats.intervals import Estimate, Score, Tally, mean_score

PREDICTED_COLUMN = {
    "accuracy": "subtype",
    "c_index": "risk",
    "c_index_subtypes": "rank",
    "c_index_subtypes_ties_dropped": "rank",
    "brier_plain": "worst_probability",
}
"""The column of predictions behind each score. `brier_3y` and the like read `survival_3y`."""


def score_of(records: pd.DataFrame, metric: str) -> Score:
    """The mean of a score over the test sets; NaN if the model does not predict what it needs.

    Parameters
    ----------
    records : pandas.DataFrame
    metric : str
        One of `PREDICTED_COLUMN`, or a Brier score at some years, as `brier_3y`.
    """
    column = PREDICTED_COLUMN.get(metric) or metric.replace("brier_", SURVIVAL_PREFIX)
    return _mean(records.assign(predicted=records.get(column)), metric)


def fold_scores(records: pd.DataFrame, metric: str) -> pd.Series:
    """Return the score in each test set, indexed by repeat and fold.

    Parameters
    ----------
    records, metric
        As for `score_of`.
    """
    return pd.Series(
        {place: score_of(fold, metric).value for place, fold in records.groupby(["repeat", "fold"])}
    )


def paired_difference(own: pd.DataFrame, other: pd.DataFrame, metric: str) -> Estimate:
    """One model's lead over another, with its interval and p.

    Parameters
    ----------
    own, other : pandas.DataFrame
        Records from the same folds. Only the patients whom `other` scored are compared. If it was scored
        on other outcomes, as after shuffling, the two scores are taken as independent.
    metric : {"accuracy", "c_index", "c_index_subtypes"}
    """
    column, keys = PREDICTED_COLUMN[metric], ["repeat", "fold", "patient"]
    outcomes = list(own.filter(["truth", "time", "event"]).dropna(axis="columns"))
    ours = own[keys + outcomes].assign(predicted=own.get(column))
    both = other.assign(baseline=other.get(column)).merge(ours, on=keys + outcomes)
    if len(both) == len(other):
        return _mean(both, metric).difference()
    first, second = score_of(own, metric), score_of(other, metric)
    unpaired = replace(first, value=first.value - second.value, error=np.hypot(first.error, second.error))
    return unpaired.difference()


def _mean(records: pd.DataFrame, metric: str) -> Score:
    """The score of the column `predicted`, less that of `baseline` if there is one."""
    known = records.filter(["predicted", "baseline"]).notna().all(axis=1).to_numpy()
    needed = records.filter(["patient", "truth", "time", "event", "predicted", "baseline"])
    arrays = {str(name): values.to_numpy() for name, values in needed.items()}
    tallies = [
        _tally(metric, {name: values[rows] for name, values in arrays.items()})
        for rows in records.groupby(list(records.filter(["draw", "repeat", "fold"]))).indices.values()
        if known[rows].all()
    ]
    informative = arrays["patient"][known if metric == "accuracy" else known & (arrays["event"] == 1)]
    return mean_score(tallies, len(set(informative)), is_cross_validated(records))


def _tally(metric: str, test_set: dict[str, np.ndarray]) -> Tally:
    patients, predicted, baseline = test_set["patient"], test_set["predicted"], test_set.get("baseline")
    each = np.ones(len(patients))
    if metric == "accuracy":
        theirs = 0 if baseline is None else baseline == test_set["truth"]
        return Tally(patients, (predicted == test_set["truth"]) * each - theirs, each)
    outcome = test_set["time"], test_set["event"]
    if metric == "brier_plain":
        return Tally(patients, (predicted - test_set["event"]) ** 2, each)
    if metric.startswith("brier_"):
        days = float(metric.removeprefix("brier_").removesuffix("y")) * DAYS_PER_UNIT["years"]
        return Tally(patients, survival.brier_terms(predicted, *outcome, days), each)
    pairs = survival.pairs_by_patient(predicted, *outcome, baseline=baseline)
    if metric.endswith("ties_dropped"):
        tied = survival.pairs_by_patient(predicted, *outcome, strata=predicted)
        return Tally(patients, pairs[0] - tied[0], pairs[1] - tied[1], pairs[2] - tied[2])
    return Tally(patients, *pairs)
