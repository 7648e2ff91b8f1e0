"""Intervals and tests for scores from overlapping training sets."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit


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
