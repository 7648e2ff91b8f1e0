"""Survival probabilities at the times that a user asks for."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.commands.option import Option
from deepautoglioma.commands.values import convert
from deepautoglioma.steps.risk import Risk

_YEARS = Option("times", "", "float", low=0, high=100)


def years_in(times: list[str] | None) -> list[float] | None:
    return sorted({convert(_YEARS, time) for time in times}) if times else None


def survival_columns(step: Risk, risk: np.ndarray, years: Sequence[float]) -> pd.DataFrame:
    """The chance of being alive at each time; unknown where too few training patients were followed."""
    times = np.array(years, float)
    alive = np.where(times <= step.horizon_years, step.survival(risk, times * DAYS_PER_UNIT["years"]), np.nan)
    return pd.DataFrame(alive, columns=[f"survival_{time:g}y" for time in years])
