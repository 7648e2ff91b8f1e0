"""Cox's proportional-hazards model, with Efron's handling of ties. Inputs have no missing values.

This is for the risk score, whose penalty is tuned by some 900 fits in a workflow. lifelines would take
150 s over them instead of 6 s, and has no likelihood or baseline hazard for risks that are given.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deepautoglioma.stats.risk_sets import RiskSets, risk_sets
from deepautoglioma.stats.survival import step_function

MAX_ITERATIONS = 30
MAX_HALVINGS = 30
# Relative to a column's variance. It keeps collinear and separating columns solvable: they get huge
# standard errors instead.
JITTER = 1e-10


class CoxFit(NamedTuple):
    """A fitted Cox model. `coef` holds the log hazard ratio for one unit of each column."""

    coef: np.ndarray
    information: np.ndarray
    """With the penalty."""
    log_likelihood: float
    """The partial log-likelihood at `coef`, without the penalty."""

    @property
    def covariance(self) -> np.ndarray:
        """Of `coef`."""
        return np.linalg.inv(self.information)


def fit_cox(
    x: ArrayLike,
    time: ArrayLike,
    event: ArrayLike,
    penalty: ArrayLike = 0.0,
    strata: ArrayLike | None = None,
    start: ArrayLike | None = None,
    tolerance: float = 1e-10,
) -> CoxFit:
    """Fit a Cox model with a ridge penalty, by Newton's method.

    Parameters
    ----------
    x : array of shape (samples, columns)
        A constant column gets the coefficient 0.
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    penalty : float or array of shape (columns,), default 0
        `0.5 * sum(penalty * coef**2)` is subtracted from the partial log-likelihood.
    strata : array of shape (samples,), optional
        Each stratum has its own baseline hazard.
    start : array of shape (columns,), optional
        The coefficients to start from; zeros by default.
    tolerance : float, default 1e-10
        A step whose squared length, in standard errors, is under this is the last.
    """
    values = np.asarray(x, dtype=float)
    varies = np.ptp(values, axis=0) > 0
    values = (values - values.mean(axis=0)) * varies
    ridge = np.broadcast_to(np.asarray(penalty, dtype=float), varies.shape)
    floor = np.diag(ridge + JITTER * np.where(varies, values.var(axis=0), 1.0))
    parts = [(sets, values[sets.order]) for sets in risk_sets(time, event, strata)]

    def objective(coef: np.ndarray) -> float:
        return sum(_log_likelihood(sets, part @ coef) for sets, part in parts) - 0.5 * ridge @ coef**2

    coef = np.zeros(len(varies)) if start is None else np.asarray(start, dtype=float) * varies
    best = objective(coef)
    for _ in range(MAX_ITERATIONS):
        score, information = -ridge * coef, floor
        for sets, part in parts:
            residuals, more = sets.derivatives(part, part @ coef)
            score, information = score + residuals.sum(axis=0), information + more
        step = np.linalg.solve(information, score)
        if step @ score < tolerance:
            coef = coef + step * (step @ score > 0)
            break
        for _ in range(MAX_HALVINGS):
            if (tried := objective(coef + step)) > best:
                break
            step /= 2
        else:
            break
        coef, best = coef + step, tried
    return CoxFit(coef, information, float(objective(coef) + 0.5 * ridge @ coef**2))


def log_likelihood(
    risk: ArrayLike, time: ArrayLike, event: ArrayLike, strata: ArrayLike | None = None
) -> float:
    """Compute Cox's partial log-likelihood of given risks.

    Parameters
    ----------
    risk : array of shape (samples,)
        Log hazard ratios.
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    strata : array of shape (samples,), optional
        Each stratum has its own baseline hazard.
    """
    risks = np.asarray(risk, dtype=float)
    return float(sum(_log_likelihood(sets, risks[sets.order]) for sets in risk_sets(time, event, strata)))


def baseline_hazard(risk: ArrayLike, time: ArrayLike, event: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Estimate the cumulative hazard of a patient whose risk is 0.

    Parameters
    ----------
    risk : array of shape (samples,)
        Log hazard ratios.
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.

    Returns
    -------
    times : array
        The distinct times of death, ascending.
    cumulative : array
        The cumulative hazard at each. A patient's survival is `exp(-cumulative * exp(risk))`.
    """
    if not np.any(event):
        return np.empty(0), np.empty(0)
    (sets,) = risk_sets(time, event)
    jumps = np.bincount(sets.tie, np.exp(-sets.log_sums(np.asarray(risk, dtype=float)[sets.order])))
    return sets.time[sets.deaths[sets.first_of_tie]][::-1], np.cumsum(jumps[::-1])


def expected_deaths(time: np.ndarray, event: np.ndarray) -> np.ndarray:
    """Compute each patient's cumulative hazard at the end of follow-up, if all had the same risk.

    Parameters
    ----------
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    """
    times, hazard = baseline_hazard(np.zeros(len(time)), time, event)
    return step_function(times, hazard, time, first=0)


def _log_likelihood(sets: RiskSets, risk: np.ndarray) -> float:
    return float(np.sum(risk[sets.deaths] - sets.log_sums(risk)))
