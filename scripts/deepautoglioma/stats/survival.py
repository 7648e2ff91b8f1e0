"""Survival curves and scores, as R's survival package defines them. Inputs have no missing values."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc

from deepautoglioma.stats.risk_sets import stratum_rows

Z_95 = 1.959963984540054
PAIRS_AT_ONCE = 4_000_000


class Curve(NamedTuple):
    """A Kaplan-Meier estimate at each distinct time, with its 95% band on the log-log scale."""

    times: np.ndarray
    survival: np.ndarray
    low: np.ndarray
    high: np.ndarray

    def at(self, times: ArrayLike) -> np.ndarray:
        """Read off the chance of surviving past given times.

        Parameters
        ----------
        times : float or array
            A time after the last follow-up gets the last estimate.
        """
        return step_function(self.times, self.survival, times, first=1.0)


class LogRank(NamedTuple):
    """A log-rank test's chi-squared statistic, degrees of freedom and p-value."""

    statistic: float
    df: int
    p: float


class Pairs(NamedTuple):
    """Comparable pairs of patients, by whether the one who died first had the higher risk."""

    concordant: int
    discordant: int
    tied: int

    @property
    def harrell(self) -> float:
        """The C-index with a tie in risk counted as a half; NaN without a comparable pair."""
        return (self.concordant + self.tied / 2) / sum(self) if sum(self) else np.nan

    @property
    def ties_dropped(self) -> float:
        """The C-index among the pairs that are not tied in risk; NaN without such a pair."""
        untied = self.concordant + self.discordant
        return self.concordant / untied if untied else np.nan


def step_function(times: np.ndarray, values: np.ndarray, at: ArrayLike, first: float) -> np.ndarray:
    """Evaluate a right-continuous step function.

    Parameters
    ----------
    times, values : arrays of shape (steps,)
        The times of the steps, ascending, and the function's value from each time on.
    at : float or array
        Where to evaluate it.
    first : float
        Its value before the first step.
    """
    return np.r_[first, values][np.searchsorted(times, np.asarray(at), side="right")]


def kaplan_meier(time: ArrayLike, event: ArrayLike, design_effect: float = 1.0) -> Curve:
    """The survival curve of one group.

    Parameters
    ----------
    time, event : arrays of shape (n,)
    design_effect : float, default 1
        What Greenwood's variance is multiplied by, for the band.
    """
    times, slot = np.unique(np.asarray(time, dtype=float), return_inverse=True)
    at_risk, deaths = _life_table(slot, np.asarray(event, dtype=bool), len(times))
    survival = np.cumprod(1 - deaths / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):
        greenwood = np.cumsum(deaths / (at_risk * (at_risk - deaths)))
        power = np.exp(-Z_95 * np.sqrt(design_effect * greenwood) / np.log(survival))
        return Curve(times, survival, survival**power, survival ** (1 / power))


def log_rank(
    time: ArrayLike,
    event: ArrayLike,
    groups: ArrayLike,
    strata: ArrayLike | None = None,
    design_effect: float = 1.0,
) -> LogRank:
    """The test that all groups share one survival curve. With nothing to compare, p is NaN.

    Parameters
    ----------
    time, event, groups : arrays of shape (n,)
        One entry for each patient.
    strata : array of shape (n,), optional
        Groups are compared within each stratum.
    design_effect : float, default 1
        The statistic is divided by this for its p, where the groups are not independent.
    """
    times, died = np.asarray(time, dtype=float), np.asarray(event, dtype=bool)
    levels, group = np.unique(np.asarray(groups), return_inverse=True)
    excess, variance = np.zeros(len(levels)), np.zeros((len(levels), len(levels)))
    if len(levels) < 2:
        return LogRank(0.0, 0, np.nan)
    for rows in stratum_rows(strata, len(times)):
        distinct, slot = np.unique(times[rows], return_inverse=True)
        members = [group[rows] == code for code in range(len(levels))]
        tables = np.array([_life_table(slot[own], died[rows][own], len(distinct)) for own in members])
        at_risk, deaths = tables.sum(axis=0)
        shares = tables[:, 0] / at_risk
        weight = deaths * (at_risk - deaths) / np.maximum(at_risk - 1, 1)
        excess += tables[:, 1].sum(axis=1) - shares @ deaths
        variance += np.diag(shares @ weight) - (shares * weight) @ shares.T
    sizes, axes = np.linalg.eigh(variance)
    informative = sizes > 1e-9
    statistic = float(np.sum((excess @ axes[:, informative]) ** 2 / sizes[informative]))
    df = int(informative.sum())
    return LogRank(statistic, df, float(chdtrc(df, statistic / design_effect)) if df else np.nan)


def concordance(risk: ArrayLike, time: ArrayLike, event: ArrayLike, strata: ArrayLike | None = None) -> Pairs:
    """Count the concordant, discordant and tied pairs of patients.

    Two deaths at one time are not compared. A patient censored at the time of a death counts as outliving it.

    Parameters
    ----------
    risk : array of shape (samples,)
        A higher risk should mean an earlier death.
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    strata : array of shape (samples,), optional
        Only patients of one stratum are compared.
    """
    comparable = concordant = tied = 0
    for _, _, outlived, riskier, alike in _compare(risk, time, event, strata):
        comparable += np.count_nonzero(outlived)
        concordant += np.count_nonzero(riskier)
        tied += np.count_nonzero(alike)
    return Pairs(concordant, comparable - concordant - tied, tied)


def c_index(risk: ArrayLike, time: ArrayLike, event: ArrayLike, strata: ArrayLike | None = None) -> float:
    """Compute Harrell's C-index; NaN without a comparable pair.

    Parameters
    ----------
    risk : array of shape (samples,)
        A higher risk should mean an earlier death.
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    strata : array of shape (samples,), optional
        Only patients of one stratum are compared.
    """
    return concordance(risk, time, event, strata).harrell


def pairs_by_patient(
    risk: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    strata: ArrayLike | None = None,
    baseline: ArrayLike | None = None,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each patient's part in the C-index. A concordant pair scores 1, and a tie in risk a half.

    Parameters
    ----------
    risk, time, event : arrays of shape (n,)
        A higher risk should mean an earlier death.
    strata : array of shape (n,), optional
        Only patients of one stratum are compared.
    baseline : array of shape (n,), optional
        Other risks, whose score is taken from each pair's.

    Returns
    -------
    scores, comparable : arrays of shape (n,)
        The total score, and the number, of each patient's comparable pairs.
    squares : float
        The sum over pairs of the squared score.
    """
    (scores, comparable), squares = np.zeros((2, np.size(risk))), 0.0
    theirs = None if baseline is None else _compare(baseline, time, event, strata)
    for deaths, others, outlived, riskier, alike in _compare(risk, time, event, strata):
        score = riskier + alike / 2
        if theirs:
            *_, riskier, alike = next(theirs)
            score -= riskier + alike / 2
        squares += float(np.sum(score**2))
        for totals, pairs in ((scores, score), (comparable, outlived)):
            totals[deaths] += pairs.sum(axis=1)
            totals[others] += pairs.sum(axis=0)
    return scores, comparable, squares


def brier_terms(survival: ArrayLike, time: ArrayLike, event: ArrayLike, at: float) -> np.ndarray:
    """Each patient's squared error, weighted for censoring. Their mean is Graf et al.'s Brier score.

    The weights come from these patients' own censoring, so their follow-up may outlast the training
    cohort's.

    Parameters
    ----------
    survival : array of shape (n,)
        The predicted chance of living past `at`.
    time, event : arrays of shape (n,)
    at : float
        If nobody was followed past this time, every term is NaN.
    """
    predicted, times = np.asarray(survival, dtype=float), np.asarray(time, dtype=float)
    died = np.asarray(event, dtype=bool)
    alive, dead = times > at, died & (times <= at)
    if not alive.any():
        return np.full(len(times), np.nan)
    distinct, slot = np.unique(times, return_inverse=True)
    at_risk, deaths = _life_table(slot, died, len(distinct))
    censored = np.bincount(slot) - deaths
    # Deaths come before the censorings at the same time.
    uncensored = np.cumprod(1 - censored / np.maximum(at_risk - deaths, 1))
    terms = np.zeros(len(times))
    terms[dead] = predicted[dead] ** 2 / np.r_[1.0, uncensored][slot[dead]]
    terms[alive] = (1 - predicted[alive]) ** 2 / step_function(distinct, uncensored, at, first=1.0)
    return terms


def _compare(
    risk: ArrayLike, time: ArrayLike, event: ArrayLike, strata: ArrayLike | None
) -> Iterator[tuple[np.ndarray, ...]]:
    """Blocks of deaths × their stratum: both sets of rows, then which pairs count, agree, and tie."""
    risks, times = np.asarray(risk, dtype=float), np.asarray(time, dtype=float)
    died = np.asarray(event, dtype=bool)
    for rows in stratum_rows(strata, len(times)):
        # Times as ranks, with the censored just after the deaths of the same time.
        exits = 2 * np.unique(times[rows], return_inverse=True)[1].astype(np.int32) + ~died[rows]
        own, deaths = risks[rows], np.flatnonzero(died[rows])
        for first in np.array_split(deaths, 1 + len(deaths) * len(rows) // PAIRS_AT_ONCE):
            outlived, theirs = exits > exits[first, None], own[first, None]
            yield rows[first], rows, outlived, outlived & (own < theirs), outlived & (own == theirs)


def _life_table(slot: np.ndarray, died: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers at risk and dying at each of `size` distinct times."""
    return np.cumsum(np.bincount(slot, minlength=size)[::-1])[::-1], np.bincount(slot[died], minlength=size)
