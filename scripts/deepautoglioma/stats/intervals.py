"""Intervals and tests for held-out scores, by the infinitesimal jackknife over patients."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit, logit, stdtr, stdtrit

FOLD_DESIGN_EFFECT = 2.0
"""How much cross-validation multiplies a variance by.

Chance agreement between two patients is scored twice, once with each in the test set. Where the model
has learnt only noise this doubles the variance; the more real signal there is, the less it adds.
"""


class Estimate(NamedTuple):
    """A value with its 95% interval and, for a difference, its two-sided p against zero."""

    value: float
    low: float
    high: float
    p: float = np.nan


class Tally(NamedTuple):
    """One test set's score, `hits.sum() / trials.sum()`, as each patient's part in it.

    Attributes
    ----------
    patients : array of shape (n,)
        Ids, each listed once.
    hits, trials : arrays of shape (n,)
        For a mean, each patient's value and 1. For a C-index, their concordant and comparable pairs.
    pair_squares : float, optional
        If the trials are pairs of patients, the sum of each pair's squared score.
    """

    patients: ArrayLike
    hits: np.ndarray
    trials: np.ndarray
    pair_squares: float | None = None


@dataclass(frozen=True)
class Score:
    """A score from 0 to 1, or a difference of two, with what its interval is computed from.

    Attributes
    ----------
    value : float
        NaN if no test set could be scored.
    error : float
        Its standard error.
    patients : int
        How many were scored.
    freedom : int
        The degrees of freedom of the error.
    """

    value: float
    error: float = np.nan
    patients: int = 0
    freedom: int = 0

    def interval(self) -> Estimate:
        """A score with its 95% interval, which is symmetric on the logit scale."""
        if self.freedom < 1:
            return Estimate(self.value, np.nan, np.nan)
        centre = self._off_the_bounds
        half_width = stdtrit(self.freedom, 0.975) * self.error / (centre * (1 - centre))
        low, high = expit(logit(centre) + np.array([-half_width, half_width]))
        return Estimate(self.value, min(float(low), self.value), max(float(high), self.value))

    def p_against_half(self) -> float:
        """The two-sided p against 0.5, on the scale of `interval`, so that the two agree."""
        if self.freedom < 1:
            return np.nan
        centre = self._off_the_bounds
        return 2 * float(stdtr(self.freedom, -abs(logit(centre)) * centre * (1 - centre) / self.error))

    @property
    def _off_the_bounds(self) -> float:
        return float(np.clip(self.value, 0.5 / self.patients, 1 - 0.5 / self.patients))

    def difference(self) -> Estimate:
        """A difference with its t interval and test."""
        value = round(self.value, 12)
        if self.freedom < 1:
            return Estimate(value, np.nan, np.nan)
        half_width = float(stdtrit(self.freedom, 0.975)) * self.error
        p = 2 * float(stdtr(self.freedom, -abs(value) / self.error))
        return Estimate(value, max(value - half_width, -1.0), min(value + half_width, 1.0), p)


def design_effect(cross_validated: bool) -> float:
    """The factor to multiply a variance by, or to divide a chi-squared statistic by.

    Parameters
    ----------
    cross_validated : bool
        Whether the patients of one test set trained the models of the others. If not, the factor is 1.
    """
    return FOLD_DESIGN_EFFECT if cross_validated else 1.0


def mean_score(tallies: Iterable[Tally], informative: int, cross_validated: bool) -> Score:
    """The mean of a score over test sets.

    Parameters
    ----------
    tallies : iterable of Tally
        One for each test set. Those with no trial, or with a NaN, are left out. A patient who is in several
        has one influence, so that repeating the folds cannot narrow an interval to nothing.
    informative : int
        How many patients the score rests on, for its degrees of freedom: for survival, the deaths.
    cross_validated : bool
        Whether the patients of one test set trained the models of the others.
    """
    scored = [tally for tally in tallies if tally.trials.sum() > 0 and not np.isnan(tally.hits).any()]
    if not scored:
        return Score(np.nan)
    value = float(np.mean([tally.hits.sum() / tally.trials.sum() for tally in scored]))
    parts, pair_variance = [], 0.0
    for tally in scored:
        members = 1 if tally.pair_squares is None else 2
        hits, trials = tally.hits.sum() / members, tally.trials.sum() / members
        weight = 1 / (trials * len(scored))
        parts.append(weight * (tally.hits - value * tally.trials))
        if tally.pair_squares is not None:
            pair_variance += weight**2 * (tally.pair_squares - 2 * value * hits + value**2 * trials)
    patients = np.concatenate([np.asarray(tally.patients) for tally in scored])
    influence = np.bincount(pd.factorize(patients)[0], np.concatenate(parts))
    # Each pair's own variance is counted twice, once in each patient's influence. In small folds it matters.
    variance = max(float(influence @ influence) - pair_variance, pair_variance)
    # Half a patient's worth is added, so that patients who all agree are not taken for certainty.
    variance = design_effect(cross_validated) * (variance + 0.5 / len(influence) ** 2)
    return Score(value, float(np.sqrt(variance)), len(influence), informative - 1)
