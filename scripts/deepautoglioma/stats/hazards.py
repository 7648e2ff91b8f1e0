"""The check that hazard ratios stay the same over time."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtrc

from deepautoglioma.stats.risk_sets import risk_sets
from deepautoglioma.stats.survival import kaplan_meier


def proportional_hazards(
    x: np.ndarray, time: np.ndarray, event: np.ndarray, coef: np.ndarray, terms: Sequence[np.ndarray]
) -> np.ndarray:
    """For each term (a set of columns of `x`), the p of the score test that its effect drifts with time.

    This is Grambsch and Therneau's test on the Kaplan-Meier scale, as in R's cox.zph.
    """
    (sets,) = risk_sets(time, event)
    values = ((x - x.mean(axis=0)) / x.std(axis=0))[sets.order]
    risk = (x @ coef)[sets.order]
    clock = 1 - kaplan_meier(time, event).at(np.nextafter(sets.time[sets.deaths], -np.inf))
    clock -= clock.mean()
    residuals, information = sets.derivatives(values, risk)
    cross, drift = sets.derivatives(values, risk, clock)[1], sets.derivatives(values, risk, clock**2)[1]
    score, variance = clock @ residuals, drift - cross @ np.linalg.pinv(information) @ cross
    statistics = [score[term] @ np.linalg.pinv(variance[np.ix_(term, term)]) @ score[term] for term in terms]
    return chdtrc([len(term) for term in terms], statistics)
