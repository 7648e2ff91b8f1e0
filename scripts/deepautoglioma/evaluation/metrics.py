"""The tables of scores: every model's metrics, and its paired difference from the user's."""

from collections.abc import Sequence

import pandas as pd

from deepautoglioma.evaluation.class_metrics import class_metrics
from deepautoglioma.evaluation.records import PIPELINE, one_per_patient
from deepautoglioma.evaluation.scores import PREDICTED_COLUMN, paired_difference, score_of
from deepautoglioma.evaluation.survival_metrics import survival_metrics
from deepautoglioma.stats.intervals import Estimate

METRIC_COLUMNS = ["model", "split", "metric", "value", "low", "high"]
COMPARISON_COLUMNS = [*METRIC_COLUMNS, "difference", "difference_low", "difference_high", "p", "verdict"]
FOLD_SCORES = {"classification": ("accuracy",), "prognosis": ("c_index", "c_index_subtypes")}
"""What models are compared on. The first of each task is its main score."""
BETTER, WORSE, NOISE, UNTESTED = "pipeline better", "pipeline worse", "within noise", "too few to test"


def metrics_table(records: pd.DataFrame, task: str, classes: Sequence[str]) -> pd.DataFrame:
    """Every model's scores, each counting a patient once.

    The user's model comes first, with its overall rows before those of each class.

    Parameters
    ----------
    records : pandas.DataFrame
        Test rows from `records_of`, with model, draw, split, repeat and fold.
    task : {"classification", "prognosis"}
    classes : sequence of str
        The subtypes that the model can name.
    """
    tables = []
    for (model, split), own in one_per_patient(records).groupby(["model", "split"], sort=False):
        if task == "classification":
            table = class_metrics(own, classes, per_class=model == PIPELINE)
        else:
            table = survival_metrics(own)
        tables.append(table.assign(model=model, split=split))
    metrics = pd.concat(tables, ignore_index=True)[METRIC_COLUMNS]
    order = 2 * (metrics["model"] != PIPELINE) + metrics["metric"].astype(str).str.endswith("]")
    return metrics.iloc[order.argsort(kind="stable")].reset_index(drop=True)


def comparisons_table(records: pd.DataFrame, metrics: pd.DataFrame, task: str) -> pd.DataFrame:
    """Compare the user's model with each baseline, by paired differences on the patients of both.

    Parameters
    ----------
    records : pandas.DataFrame
        As for `metrics_table`, but of one split.
    metrics : pandas.DataFrame
        From `metrics_table`.
    task : {"classification", "prognosis"}
    """
    rows, split = [], records["split"].iloc[0]
    baselines = dict(list(one_per_patient(records).groupby("model", sort=False)))
    own = baselines.pop(PIPELINE)
    for metric in FOLD_SCORES[task]:
        for model, other in baselines.items():
            lead = paired_difference(own, other, metric)
            verdict = (
                BETTER if lead.low > 0 else WORSE if lead.high < 0 else UNTESTED if pd.isna(lead.p) else NOISE
            )
            rows.append((model, split, metric, lead.value, lead.low, lead.high, lead.p, verdict))
    differences = pd.DataFrame(rows, columns=COMPARISON_COLUMNS[:3] + COMPARISON_COLUMNS[6:])
    return differences.merge(metrics).dropna(subset="difference")[COMPARISON_COLUMNS]


def main_metric(records: pd.DataFrame, task: str) -> str:
    """Name the first of the task's `FOLD_SCORES` that a model's records allow.

    Parameters
    ----------
    records : pandas.DataFrame
        Of one model.
    task : {"classification", "prognosis"}
    """
    return next(metric for metric in FOLD_SCORES[task] if PREDICTED_COLUMN[metric] in records)


def main_score(records: pd.DataFrame, metric: str, classes: Sequence[str]) -> Estimate:
    """One score with its interval, just as `metrics_table` gives it.

    Parameters
    ----------
    records : pandas.DataFrame
        One model's records of one split, with one row for each patient in each test set.
    metric : str
        From `main_metric`.
    classes : sequence of str
        The subtypes that the model can name.
    """
    if metric == "accuracy":
        return Estimate(*class_metrics(records, classes, per_class=False).set_index("metric").loc[metric])
    return score_of(records, metric).interval()


def scores_of(metrics: pd.DataFrame, split: str, model: str = PIPELINE) -> pd.DataFrame:
    """Select one model's `value`, `low` and `high` on one split, indexed by metric.

    Parameters
    ----------
    metrics : pandas.DataFrame
        From `metrics_table`.
    split : str
        Such as "cv" or "holdout".
    model : str, default "pipeline"
        The user's model, or a baseline's name.
    """
    own = metrics[(metrics["model"] == model) & (metrics["split"] == split)]
    return own.set_index("metric")[["value", "low", "high"]]
