"""From risks to chances of survival. On another platform risks keep their order, but not their level."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.stats.cox import baseline_hazard, fit_cox
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.stats.survival import step_function

SURVIVAL_PREFIX = "survival_"
CURVE_POINTS = 500
MIN_AT_RISK = 10
SLOPES = (0.0, 2.0)


@dataclass
class SurvivalLevel:
    """A baseline hazard, and how steeply the hazard rises with the risk score, on one platform."""

    days: np.ndarray
    """An even grid, for as long as enough patients were still followed."""
    hazard: np.ndarray
    """The cumulative hazard on that grid, at a risk of `centre`."""
    centre: float = 0.0
    slope: float = 1.0
    profiles: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each omic that is not on the training platform, how to recognise this one: the `columns` to read,
    their `mean`, and the `least` correlation that a sample must have with that mean."""
    digests: dict[str, dict[str, Any]] = field(default_factory=dict)
    """By omic, the digests that identify the samples that it was recalibrated on."""

    @classmethod
    def fit(cls, risk: np.ndarray, time: np.ndarray, event: np.ndarray) -> Self:
        """Recalibrate by a Cox model of the risk score alone.

        Parameters
        ----------
        risk, time, event : arrays of shape (patients,)
            Times are in days.
        """
        centre = float(risk.mean())
        slope = float(np.clip(fit_cox(risk[:, None], time, event, penalty=1e-3).coef[0], *SLOPES))
        return cls(*hazard_curve((risk - centre) * slope, time, event), centre, slope)

    def hazard_ratio(self, risk: np.ndarray) -> np.ndarray:
        """Each sample's hazard ratio against the average patient of this platform.

        Parameters
        ----------
        risk : array of shape (samples,)
        """
        return np.exp(self.slope * (risk - self.centre))

    def survival(self, risk: np.ndarray, days: np.ndarray) -> np.ndarray:
        """Chances of being alive, as samples × days. Past the end of the fitted grid the curves stay level.

        Parameters
        ----------
        risk : array of shape (samples,)
        days : array of shape (times,)
        """
        return np.exp(-np.outer(self.hazard_ratio(risk), np.interp(days, self.days, self.hazard)))

    def table(self, risk: np.ndarray, years: Sequence[float]) -> pd.DataFrame:
        """Tabulate the chances of being alive as survival_1y and so on; NaN past `horizon_years`.

        Parameters
        ----------
        risk : array of shape (samples,)
        years : sequence of float
        """
        times = np.array(years, float)
        alive = np.where(
            times <= self.horizon_years, self.survival(risk, times * DAYS_PER_UNIT["years"]), np.nan
        )
        return pd.DataFrame(alive, columns=[f"{SURVIVAL_PREFIX}{time:g}y" for time in times])

    @property
    def horizon_years(self) -> float:
        """No chance of survival is given past this time."""
        return float(self.days[-1] / DAYS_PER_UNIT["years"])


def hazard_curve(risk: np.ndarray, time: np.ndarray, event: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Estimate a smooth baseline cumulative hazard.

    It is piecewise linear through groups of deaths, since a step function would reveal each death's date.

    Parameters
    ----------
    risk, time, event : arrays of shape (patients,)
        The risk is a log hazard ratio, and times are in days.

    Returns
    -------
    days, hazard : arrays of shape (CURVE_POINTS,)
        An even grid, and the cumulative hazard on it at a risk of 0.
    """
    times, hazard = baseline_hazard(risk, time, event)
    month = DAYS_PER_UNIT["months"]
    end = max(1, np.sort(time)[-min(MIN_AT_RISK, len(time) // 2)] // month) * month
    deaths = np.sort(time[event == 1])
    before, after = (step_function(times, hazard, at, first=0) for at in (deaths - 1e-6, deaths))
    runs = np.array_split(np.column_stack([deaths, (before + after) / 2]), max(1, len(deaths) // MIN_GROUP))
    knots = np.array([(0, 0), *(run.mean(0) for run in runs)])
    if knots[-1, 0] < end:
        knots = np.vstack(
            [knots, (end, max(knots[-1, 1], *step_function(times, hazard, np.array([end]), first=0)))]
        )
    days = np.linspace(0, end, CURVE_POINTS)
    return days, np.interp(days, *knots.T)
