"""Survival probabilities at the times that a user asks for."""

from deepautoglioma.commands.option import Option
from deepautoglioma.commands.values import convert

_YEARS = Option("times", "", "float", low=0, high=100)


def years_in(times: list[str] | None) -> list[float] | None:
    return sorted({convert(_YEARS, time) for time in times}) if times else None
