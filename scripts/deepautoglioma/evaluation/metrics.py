"""The tables of scores: every model's metrics, and its paired difference from the user's."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
import pandas as pd

from deepautoglioma.evaluation.class_metrics import class_metrics, fold_accuracy
from deepautoglioma.evaluation.records import PIPELINE, Columns, folds_of, resampled
from deepautoglioma.evaluation.survival_metrics import fold_c_index, survival_metrics
from deepautoglioma.stats.resampling import Estimate, corrected_t, sampling_variance

METRIC_COLUMNS = ["model", "split", "metric", "value", "low", "high"]
COMPARISON_COLUMNS = [*METRIC_COLUMNS, "difference", "difference_low", "difference_high", "p", "verdict"]
FOLD_SCORES: dict[str, dict[str, Callable[[Columns], float]]] = {
    "classification": {"accuracy": fold_accuracy},
    "prognosis": {"c_index": fold_c_index, "c_index_subtypes": partial(fold_c_index, column="rank")},
}
"""What models are compared on. The first of each task is its main score."""
BETTER, WORSE, NOISE, UNTESTED = "pipeline better", "pipeline worse", "within noise", "too few folds to test"


def metrics_table(
    records: pd.DataFrame, task: str, classes: Sequence[str], test_to_train: float = 0.0
) -> pd.DataFrame:
    """The user's model comes first, with its overall rows before those of each class."""
    tables = []
    for (model, split), own in records.groupby(["model", "split"], sort=False):
        if task == "classification":
            table = class_metrics(own, classes, per_class=model == PIPELINE)
        else:
            table = survival_metrics(own, test_to_train)
        tables.append(table.assign(model=model, split=split))
    metrics = pd.concat(tables, ignore_index=True)[METRIC_COLUMNS]
    order = 2 * (metrics["model"] != PIPELINE) + metrics["metric"].astype(str).str.endswith("]")
    return metrics.iloc[order.argsort(kind="stable")].reset_index(drop=True)


def fold_scores(records: pd.DataFrame, task: str, metric: str) -> np.ndarray:
    """One model's score in each fold. Its random draws are averaged."""
    return np.array([np.mean(list(map(FOLD_SCORES[task][metric], draws))) for draws in folds_of(records)])


def paired_difference(
    own: pd.DataFrame, other: pd.DataFrame, task: str, metric: str, test_to_train: float
) -> Estimate:
    """One model's lead over another, whose records list each fold's patients in the same order.

    Folds can agree by luck, so they are never taken to vary less than resampling their patients shows.
    """
    score, pairs = FOLD_SCORES[task][metric], list(zip(folds_of(own), folds_of(other), strict=True))

    def lead(fold: int, rows: np.ndarray) -> dict[str, float]:
        ours, theirs = (np.mean([score(resampled(draw, rows)) for draw in draws]) for draws in pairs[fold])
        return {metric: float(ours - theirs)}

    sizes = list(own.groupby(["repeat", "fold"]).size())
    leads = [lead(fold, np.arange(size))[metric] for fold, size in enumerate(sizes)]
    gap = corrected_t(leads, test_to_train, sampling_variance(lead, sizes)[metric])
    return Estimate(round(gap.value, 12), max(gap.low, -1.0), min(gap.high, 1.0), gap.p)


def comparisons_table(
    records: pd.DataFrame, metrics: pd.DataFrame, task: str, test_to_train: float
) -> pd.DataFrame:
    """The user's model less each other one, fold by fold. `records` are of one split."""
    rows, split = [], records["split"].iloc[0]
    rivals = dict(list(records.groupby("model", sort=False)))
    own = rivals.pop(PIPELINE)
    for metric in FOLD_SCORES[task]:
        for model, other in rivals.items():
            gap = paired_difference(own, other, task, metric, test_to_train)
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
