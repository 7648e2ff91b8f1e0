"""Multiple testing."""

import numpy as np
from numpy.typing import ArrayLike


def fdr(p: ArrayLike, tests: int | None = None) -> np.ndarray:
    """Adjust p-values for the false discovery rate, by Benjamini and Hochberg's method.

    Parameters
    ----------
    p : array of shape (tests,)
        From 0 to 1. A NaN stays NaN, and does not count as a test.
    tests : int, optional
        The number of tests, if those with a p-value over some level are left out of `p` to save time. The
        rates up to that level are then as if all had been given.
    """
    from scipy.stats import false_discovery_control  # slow to import, and `predict` does not need it

    adjusted = np.array(p, dtype=float)
    tested = ~np.isnan(adjusted)
    adjusted[tested] = false_discovery_control(adjusted[tested])
    return adjusted if tests is None else np.minimum(adjusted * (tests / max(tested.sum(), 1)), 1)


def passes_fdr(p: np.ndarray, level: float) -> np.ndarray:
    """Tell where `fdr(p)` is under a level, more quickly.

    Parameters
    ----------
    p : array of shape (tests,)
        As for `fdr`.
    level : float
    """
    passed = p < level
    passed[passed] = fdr(p[passed], np.count_nonzero(~np.isnan(p))) < level
    return passed
