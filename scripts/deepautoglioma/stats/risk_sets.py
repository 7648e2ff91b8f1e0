"""Who is at risk at each death, with Efron's handling of ties: the sums behind every Cox statistic."""

import numpy as np
from numpy.typing import ArrayLike

# Keeps the weights, and the squares of their reciprocals, inside the range of a float.
LOWEST_LOG_WEIGHT = -300.0


class RiskSets:
    """The patients of one stratum, from the latest time to the earliest, so that risk sets are prefixes.

    Methods take arrays that are already in that order (`values[sets.order]`). Attributes other than `order`,
    `time` and `first_of_tie` have one entry for each death.

    Parameters
    ----------
    time : array of shape (samples,)
    event : bool array of shape (samples,)
    members : int array of shape (patients,)
        The positions of this stratum's patients in `time` and `event`.
    """

    def __init__(self, time: np.ndarray, event: np.ndarray, members: np.ndarray) -> None:
        # Among equal times the censored come first: they are still at risk at those deaths.
        self.order = members[np.lexsort((event[members], -time[members]))]
        self.time = time[self.order]
        self.deaths = np.flatnonzero(event[self.order])
        _, self.first_of_tie, self.tie, sizes = np.unique(
            -self.time[self.deaths], return_index=True, return_inverse=True, return_counts=True
        )
        first = self.first_of_tie[self.tie]
        self.last_at_risk = self.deaths[first + sizes[self.tie] - 1]
        self.efron_fraction = (np.arange(len(self.deaths)) - first) / sizes[self.tie]

    def sums(self, values: np.ndarray) -> np.ndarray:
        """For each death, sum values over its risk set, less Efron's fraction of the deaths tied with it.

        Parameters
        ----------
        values : array of shape (patients,) or (patients, columns)
        """
        tied = np.add.reduceat(values[self.deaths], self.first_of_tie)[self.tie]
        return np.cumsum(values, axis=0)[self.last_at_risk] - (tied.T * self.efron_fraction).T

    def sums_by_patient(self, per_death: np.ndarray) -> np.ndarray:
        """For each patient, sum values over the deaths that they were at risk for: the transpose of `sums`.

        Parameters
        ----------
        per_death : array of shape (deaths,)
        """
        totals = np.cumsum(np.bincount(self.last_at_risk, per_death, len(self.order))[::-1])[::-1]
        totals[self.deaths] -= np.bincount(self.tie, per_death * self.efron_fraction)[self.tie]
        return totals

    def log_sums(self, risk: np.ndarray) -> np.ndarray:
        """Compute `log(sums(exp(risk)))` without overflow, however far apart the risks are.

        Parameters
        ----------
        risk : array of shape (patients,)
            Log hazard ratios.
        """
        whole = np.logaddexp.accumulate(risk)[self.last_at_risk]
        tied = np.bincount(self.tie, np.exp(risk[self.deaths] - whole))[self.tie]
        return whole + np.log1p(-self.efron_fraction * tied)

    def derivatives(self, x: np.ndarray, risk: np.ndarray, scale: ArrayLike = 1.0) -> tuple[np.ndarray, ...]:
        """Compute the Schoenfeld residuals, whose sum is the score, and the information matrix.

        Parameters
        ----------
        x : array of shape (patients, columns)
        risk : array of shape (patients,)
            Log hazard ratios.
        scale : float or array of shape (deaths,), default 1
            Multiplies each death's term of the information.

        Returns
        -------
        residuals : array of shape (deaths, columns)
        information : array of shape (columns, columns)
        """
        weights = np.exp(np.maximum(risk - risk.max(), LOWEST_LOG_WEIGHT))
        totals = self.sums(weights)
        means = self.sums(x * weights[:, None]) / totals[:, None]
        information = (x.T * (weights * self.sums_by_patient(scale / totals))) @ x - (means.T * scale) @ means
        return x[self.deaths] - means, information


def risk_sets(time: ArrayLike, event: ArrayLike, strata: ArrayLike | None = None) -> list[RiskSets]:
    """Make a `RiskSets` for each stratum that has a death.

    Parameters
    ----------
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    strata : array of shape (samples,), optional
        By default all samples form one stratum.
    """
    times, died = np.asarray(time, dtype=float), np.asarray(event, dtype=bool)
    return [RiskSets(times, died, rows) for rows in stratum_rows(strata, len(times)) if died[rows].any()]


def stratum_rows(strata: ArrayLike | None, size: int) -> list[np.ndarray]:
    """List the row numbers in each stratum.

    Parameters
    ----------
    strata : array of shape (size,) or None
        None puts all rows in one stratum.
    size : int
        The number of rows.
    """
    if strata is None:
        return [np.arange(size)]
    levels, codes = np.unique(np.asarray(strata), return_inverse=True)
    return [np.flatnonzero(codes == code) for code in range(len(levels))]
