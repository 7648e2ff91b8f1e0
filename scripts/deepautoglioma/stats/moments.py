"""Means, variances and one-way ANOVA of every column, in one pass over a matrix that is never copied.

SciPy's `f_oneway` takes 10 s on a 450K array in every fold, and five times that if values are missing.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import fdtrc

from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.compiled import kernel

COLUMNS_PER_TASK = 32_768
COLUMNS_IN_CACHE = 2048


@dataclass(frozen=True)
class Moments:
    """Counts, means and sums of squares of the values that are not missing, each as groups × features."""

    count: np.ndarray
    mean: np.ndarray
    squares: np.ndarray
    """Sum of squared deviations from the group's mean."""

    @property
    def overall_mean(self) -> np.ndarray:
        """Each feature's mean over all groups."""
        return (self.count * self.mean).sum(0) / np.maximum(self.count.sum(0), 1)

    @property
    def between(self) -> np.ndarray:
        """Each feature's between-group sum of squares."""
        return (self.count * (self.mean - self.overall_mean) ** 2).sum(0)

    @property
    def overall_sd(self) -> np.ndarray:
        """Each feature's sample standard deviation over all groups."""
        return np.sqrt((self.squares.sum(0) + self.between) / np.maximum(self.count.sum(0) - 1, 1))

    def anova(self, design_effect: np.ndarray | float = 1) -> tuple[np.ndarray, np.ndarray]:
        """F and its p-value; NaN where the test is undefined.

        Parameters
        ----------
        design_effect : float or array of shape (features,), default 1
            Divides F.
        """
        groups = (self.count > 0).sum(0)
        within = self.count.sum(0) - groups
        with np.errstate(divide="ignore", invalid="ignore"):
            f = (self.between / (groups - 1)) / (self.squares.sum(0) / within) / design_effect
        f[self.overall_sd < 1e-6] = np.nan
        return f, fdtrc(groups - 1, within, f)


def moments(matrix: np.ndarray, rows: np.ndarray, groups: np.ndarray | None = None) -> Moments:
    """Compute each column's count, mean and sum of squares, by group.

    Parameters
    ----------
    matrix : array of shape (samples, features)
        NaN is left out. It is copied only if it is not contiguous float32.
    rows : int array of shape (n,)
        The rows to use.
    groups : int array of shape (n,), optional
        The group of each of `rows`, numbered from 0. By default they form one group.
    """
    groups = np.zeros(len(rows), np.int64) if groups is None else groups.astype(np.int64)
    values = np.ascontiguousarray(matrix, np.float32).view()
    values.flags.writeable = False  # one compiled signature serves arrays and memory maps alike
    width = values.shape[1]
    sums = np.zeros((3, groups.max(initial=0) + 1, width))

    def add(start: int) -> None:
        _accumulate(values, rows.astype(np.int64), groups, start, min(start + COLUMNS_PER_TASK, width), sums)

    list(in_threads(add, range(0, width, COLUMNS_PER_TASK)))
    count, total, squares = sums
    mean = total / np.maximum(count, 1)
    return Moments(count, mean, np.maximum(squares - total * mean, 0))


@kernel()
def _accumulate(
    values: np.ndarray, rows: np.ndarray, groups: np.ndarray, start: int, stop: int, sums: np.ndarray
) -> None:
    for low in range(start, stop, COLUMNS_IN_CACHE):
        high = min(low + COLUMNS_IN_CACHE, stop)
        for i in range(len(rows)):
            row, group = values[rows[i], low:high], groups[i]
            count, total = sums[0, group, low:high], sums[1, group, low:high]
            squares = sums[2, group, low:high]
            for j in range(len(row)):
                known = row[j] == row[j]
                value = np.float64(row[j]) if known else 0.0
                count[j] += 1.0 if known else 0.0
                total[j] += value
                squares[j] += value * value
