"""The check that hazard ratios stay the same over time."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from deepautoglioma.stats.risk_sets import risk_sets
from deepautoglioma.stats.survival import kaplan_meier


def proportional_hazards(
    x: np.ndarray, time: np.ndarray, event: np.ndarray, coef: np.ndarray, terms: Sequence[np.ndarray]
) -> np.ndarray:
    """Test whether the effects in a Cox model change with time.

    This is Grambsch and Therneau's score test on the Kaplan-Meier scale, as in R's cox.zph. lifelines has
    only an older approximation, with no test of a variable's groups together or of the whole model.

    Parameters
    ----------
    x : array of shape (samples, columns)
        No column may be constant.
    time, event : arrays of shape (samples,)
        Follow-up times, and whether each ended in death.
    coef : array of shape (columns,)
        The fitted coefficients.
    terms : sequence of int arrays
        For each test, the columns that are tested together.

    Returns
    -------
    array of shape (terms,)
        The p-values.
    """
    (sets,) = risk_sets(time, event)
    values = ((x - x.mean(axis=0)) / x.std(axis=0))[sets.order]
    risk = (x @ coef)[sets.order]
    km_time = 1 - kaplan_meier(time, event).at(np.nextafter(sets.time[sets.deaths], -np.inf))
    km_time -= km_time.mean()
    residuals, information = sets.derivatives(values, risk)
    cross, second = (sets.derivatives(values, risk, scale)[1] for scale in (km_time, km_time**2))
    score, variance = km_time @ residuals, second - cross @ np.linalg.pinv(information) @ cross
    statistics = [score[term] @ np.linalg.pinv(variance[np.ix_(term, term)]) @ score[term] for term in terms]
    return chdtrc([len(term) for term in terms], statistics)
