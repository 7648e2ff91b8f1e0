"""Scores of called subtypes, with intervals."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepautoglioma.evaluation.records import is_cross_validated, probabilities_of
from deepautoglioma.stats import classification as scores
from deepautoglioma.stats.intervals import design_effect

DRAWS = 1000
JEFFREYS = 0.5
CALIBRATION_NOISE = "calibration_noise"


def class_metrics(records: pd.DataFrame, classes: Sequence[str], per_class: bool) -> pd.DataFrame:
    """Score one classifier, pooling the folds of each repeat and then averaging the repeats.

    The interval is a Bayesian bootstrap of patients, who keep their weight in every repeat. Counts get
    Jeffreys' prior, so that 30 right of 30 is not reported as certainty.

    Parameters
    ----------
    records : pandas.DataFrame
        One model's records of one split, with one row for each patient in each test set.
    classes : sequence of str
        The subtypes that the model can name.
    per_class : bool
        Whether to add the rows of each class.

    Returns
    -------
    pandas.DataFrame
        With `metric`, `value`, `low` and `high`.
    """
    random = np.random.default_rng(0)
    patient, patients = pd.factorize(records["patient"], sort=True)
    # Gamma weights of shape 1/d give the posterior of a cohort d times smaller.
    drawn = random.gamma(1 / design_effect(is_cross_validated(records)), size=(DRAWS, len(patients)))
    weights = np.vstack([np.ones(len(patients)), drawn])
    repeats = pd.concat(
        _draws(records.iloc[rows], classes, weights[:, patient[rows]], per_class)
        for rows in records.groupby(["draw", "repeat"]).indices.values()
    )
    draws = repeats.groupby(level=0).mean().dropna(axis="columns")
    value, (low, high) = draws.iloc[0], np.quantile(draws.iloc[1:], [0.025, 0.975], axis=0)
    table = pd.DataFrame({"value": value, "low": np.minimum(low, value), "high": np.maximum(high, value)})
    # Resampling biases a calibration error upwards, so its interval is the estimate give or take the noise.
    error, noise = value["calibration_error"], draws[CALIBRATION_NOISE].quantile(0.95)
    table.loc["calibration_error", ["low", "high"]] = max(error - noise, 0), min(error + noise, 1)
    return table.drop(CALIBRATION_NOISE).reset_index(names="metric")


def _prior(pseudo_count: float) -> scores.Prior:
    """Adds random pseudo-counts to each draw: the same in all repeats, or they would average out."""
    random = np.random.default_rng(1)
    return lambda counts: np.concatenate(
        [counts[:1], counts[1:] + random.gamma(pseudo_count, size=counts[1:].shape)]
    )


def _draws(
    records: pd.DataFrame, classes: Sequence[str], weights: np.ndarray, per_class: bool
) -> pd.DataFrame:
    """A row for each row of `weights`, a column for each metric. The first row is the point estimate."""
    truth, probabilities = pd.Index(classes).get_indexer(records["truth"]), probabilities_of(records, classes)
    likeliest = probabilities.argmax(axis=1)
    right, called = likeliest == truth, records["called"].to_numpy(dtype=bool)
    everyone, prior = np.ones(len(records), dtype=bool), _prior(JEFFREYS)
    # An average over classes shares one prior among them: one each would outweigh small classes.
    averaged = scores.class_scores(truth, probabilities, weights, _prior(JEFFREYS / len(set(truth))))
    overall = {metric: pd.DataFrame(values).mean(axis=1) for metric, values in averaged.items()}
    gaps = scores.calibration_gaps(right, probabilities.max(axis=1), weights, prior)
    columns = {
        "accuracy": scores.share(right, everyone, weights, prior),
        "balanced_accuracy": overall["sensitivity"],
        **overall,
        "brier": scores.brier(truth, probabilities, weights, _prior(JEFFREYS / 2)),
        "calibration_error": np.abs(gaps).sum(axis=1),
        CALIBRATION_NOISE: np.abs(gaps - gaps[0]).sum(axis=1),
        "share_called": scores.share(called, everyone, weights, prior),
        "accuracy_of_calls": scores.share(right, called, weights, prior),
    }
    if per_class:
        by_class = scores.class_scores(truth, probabilities, weights, prior)
        for column, name in enumerate(classes):
            called_so = called & (likeliest == column)
            columns |= {f"{metric}[{name}]": values[:, column] for metric, values in by_class.items()}
            columns[f"share_called[{name}]"] = scores.share(called, truth == column, weights, prior)
            columns[f"accuracy_of_calls[{name}]"] = scores.share(right, called_so, weights, prior)
    return pd.DataFrame(columns)
