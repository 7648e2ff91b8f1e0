"""The tables of scores: every model's metrics, and its paired difference from the user's."""

from collections.abc import Callable, Sequence
from functools import partial

import pandas as pd

from deepautoglioma.evaluation.class_metrics import class_metrics, fold_accuracy
from deepautoglioma.evaluation.records import PIPELINE
from deepautoglioma.evaluation.survival_metrics import fold_c_index, survival_metrics
from deepautoglioma.stats.resampling import Estimate, corrected_t

METRIC_COLUMNS = ["model", "split", "metric", "value", "low", "high"]
COMPARISON_COLUMNS = [*METRIC_COLUMNS, "difference", "difference_low", "difference_high", "p", "verdict"]
FOLD_SCORES: dict[str, dict[str, Callable[[pd.DataFrame], float]]] = {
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


def fold_scores(records: pd.DataFrame, task: str, metric: str) -> pd.DataFrame:
    """(repeat, fold) × models. A model's random draws are averaged."""
    score, keys = FOLD_SCORES[task][metric], ["model", "draw", "repeat", "fold"]
    scores = pd.DataFrame(
        [(*key, score(fold)) for key, fold in records.groupby(keys)], columns=[*keys, "score"]
    )
    by_model = scores.groupby(["repeat", "fold", "model"])["score"].mean().unstack()
    return by_model[records["model"].unique()]


def paired_difference(gaps: pd.Series, metric: str, fold_size: float, test_to_train: float) -> Estimate:
    # Counts of right calls often differ by just as much in every fold, which is no sign of certainty:
    # a lead of d means that the models disagree on at least that share of the patients.
    lead = abs(gaps.mean()) if metric == "accuracy" else 0.0
    gap = corrected_t(gaps, test_to_train, least_variance=lead * (1 - lead) / fold_size)
    return Estimate(round(gap.value, 12), max(gap.low, -1.0), min(gap.high, 1.0), gap.p)


def comparisons_table(
    records: pd.DataFrame, metrics: pd.DataFrame, task: str, test_to_train: float
) -> pd.DataFrame:
    """The user's model less each other one, fold by fold. `records` are of one split."""
    rows, split = [], records["split"].iloc[0]
    fold_size = records.groupby(["model", "draw", "repeat", "fold"]).size().mean()
    for metric in FOLD_SCORES[task]:
        scores = fold_scores(records, task, metric)
        for model in scores.columns.drop(PIPELINE):
            gap = paired_difference(scores[PIPELINE] - scores[model], metric, fold_size, test_to_train)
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
