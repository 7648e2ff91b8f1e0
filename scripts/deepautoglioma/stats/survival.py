"""Survival curves and scores, by lifelines where it has them. Inputs have no missing values.

lifelines is imported only when needed: it is slow to load, and `predict` can do without it.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import pinvh
from scipy.special import chdtrc, ndtr

from deepautoglioma.stats.risk_sets import risk_sets, stratum_rows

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
    from lifelines import KaplanMeierFitter

    times = np.asarray(time, dtype=float)
    alpha = 2 * ndtr(-Z_95 * np.sqrt(design_effect))  # widens the band as the larger variance would
    fit = KaplanMeierFitter(alpha).fit(times, np.asarray(event, dtype=bool), timeline=np.unique(times))
    low, high = fit.confidence_interval_.to_numpy().T
    return Curve(fit.timeline, fit.survival_function_.to_numpy()[:, 0], low, high)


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
    from lifelines.statistics import multivariate_logrank_test

    times, died = np.asarray(time, dtype=float), np.asarray(event, dtype=bool)
    group = np.unique(np.asarray(groups), return_inverse=True)[1]
    # A group that is lost before the first death has no degree of freedom.
    seen = times >= times[died].min(initial=np.inf)
    if (df := len(set(group[seen])) - 1) < 1:
        return LogRank(0.0, 0, np.nan)
    if strata is None:
        statistic = multivariate_logrank_test(times[seen], group[seen], died[seen]).test_statistic
    else:
        statistic, df = _stratified_log_rank(times, died, group, strata)
    return LogRank(float(statistic), df, float(chdtrc(df, statistic / design_effect)) if df else np.nan)


def c_index(risk: ArrayLike, time: ArrayLike, event: ArrayLike, strata: ArrayLike | None = None) -> float:
    """Compute Harrell's C-index; NaN without a comparable pair.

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
    from lifelines.utils import concordance_index

    risks, times = np.asarray(risk, dtype=float), np.asarray(time, dtype=float)
    died, scores, weights = np.asarray(event, dtype=bool), [], []
    for rows in stratum_rows(strata, len(times)):
        exits = _exits(times[rows], died[rows])
        if pairs := np.sum(len(rows) - np.searchsorted(np.sort(exits), exits[died[rows]], side="right")):
            scores.append(concordance_index(times[rows], -risks[rows], died[rows]))
            weights.append(pairs)
    return float(np.average(scores, weights=weights)) if scores else np.nan


def pairs_by_patient(
    risk: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    strata: ArrayLike | None = None,
    baseline: ArrayLike | None = None,
) -> tuple[np.ndarray, np.ndarray, float]:
    """Each patient's part in the C-index. A concordant pair scores 1, and a tie in risk a half.

    The intervals are computed from these parts, which lifelines does not give.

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
    risks, times = np.asarray(risk, dtype=float), np.asarray(time, dtype=float)
    died = np.asarray(event, dtype=bool)
    (scores, comparable), squares = np.zeros((2, len(risks))), 0.0
    for rows in stratum_rows(strata, len(times)):
        exits, deaths = _exits(times[rows], died[rows]), np.flatnonzero(died[rows])
        for block in np.array_split(deaths, 1 + len(deaths) * len(rows) // PAIRS_AT_ONCE):
            outlived, score = exits > exits[block, None], _pair_scores(risks[rows], block)
            if baseline is not None:
                score -= _pair_scores(np.asarray(baseline, dtype=float)[rows], block)
            score *= outlived
            squares += float(np.sum(score**2))
            for totals, pairs in ((scores, score), (comparable, outlived)):
                totals[rows[block]] += pairs.sum(axis=1)
                totals[rows] += pairs.sum(axis=0)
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
    exits = np.where(died, np.nextafter(times, -np.inf), times)  # deaths come before censorings at one time
    uncensored = kaplan_meier(exits, ~died)
    terms = np.zeros(len(times))
    terms[dead] = predicted[dead] ** 2 / uncensored.at(exits[dead])
    terms[alive] = (1 - predicted[alive]) ** 2 / uncensored.at(at)
    return terms


def _stratified_log_rank(
    times: np.ndarray, died: np.ndarray, group: np.ndarray, strata: ArrayLike
) -> tuple[float, int]:
    """The statistic and its degrees of freedom. lifelines has no stratified test."""
    members = np.eye(group.max() + 1)[group]
    excess, variance = died @ members, np.zeros((members.shape[1],) * 2)
    for sets in risk_sets(times, died, strata):
        counts = np.cumsum(members[sets.order], axis=0)[sets.last_at_risk]  # deaths × groups at risk
        at_risk, tied = counts.sum(axis=1), np.bincount(sets.tie)[sets.tie]
        shares, weight = counts.T / at_risk, (at_risk - tied) / np.maximum(at_risk - 1, 1)
        excess -= shares.sum(axis=1)
        variance += np.diag(shares @ weight) - (shares * weight) @ shares.T
    inverse, df = pinvh(variance, atol=1e-9, return_rank=True)
    return excess @ inverse @ excess, df


def _exits(times: np.ndarray, died: np.ndarray) -> np.ndarray:
    """Times as ranks, with the censored just after the deaths of the same time."""
    return 2 * np.unique(times, return_inverse=True)[1] + ~died


def _pair_scores(risks: np.ndarray, deaths: np.ndarray) -> np.ndarray:
    """Deaths × patients: 1 where the one who died had the higher risk, and a half for a tie."""
    return (risks < risks[deaths, None]) + (risks == risks[deaths, None]) / 2
