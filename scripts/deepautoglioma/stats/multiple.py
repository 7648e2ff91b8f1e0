"""Multiple testing."""

import numpy as np
from numpy.typing import ArrayLike


def fdr(p: ArrayLike) -> np.ndarray:
    """Adjust p-values for the false discovery rate, by Benjamini and Hochberg's method.

    Parameters
    ----------
    p : array of shape (tests,)
        From 0 to 1. A NaN stays NaN, and does not count as a test.
    """
    from scipy.stats import false_discovery_control  # slow to import, and `predict` does not need it

    adjusted = np.array(p, dtype=float)
    tested = ~np.isnan(adjusted)
    adjusted[tested] = false_discovery_control(adjusted[tested])
    return adjusted
