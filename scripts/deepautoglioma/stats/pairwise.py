"""Every group against every other, feature by feature."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from scipy.special import stdtr

from deepautoglioma.stats import design_effect

if TYPE_CHECKING:
    from deepautoglioma.stats.moments import Moments


class Contrast(NamedTuple):
    """One group against each group, itself included, as arrays of groups × features."""

    separation: np.ndarray
    """The difference of the means, over the two groups' SD plus the typical feature's SD. The addition, as
    in SAM (Tusher et al. 2001), keeps a tiny difference in an almost constant feature from leading."""
    p: np.ndarray
    """Of Welch's t test; 1 if either group has fewer than two values."""


def against_each(found: "Moments", group: int, counts: np.ndarray | None = None) -> Contrast:
    """Compare one group with each.

    Parameters
    ----------
    found : Moments
        Groups × features.
    group : int
    counts : array of shape (batches, groups), optional
        Patients, if the values were corrected for batch; see `design_effect`.
    """
    freedom = np.maximum(found.count - 1, 1)
    variance = found.squares / freedom + 1e-12
    typical = np.median(np.sqrt(found.squares.sum(0) / freedom.sum(0)))
    difference = (found.mean[group] - found.mean) * (np.minimum(found.count[group], found.count) > 1)
    error = variance / np.maximum(found.count, 1)
    both = error[group] + error
    welch_freedom = both**2 / (error[group] ** 2 / freedom[group] + error**2 / freedom)
    if counts is not None:
        own = np.eye(len(both))
        both = both * design_effect.of_contrasts(counts, own[group] - own)[:, None]
    return Contrast(
        difference / (np.sqrt((variance[group] + variance) / 2) + typical),
        2 * stdtr(welch_freedom, -np.abs(difference) / np.sqrt(both)),
    )
