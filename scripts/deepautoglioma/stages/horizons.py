"""Survival probabilities at the times that a user asks for."""

from deepautoglioma.commands.option import Option
from deepautoglioma.commands.values import convert

_YEARS = Option("times", "", "float", low=0, high=100)


def years_in(times: list[str] | None) -> list[float] | None:
    """Convert the option `times` to sorted, distinct years; None if it is empty.

    Parameters
    ----------
    times : list of str or None
        Anything but a number from 0 to 100 raises InputError.
    """
    return sorted({convert(_YEARS, time) for time in times}) if times else None
