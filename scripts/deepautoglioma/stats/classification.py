"""Scores of class probabilities. Each takes many weightings of the samples at once, for the bootstrap.

`truth` holds column numbers of `probabilities` (samples × classes); `weights` is draws × samples.
scikit-learn takes one weighting at a time, which would add about 50 s to a workflow, and no pseudo-counts.
"""

from collections.abc import Callable

import numpy as np

CALIBRATION_BINS = 10

Scores = dict[str, np.ndarray]
Prior = Callable[[np.ndarray], np.ndarray]
"""Adds pseudo-counts to a draws × ... array of counts."""


def class_scores(truth: np.ndarray, probabilities: np.ndarray, weights: np.ndarray, prior: Prior) -> Scores:
    """Score each class against the rest.

    Parameters
    ----------
    truth : int array of shape (samples,)
        Column numbers of `probabilities`.
    probabilities : array of shape (samples, classes)
    weights : array of shape (draws, samples)
        The samples' weights in each bootstrap draw.
    prior : Prior
        Adds pseudo-counts.

    Returns
    -------
    dict of str to array of shape (draws, classes)
        By metric. A score that these samples cannot define is NaN.
    """
    classes = np.arange(probabilities.shape[1])
    actual, chosen = truth[:, None] == classes, probabilities.argmax(axis=1)[:, None] == classes
    cells = (actual & chosen, ~actual & chosen, actual & ~chosen, ~actual & ~chosen)
    tp, fp, missed, tn = (weights @ cell for cell in cells)
    tp, fn, tn = prior(tp), prior(missed), prior(tn)
    # One class's miss is another's false positive. Pseudo-counts drawn apart would cancel in an average.
    fp = fp + np.roll(fn - missed, 1, axis=1)
    present = np.where(actual.any(axis=0), 1.0, np.nan)
    contrasted = np.where(actual.all(axis=0), np.nan, present)
    sensitivity, specificity = _ratio(tp, tp + fn) * present, _ratio(tn, tn + fp) * contrasted
    spread = np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    areas = [auc(actual[:, column], probabilities[:, column], weights, prior) for column in classes]
    return {
        "auc": np.stack(areas, axis=1),
        "one_vs_rest_accuracy": (tp + tn) / (tp + fp + fn + tn) * present,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "precision": _ratio(tp, tp + fp, 0.0) * contrasted * np.where(chosen.any(axis=0), 1.0, 0.0),
        "f1": _ratio(2 * tp, 2 * tp + fp + fn) * contrasted,
        "false_positive_rate": 1 - specificity,
        "geometric_mean": np.sqrt(sensitivity * specificity),
        "mcc": _ratio(tp * tn - fp * fn, spread, 0.0) * contrasted,
    }


def share(hit: np.ndarray, among: np.ndarray, weights: np.ndarray, prior: Prior) -> np.ndarray:
    """Compute the share of hits in a subset of the samples, for each draw; NaN if the subset is empty.

    Parameters
    ----------
    hit, among : bool arrays of shape (samples,)
        Which samples are hits, and which are in the subset.
    weights : array of shape (draws, samples)
        The samples' weights in each bootstrap draw.
    prior : Prior
        Adds pseudo-counts.
    """
    hits, misses = prior(weights @ (hit & among)), prior(weights @ (~hit & among))
    return _ratio(hits, (hits + misses) * among.any())


def auc(positive: np.ndarray, score: np.ndarray, weights: np.ndarray, prior: Prior) -> np.ndarray:
    """Compute the area under the ROC curve for each draw. A tie in score counts as a half.

    Parameters
    ----------
    positive : bool array of shape (samples,)
    score : array of shape (samples,)
        Should be higher for the positives.
    weights : array of shape (draws, samples)
        The samples' weights in each bootstrap draw.
    prior : Prior
        Adds pseudo-counts.
    """
    negatives = np.flatnonzero(~positive)[np.argsort(score[~positive])]
    passed = np.cumsum(np.pad(weights[:, negatives], ((0, 0), (1, 0))), axis=1)
    below = passed[:, np.searchsorted(score[negatives], score[positive], side="left")]
    not_above = passed[:, np.searchsorted(score[negatives], score[positive], side="right")]
    own = weights[:, positive]
    sizes = own.sum(axis=1), passed[:, -1]
    area = _ratio((own * (below + not_above)).sum(axis=1) / 2, sizes[0] * sizes[1])
    return _with_prior(area, np.minimum(*sizes), prior)


def brier(truth: np.ndarray, probabilities: np.ndarray, weights: np.ndarray, prior: Prior) -> np.ndarray:
    """Compute the multi-class Brier score for each draw: 0 is perfect and 2 the worst.

    Parameters
    ----------
    truth : int array of shape (samples,)
        Column numbers of `probabilities`.
    probabilities : array of shape (samples, classes)
    weights : array of shape (draws, samples)
        The samples' weights in each bootstrap draw.
    prior : Prior
        Adds pseudo-counts.
    """
    errors, size = (probabilities - np.eye(probabilities.shape[1])[truth]) ** 2, weights.sum(axis=1)
    return 2 * _with_prior(weights @ errors.sum(axis=1) / (2 * size), size, prior)


def calibration_gaps(
    right: np.ndarray, confidence: np.ndarray, weights: np.ndarray, prior: Prior
) -> np.ndarray:
    """Compute the terms of the expected calibration error, which is the sum of their absolute values.

    Parameters
    ----------
    right : bool array of shape (samples,)
        Whether the likeliest class was the true one.
    confidence : array of shape (samples,)
        The probability of the likeliest class.
    weights : array of shape (draws, samples)
        The samples' weights in each bootstrap draw.
    prior : Prior
        Adds pseudo-counts.

    Returns
    -------
    array of shape (draws, CALIBRATION_BINS)
        Each bin's accuracy less its mean confidence, times its share of the samples.
    """
    bins = np.eye(CALIBRATION_BINS)[calibration_bin(confidence)]
    size, stated = weights @ bins, weights @ (bins * confidence[:, None])
    accuracy = _with_prior(_ratio(weights @ (bins * right[:, None]), size, 0.0), size, prior)
    return (np.nan_to_num(accuracy) * size - stated) / weights.sum(axis=1, keepdims=True)


def calibration_bin(confidence: np.ndarray) -> np.ndarray:
    """Number the bin that each probability falls in, from 0, among `CALIBRATION_BINS` of equal width.

    Parameters
    ----------
    confidence : array of shape (samples,)
        From 0 to 1.
    """
    return np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)


def _with_prior(value: np.ndarray, size: np.ndarray, prior: Prior) -> np.ndarray:
    """A score from 0 to 1, treated as a share of `size` samples so that it can take pseudo-counts."""
    hits, misses = prior(value * size), prior((1 - value) * size)
    return _ratio(hits, hits + misses)


def _ratio(top: np.ndarray, bottom: np.ndarray, undefined: float = np.nan) -> np.ndarray:
    return np.divide(top, bottom, out=np.full(top.shape, undefined), where=bottom > 0)
