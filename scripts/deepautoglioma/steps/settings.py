"""Checking a step's settings, by the choices and ranges that the command line declares."""

from collections.abc import Mapping
from functools import cache
from math import inf, isfinite
from numbers import Integral, Real
from typing import Any

import numpy as np

from deepautoglioma.commands import STAGES
from deepautoglioma.commands.modelling import BUDGET, CLINICAL_FEATURES, PENALTY
from deepautoglioma.commands.option import Option
from deepautoglioma.errors import InputError
from deepautoglioma.read_by import READ_BY, unread

PYTHON_ONLY = {
    "prepare": (
        Option("omics", "omics that the model reads"),
        Option("scale_by_cohort", "scale a new cohort by its own medians", "yes-no"),
        Option("paired_only", "train only on samples with every omic", "yes-no"),
    ),
    "risk": (
        Option("source", "what the risk is fitted on", choices=("latent", "features")),
        Option("times", "years at which to give survival probabilities", "list"),
        BUDGET,
        CLINICAL_FEATURES,
        PENALTY,
    ),
    "classify": (BUDGET, Option("shortcut", "stack the network with linear classifiers", "yes-no")),
}


@cache
def options_of(role: str) -> dict[str, Option]:
    """The declared choices and ranges of a step's settings, by name.

    Parameters
    ----------
    role : str
        The step's role.
    """
    declared = (*(STAGES[role].options if role in STAGES else ()), *PYTHON_ONLY.get(role, ()))
    return {option.name: option for option in declared}


def check_values(role: str, settings: Mapping[str, Any]) -> None:
    """Raise InputError if a setting is of the wrong kind, out of range or not among the choices.

    Parameters
    ----------
    role : str
        The step's role.
    settings : mapping
        Values by name.
    """
    options = options_of(role)
    for name, value in settings.items():
        if name in options and (wanted := fault(options[name], value)):
            raise InputError(f"{role}'s {name} cannot be {value!r}. Give {wanted}.")


def check_read(role: str, settings: Mapping[str, Any], chosen: list[str]) -> None:
    """Raise InputError if the step would not read a setting that the user chose.

    Parameters
    ----------
    role : str
        The step's role.
    settings : mapping
        All of the step's settings.
    chosen : list of str
        The names of those that the user changed.
    """
    for name in unread(role, settings):
        if name in chosen:
            switch, values = READ_BY[role][name]
            raise InputError(
                f"{role} does not read {name} when its {switch} is {settings[switch]}. Leave {name} out, "
                f"or set {switch} to {' or '.join(map(str, values))}."
            )


def fault(option: Option, value: Any) -> str:
    """What the option wants instead of this value; empty if the value will do.

    Parameters
    ----------
    option : Option
        The setting's declaration.
    value : object
        The value as a step holds it.
    """
    is_flag = isinstance(value, bool | np.bool_)
    if option.kind == "yes-no":
        return "" if is_flag else "True or False"
    if option.kind == "list":
        return "" if np.ndim(value) == 1 else "a list"
    if option.kind in ("int", "float"):
        kind, wanted = (Integral, "a whole number") if option.kind == "int" else (Real, "a number")
        low, high = -inf if option.low is None else option.low, inf if option.high is None else option.high
        wanted += f" from {low:g}" * isfinite(low) + f" up to {high:g}" * isfinite(high)
        valid = isinstance(value, kind) and not is_flag and isfinite(value) and low <= float(value) <= high
        return "" if valid else wanted
    if option.kind == "text" and not isinstance(value, str):
        return "text"
    return f"one of: {', '.join(option.choices)}" if option.choices and value not in option.choices else ""
