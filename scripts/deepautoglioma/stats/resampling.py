"""Intervals and tests for scores from overlapping training sets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

RESAMPLES_OVER_FOLDS = 200


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    """The 95% interval."""
    p: float = np.nan
    """Two-sided, against zero."""


def corrected_t(scores: ArrayLike, test_to_train: float, least_variance: float = 0.0) -> Estimate:
    """The mean of a score or paired difference over folds, by Nadeau and Bengio's corrected resampled t.

    Folds share training patients, so their variance is scaled by 1/J + n_test/n_train instead of 1/J.
    `test_to_train` is that ratio: 1/(k - 1) for k folds. Folds whose score is NaN are left out.
    `least_variance` is what a fold's score is known to vary by, should the folds happen to agree.
    """
    values = np.asarray(scores, dtype=float)
    values = values[~np.isnan(values)]
    if len(values) < 2:
        return Estimate(float(values[0]) if len(values) else np.nan, np.nan, np.nan)
    mean, freedom = float(values.mean()), len(values) - 1
    error = float(np.sqrt(max(values.var(ddof=1), least_variance) * (1 / len(values) + test_to_train)))
    reach = float(stdtrit(freedom, 0.975)) * error
    p = 2 * float(stdtr(freedom, -abs(mean) / error)) if error > 0 else float(mean == 0)
    return Estimate(mean, mean - reach, mean + reach, p)


def sampling_variance(
    scores: Callable[[int, np.ndarray], dict[str, float]], sizes: Sequence[int]
) -> pd.Series:
    """How much each of a fold's scores varies with the draw of its patients, pooled over the folds.

    `scores` takes a fold's number and the rows of one bootstrap resample of it.
    """
    random = np.random.default_rng(0)
    folds = np.repeat(np.arange(len(sizes)), max(3, RESAMPLES_OVER_FOLDS // len(sizes)))
    draws = pd.DataFrame([scores(fold, random.integers(sizes[fold], size=sizes[fold])) for fold in folds])
    return draws.groupby(folds).var().mean().fillna(0)
