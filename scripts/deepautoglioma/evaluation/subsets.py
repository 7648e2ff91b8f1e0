"""Scores of the patients who have only some of the omics, apart from those of the complete patients."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepautoglioma.evaluation.findings import with_interval
from deepautoglioma.evaluation.metrics import main_metric, main_score, metrics_table, scores_of
from deepautoglioma.evaluation.records import first_tests, one_per_patient
from deepautoglioma.evaluation.wording import METRIC_NAMES
from deepautoglioma.model import Model
from deepautoglioma.names import counted, joined
from deepautoglioma.result import Result, Table

SUBSET = "-subset"
"""Follows a split's name, as in "cv-subset"."""
FEWEST_TO_SCORE = 10
"""The patients, or for survival the deaths, that a combination of omics needs for a score of its own."""
RARER = "rarer combinations"


def who_is_complete(scored_omics: Sequence[str], model: Model) -> list[str]:
    """Say which omics a complete patient has; an empty list if that is all of the model's.

    Parameters
    ----------
    scored_omics : sequence of str
        The cohort's.
    model : Model
    """
    further = [name for name in model.get("prepare").omics_ if name not in scored_omics]
    if not further:
        return []
    return [
        "Too few patients have every omic, in the cohort or in one of its classes, so the main scores are "
        f"of those with {joined(scored_omics)}. The model was also given their {joined(further)}, where "
        "measured."
    ]


def add_subsets(result: Result, records: pd.DataFrame, main_split: str, model: Model) -> None:
    """Add rows of the metrics, and for the main split a sentence and the table `subsets`.

    Parameters
    ----------
    result : Result
        With its table `metrics`. Changed in place.
    records : pandas.DataFrame
        The user's model on the held-out patients who lack an omic, with their `omics`.
    main_split : str
        The design's.
    model : Model
    """
    if model.task == "classification":  # trained on complete patients only, it may not know every class
        records = records[records["truth"].isin(model.classes)]
    if records.empty:
        return
    metrics, table = metrics_table(records, model.task, model.classes), result.tables["metrics"]
    if len(metrics):
        table.frame = pd.concat([table.frame, metrics], ignore_index=True)
    records = one_per_patient(records[records["split"] == main_split + SUBSET])
    if records.empty:
        return
    metric = main_metric(records, model.task)
    sentence = _sentence(records, scores_of(metrics, main_split + SUBSET), metric)
    (result.headline if _evidence(records, metric) >= FEWEST_TO_SCORE else result.summary).append(sentence)
    combinations = _by_combination(records, metric, model.classes)
    if combinations[metric].notna().any():
        needed = "patients" if metric == "accuracy" else "deaths"
        caption = (
            "Held-out patients who lack an omic, scored within each combination of omics that has "
            f"{FEWEST_TO_SCORE} {needed}, with 95% intervals. The rows are of different patients, so their "
            "gaps are not the cost of the missing omics."
        )
        result.tables["subsets"] = Table(combinations, caption, len(combinations))


def _evidence(records: pd.DataFrame, metric: str) -> int:
    """How many patients a score rests on; for survival, how many deaths."""
    once = first_tests(records)
    return len(once) if metric == "accuracy" else int(once["event"].sum())


def _sentence(records: pd.DataFrame, scores: pd.DataFrame, metric: str) -> str:
    patients = f"{counted(len(first_tests(records)), 'other held-out patient')} with only some of the omics"
    if metric == "accuracy":
        return (
            f"For {patients}, the likeliest subtype was right in {with_interval(scores.loc[metric], '.1%')}."
        )
    if metric not in scores.index:
        return f"Survival could not be scored for {patients}: no two in one test set can be ranked."
    text = f"For {patients}, the {METRIC_NAMES[metric]} was {with_interval(scores.loc[metric])}."
    if records["omics"].nunique() > 1:
        text += " It compares patients with different omics, and which they have can itself go with survival."
    return text


def _by_combination(records: pd.DataFrame, metric: str, classes: Sequence[str]) -> pd.DataFrame:
    once = first_tests(records)
    sizes = once.groupby("omics").size().to_frame("patients")
    if metric != "accuracy":
        sizes["deaths"] = once.groupby("omics")["event"].sum().astype(int)
    enough = sizes.iloc[:, -1] >= FEWEST_TO_SCORE
    table = sizes[enough].sort_values("patients", ascending=False, kind="stable")
    scores = [main_score(records[records["omics"] == omics], metric, classes)[:3] for omics in table.index]
    table = table.rename(lambda omics: omics.replace(",", ", "))
    if not enough.all():
        table.loc[RARER] = sizes[~enough].sum()
        scores.append((np.nan,) * 3)
    return table.join(pd.DataFrame(scores, table.index, [metric, "low", "high"])).reset_index(names="omics")
