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
    result.summary.append(_sentence(records, scores_of(metrics, main_split + SUBSET), metric))
    combinations = _by_combination(records, metric, model.classes)
    if combinations[metric].notna().any():
        needed = "patients" if metric == "accuracy" else "deaths"
        caption = (
            f"Held-out patients who lack an omic, by the omics that they have, with 95% intervals. A "
            f"combination needs {FEWEST_TO_SCORE} {needed} for a score of its own."
        )
        result.tables["subsets"] = Table(combinations, caption, len(combinations))


def _sentence(records: pd.DataFrame, scores: pd.DataFrame, metric: str) -> str:
    patients = counted(len(first_tests(records)), "more patient")
    opening = f"Held out in the same folds, and scored apart: {patients} with only some of the omics."
    if metric not in scores.index:
        return f"{opening} Their survival could not be scored: no two in one test set can be ranked."
    text = f"{opening} {METRIC_NAMES[metric]}: {with_interval(scores.loc[metric])}."
    text += " They may differ in more than their omics, so a gap from the main score is not just that lack."
    if metric != "accuracy" and records["omics"].nunique() > 1:
        text += (
            " Which omics a patient has can itself go with survival, and this score compares patients of "
            "different combinations; a score for one combination does not."
        )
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
