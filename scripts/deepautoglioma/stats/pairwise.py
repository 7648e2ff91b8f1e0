"""One group against another, feature by feature."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import ndtri, stdtr

from deepautoglioma.stats import design_effect

if TYPE_CHECKING:
    from deepautoglioma.stats.moments import Moments


class Contrast(NamedTuple):
    """One group against another, as arrays of shape (features,)."""

    separation: np.ndarray
    """The difference of the means, over the two groups' SD plus the typical feature's SD. The addition, as
    in SAM (Tusher et al. 2001), keeps a tiny difference in an almost constant feature from leading."""
    p: np.ndarray
    """Of Welch's t test; 1 if either group has fewer than two values."""


class Contrasts:
    """Compares any two groups.

    Parameters
    ----------
    found : Moments
        Groups × features.
    counts : array of shape (batches, groups), optional
        Patients, if the values were corrected for batch; see `design_effect`.
    """

    def __init__(self, found: "Moments", counts: np.ndarray | None = None) -> None:
        self.found, self._counts = found, counts
        self._freedom = np.maximum(found.count - 1, 1)
        self._variance = found.squares / self._freedom + 1e-12
        self._error = self._variance / np.maximum(found.count, 1)
        self._typical = np.median(np.sqrt(found.squares.sum(0) / self._freedom.sum(0)))

    def may_differ(self, a: int, b: int, level: float) -> np.ndarray:
        """Make a mask that has every feature whose p-value is under a level, and few others. It is quick.

        Parameters
        ----------
        a, b : int
            The groups.
        level : float
        """
        difference = self.found.mean[a] - self.found.mean[b]
        return difference**2 >= ndtri(level / 2) ** 2 * (self._error[a] + self._error[b])

    def between(self, a: int, b: int, columns: np.ndarray) -> Contrast:
        """Compare one group with another in some features.

        Parameters
        ----------
        a, b : int
            The groups. Separation is positive where `a` is higher.
        columns : int array
        """
        count, mean, freedom, variance, error = (
            part[np.ix_(np.array([a, b]), columns)]
            for part in (self.found.count, self.found.mean, self._freedom, self._variance, self._error)
        )
        difference, both = (mean[0] - mean[1]) * (count.min(0) > 1), error.sum(0)
        welch_freedom = both**2 / (error**2 / freedom).sum(0)
        if self._counts is not None:
            groups = np.eye(len(self._error))
            both = both * design_effect.of_contrasts(self._counts, groups[[a]] - groups[[b]])
        return Contrast(
            difference / (np.sqrt(variance.mean(0)) + self._typical),
            2 * stdtr(welch_freedom, -np.abs(difference) / np.sqrt(both)),
        )
