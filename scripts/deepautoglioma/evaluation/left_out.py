"""Scores with each batch left out in turn: how the model does in a cohort that it has never seen."""

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation import wording
from deepautoglioma.evaluation.metrics import main_metric, metrics_table, scores_of
from deepautoglioma.evaluation.records import has_any, one_per_patient
from deepautoglioma.evaluation.splits import Split, strata_of
from deepautoglioma.evaluation.variants import omics_read
from deepautoglioma.model import Model
from deepautoglioma.names import joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.batch import by_size

LEFT_OUT = "left out: "
"""With a batch's name, the `split` column of metrics.tsv."""
MOST_LEFT_OUT = 10
"""More batches than this are left out several at a time."""
MOST_IN_HEADLINE = 4


def left_out_splits(model: Model, cohort: Cohort) -> list[Split]:
    """Make a split for each sizeable batch, in which none of its patients trains. They count as repeat 0.

    Parameters
    ----------
    model : Model
        Fitted.
    cohort : Cohort
    """
    patients = cohort.samples["patient"].astype(str).str.upper()
    # Incomplete samples count too: a further cohort often has only one of the omics.
    readable = has_any(cohort, omics_read(model), np.arange(len(cohort)))
    scored = strata_of(cohort.samples, readable, model.task).notna()
    names = cohort.batch.where(scored)
    number = by_size(names, patients.to_numpy())
    splits = []
    for fold in range(min(number.max() + 1, MOST_LEFT_OUT)):
        left_out = sorted(set(names[(number >= 0) & (number % MOST_LEFT_OUT == fold)]))
        inside = cohort.batch.isin(left_out)
        train, test = np.flatnonzero(~patients.isin(patients[inside])), np.flatnonzero(inside & scored)
        splits.append(Split(LEFT_OUT + ", ".join(left_out), 0, fold + 1, train, test, test[:0]))
    return splits


def add_left_out(result: Result, records: list[pd.DataFrame], failures: list[str], model: Model) -> None:
    """Add the scores of the batches that were left out to the metrics, with a table and a sentence.

    Parameters
    ----------
    result : Result
        Already with its metrics. Changed in place.
    records : list of DataFrame
        The test rows of each of `left_out_splits` that could be fitted.
    failures : list of str
        A sentence for each of the others.
    model : Model
    """
    result.summary += failures
    rows = []
    for tested in map(one_per_patient, records):
        metrics, metric = metrics_table(tested, model.task, model.classes), main_metric(tested, model.task)
        result.tables["metrics"].frame = pd.concat(
            [result.tables["metrics"].frame, metrics], ignore_index=True
        )
        split = tested["split"].iloc[0]
        score = scores_of(metrics, split).reindex([metric]).iloc[0]
        rows.append(
            {"left_out": split.removeprefix(LEFT_OUT), "patients": len(tested), "metric": metric, **score}
        )
    if not rows:
        return
    table, name = pd.DataFrame(rows), wording.METRIC_NAMES[metric].replace("Accuracy", "accuracy")
    caption = (
        "Each batch as a new cohort: the whole model was refitted without it, so its offset was not known. "
        "A low score may also mean that too few or too different patients were left to learn from."
    )
    result.tables["left-out"] = Table(table, caption, len(table))
    result.methods += " The model was also refitted without each batch in turn, and scored on that batch."
    if len(table := table.dropna(subset="value")):
        each = joined(f"{row.value:.2f} in {row.left_out}" for row in table.itertuples())
        span = f"from {table['value'].min():.2f} to {table['value'].max():.2f}"
        result.headline.append(
            f"With each batch left out of training in turn, the {name} was "
            f"{each if len(table) <= MOST_IN_HEADLINE else span}."
        )
