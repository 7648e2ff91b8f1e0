"""The tables of scores: every model's metrics, and its paired difference from the user's."""

from collections.abc import Sequence

import pandas as pd

from deepautoglioma.evaluation.class_metrics import class_metrics
from deepautoglioma.evaluation.records import PIPELINE, one_per_patient
from deepautoglioma.evaluation.scores import paired_difference
from deepautoglioma.evaluation.survival_metrics import survival_metrics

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
    """The user's model less each other one, on the patients whom both scored.

    Parameters
    ----------
    records : pandas.DataFrame
        As for `metrics_table`, but of one split.
    metrics : pandas.DataFrame
        From `metrics_table`.
    task : {"classification", "prognosis"}
    """
    rows, split = [], records["split"].iloc[0]
    rivals = dict(list(one_per_patient(records).groupby("model", sort=False)))
    own = rivals.pop(PIPELINE)
    for metric in FOLD_SCORES[task]:
        for model, other in rivals.items():
            gap = paired_difference(own, other, metric)
            verdict = (
                BETTER if gap.low > 0 else WORSE if gap.high < 0 else UNTESTED if pd.isna(gap.p) else NOISE
            )
            rows.append((model, split, metric, gap.value, gap.low, gap.high, gap.p, verdict))
    gaps = pd.DataFrame(rows, columns=COMPARISON_COLUMNS[:3] + COMPARISON_COLUMNS[6:])
    return gaps.merge(metrics).dropna(subset="difference")[COMPARISON_COLUMNS]


def scores_of(metrics: pd.DataFrame, split: str, model: str = PIPELINE) -> pd.DataFrame:
    """One model's `value low high`, indexed by metric."""
    own = metrics[(metrics["model"] == model) & (metrics["split"] == split)]
    return own.set_index("metric")[["value", "low", "high"]]
