"""Means, variances and one-way ANOVA of every column, in one pass over a matrix that is never copied.

SciPy's `f_oneway` takes 10 s on a 450K array in every fold, and five times that if values are missing.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import fdtrc

from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.compiled import kernel, read_only

COLUMNS_PER_TASK = 16_384


@dataclass(frozen=True)
class Moments:
    """Counts, means and sums of squares of the values that are not missing, each as groups × features."""

    count: np.ndarray
    mean: np.ndarray
    squares: np.ndarray
    """Sum of squared deviations from the group's mean."""

    @cached_property
    def overall_mean(self) -> np.ndarray:
        """Each feature's mean over all groups."""
        return (self.count * self.mean).sum(0) / np.maximum(self.count.sum(0), 1)

    @cached_property
    def between(self) -> np.ndarray:
        """Each feature's between-group sum of squares."""
        return (self.count * (self.mean - self.overall_mean) ** 2).sum(0)

    @property
    def overall_sd(self) -> np.ndarray:
        """Each feature's sample standard deviation over all groups."""
        return np.sqrt((self.squares.sum(0) + self.between) / np.maximum(self.count.sum(0) - 1, 1))

    def of(self, columns: np.ndarray, groups: int) -> "Moments":
        """Keep only some features.

        Parameters
        ----------
        columns : int array
        groups : int
            Empty groups are added at the end, up to this many.
        """
        parts = np.zeros((3, groups, len(columns)))
        for part, whole in zip(parts, (self.count, self.mean, self.squares), strict=True):
            whole.take(columns, 1, part[: len(whole)], "clip")
        return Moments(*parts)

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
    groups = np.zeros(len(rows), np.int64) if groups is None else groups
    members = [rows[groups == group].astype(np.int64) for group in range(groups.max(initial=0) + 1)]
    values = read_only(matrix)
    found = np.empty((3, len(members), values.shape[1]))
    blank = read_only(np.full(COLUMNS_PER_TASK, np.nan))

    def summarise(start: int) -> None:
        for group, own in enumerate(members):
            block = found[:, group, start : start + COLUMNS_PER_TASK]
            _summarise(values, own, start, blank, *block)

    list(in_threads(summarise, range(0, values.shape[1], COLUMNS_PER_TASK)))
    return Moments(*found)


@kernel()
def _summarise(
    values: np.ndarray,
    rows: np.ndarray,
    start: int,
    blank: np.ndarray,
    count: np.ndarray,
    mean: np.ndarray,
    squares: np.ndarray,
) -> None:
    """Four rows at a time, which more than halves the time; `blank` stands in for those past the last."""
    stop = start + len(count)
    for j in range(len(count)):
        count[j] = mean[j] = squares[j] = 0.0
    for i in range(0, len(rows), 4):
        a = values[rows[i], start:stop]
        b = values[rows[i + 1], start:stop] if i + 1 < len(rows) else blank
        c = values[rows[i + 2], start:stop] if i + 2 < len(rows) else blank
        d = values[rows[i + 3], start:stop] if i + 3 < len(rows) else blank
        for j in range(len(count)):
            known, total, square = count[j], mean[j], squares[j]
            for given in (a[j], b[j], c[j], d[j]):
                value = np.float64(given) if given == given else 0.0
                known += 1.0 if given == given else 0.0
                total += value
                square += value * value
            count[j], mean[j], squares[j] = known, total, square
    for j in range(len(count)):
        total = mean[j]
        mean[j] = total / max(count[j], 1.0)
        squares[j] = max(squares[j] - total * mean[j], 0.0)
