"""What a Kaplan-Meier figure says of each group: its curve, median and hazard ratio."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from deepautoglioma.stats.cox import fit_cox
from deepautoglioma.stats.cox_models import LARGEST_ERROR
from deepautoglioma.stats.survival import Z_95, Curve, kaplan_meier


class Group(NamedTuple):
    """One group's follow-up and estimates. Each estimate comes as its value and its 95% limits."""

    time: np.ndarray
    died: np.ndarray
    curve: Curve
    median: np.ndarray
    """NaN where the curve, or its band, never falls to a half."""
    hazard_ratio: np.ndarray
    """Against the reference; NaN for the reference itself, and where the estimate is infinite."""
    is_reference: bool


def survival_groups(
    time: ArrayLike, event: ArrayLike, groups: ArrayLike, order: Sequence[str], design_effect: float = 1.0
) -> dict[str, Group]:
    """Estimate each group's survival, and its hazard ratio in a Cox model of the groups alone.

    As in `cox_models.regress`, the reference is the first group with a death.

    Parameters
    ----------
    time, event, groups : arrays of shape (n,)
        One entry for each patient.
    order : sequence of str
        Every group's name. Those without patients are left out.
    design_effect : float, default 1
        What every variance is multiplied by.
    """
    times, died = np.asarray(time, dtype=float), np.asarray(event, dtype=bool)
    members = {name: own for name in order if (own := np.asarray(groups, dtype=str) == name).any()}
    reference = next((name for name, own in members.items() if died[own].any()), None)
    others = {name: own for name, own in members.items() if name != reference}
    ratios = {}
    if reference is not None and others:
        fit = fit_cox(np.column_stack(list(others.values())), times, died)
        for name, coef, error in zip(others, fit.coef, np.sqrt(np.diag(fit.covariance)), strict=True):
            if error < LARGEST_ERROR:
                ratios[name] = np.exp(coef + Z_95 * error * np.sqrt(design_effect) * np.array([0, -1, 1]))
    found = {}
    for name, own in members.items():
        curve = kaplan_meier(times[own], died[own], design_effect)
        median = [_first_at_half(curve.times, alive) for alive in (curve.survival, curve.low, curve.high)]
        ratio = ratios.get(name, np.full(3, np.nan))
        found[name] = Group(times[own], died[own], curve, np.array(median), ratio, name == reference)
    return found


def _first_at_half(times: np.ndarray, alive: np.ndarray) -> float:
    return next(iter(times[alive <= 0.5 + 1e-9]), np.nan)
