"""What each omic adds: its learnt weight, and the folds' models given that omic alone, or all but it."""

import numpy as np
import pandas as pd

from deepautoglioma.evaluation.metrics import METRIC_COLUMNS, main_metric, main_score
from deepautoglioma.evaluation.records import PIPELINE, has_any, one_per_patient, unchecked_records
from deepautoglioma.evaluation.scores import paired_difference
from deepautoglioma.evaluation.variants import omics_read
from deepautoglioma.evaluation.wording import METRIC_NAMES
from deepautoglioma.figures import style
from deepautoglioma.figures.contributions import contributions
from deepautoglioma.model import Model
from deepautoglioma.names import joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.intervals import Estimate
from deepautoglioma.steps.review import given_only
from deepautoglioma.steps.state import State

ALONE, WITHOUT = "given-only-", "given-all-but-"
"""Followed by an omic, the `model` of metrics.tsv for the user's model with other omics, or that, hidden."""
WEIGHT_METRICS = {"weight": "omic_weight", "weight_min": "omic_weight_min", "weight_max": "omic_weight_max"}
SHOWN = ["omic", "weight", "patients", "alone", "without", "gain", "gain_low", "gain_high"]


def with_omics_hidden(fitted: Model, tested: State) -> pd.DataFrame:
    """Apply a fold's model, as it was fitted, to each omic alone and to all but each omic.

    Parameters
    ----------
    fitted : Model
    tested : State
        What it made of the held-out samples. An omic is judged on those that have it.

    Returns
    -------
    pandas.DataFrame
        Records, whose `model` is `ALONE` or `WITHOUT` and then the omic. Empty for a model of one omic.
    """
    omics, cohort, test = omics_read(fitted), tested.cohort, tested.rows
    if len(omics) < 2:
        return pd.DataFrame()
    applied: dict[tuple[str, ...], pd.DataFrame] = {}
    frames = []
    for omic in omics:
        others = tuple(name for name in omics if name != omic)
        for prefix, given in ((ALONE, (omic,)), (WITHOUT, others)):
            if given not in applied:  # of two omics, one alone is all but the other
                applied[given] = unchecked_records(given_only(fitted.steps, tested, given), fitted.classes)
            judged = has_any(cohort, [omic], test) & has_any(cohort, given, test)
            frames.append(applied[given][judged].assign(model=prefix + omic))
    return pd.concat(frames, ignore_index=True)


def add_contributions(
    result: Result, hidden: pd.DataFrame, tested: pd.DataFrame, weights: pd.DataFrame, model: Model
) -> None:
    """Add a sentence, a figure, the table `omics`, and rows of the metrics.

    Parameters
    ----------
    result : Result
        With its table `metrics`. Changed in place.
    hidden : pandas.DataFrame
        From `with_omics_hidden`, for every fold of one split.
    tested : pandas.DataFrame
        The user's model on the same patients, with nothing hidden.
    weights : pandas.DataFrame
        Folds × omics; no columns if the model learns no weights.
    model : Model
    """
    metric = main_metric(hidden, model.task)
    by_model = dict(list(one_per_patient(hidden).groupby("model", sort=False)))
    scores = {name: main_score(records, metric, model.classes) for name, records in by_model.items()}
    rows = []
    for omic in (name.removeprefix(ALONE) for name in by_model if name.startswith(ALONE)):
        row = {"omic": omic, "patients": by_model[ALONE + omic]["patient"].nunique()}
        row |= _with_interval("alone", scores[ALONE + omic])
        without = gain = Estimate(np.nan, np.nan, np.nan)
        if WITHOUT + omic in by_model:  # unless no patient has another omic beside it
            without, gain = (
                scores[WITHOUT + omic],
                paired_difference(tested, by_model[WITHOUT + omic], metric),
            )
        rows.append(row | _with_interval("without", without) | _with_interval("gain", gain))
    table = pd.DataFrame(rows)
    if len(weights.columns):
        learnt = weights.apply(["mean", "min", "max"]).set_axis(list(WEIGHT_METRICS)).T
        table = table.join(learnt, on="omic")
    metrics = result.tables["metrics"]
    added = _metric_rows(table, scores, metric).assign(split=hidden["split"].iloc[0])
    metrics.frame = pd.concat([metrics.frame, added[METRIC_COLUMNS]], ignore_index=True)
    _describe(result, table, METRIC_NAMES[metric])


def _with_interval(name: str, estimate: Estimate) -> dict[str, float]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate[:3], strict=True))


def _metric_rows(table: pd.DataFrame, scores: dict[str, Estimate], metric: str) -> pd.DataFrame:
    """A weight's range over the folds has rows of its own, since `low` and `high` are for 95% intervals."""
    rows = [(name, metric, *score[:3]) for name, score in scores.items()]
    rows += [
        (PIPELINE, f"{name}[{omic}]", weight, np.nan, np.nan)
        for column, name in WEIGHT_METRICS.items()
        if column in table
        for omic, weight in zip(table["omic"], table[column], strict=True)
    ]
    return pd.DataFrame(rows, columns=["model", "metric", "value", "low", "high"]).dropna(subset="value")


def _describe(result: Result, table: pd.DataFrame, score: str) -> None:
    result.summary.append(_verdict(table))
    caption = (
        f"What each omic adds, in the held-out patients who have it. {score} of each fold’s model when given "
        "that omic alone, and all but it; nothing was refitted. The gain is the score with the omic less "
        "that without it, with its 95% interval."
    )
    result.tables["omics"] = Table(table, caption, len(table), [name for name in SHOWN if name in table])
    weights = "Weights are learnt in each fold: their mean and range. " if "weight" in table else ""
    caption = f"What each omic adds. {weights}Lines on scores are 95% intervals."
    if table["patients"].nunique() > 1:
        caption += (
            " Each omic is scored on the patients who have it, so the rows are not of the same patients."
        )
    result.figures["omics"] = style.picture(contributions(table, score), caption)
    result.methods += (
        " What each omic adds was measured by hiding omics of the held-out patients from each fold’s fitted "
        "model, with no correction for the number of omics."
    )


def _verdict(table: pd.DataFrame) -> str:
    helped, harmed = (list(table["omic"][clear]) for clear in (table["gain_low"] > 0, table["gain_high"] < 0))
    text = "Hiding any one omic did not clearly lower the held-out score."
    if helped:
        text = f"The held-out score was clearly lower without {' or without '.join(helped)}."
    if harmed:
        text += f" It was clearly higher with {joined(harmed)} hidden{', each in turn' * (len(harmed) > 1)}."
    return f"{text} An omic can score well alone and yet add little, if the others tell the same."
