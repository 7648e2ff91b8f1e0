"""Bringing the steps of a model in format 1 up to date, with the same probabilities and risks."""

from typing import Any

import numpy as np

from deepautoglioma.steps.selection import best_first
from deepautoglioma.steps.settings import fault, options_of

ACTED_AS = {
    "method": "ridge",
    "activation": "linear",
    "architecture": "concatenated",
    "scaling": "standard",
    "selection": "ranked",
    "source": "latent",
    "optimizer": "adam",
    "test": "anova",
}
"""Format 1 was written from Python without checks. This is what a choice that does not exist did."""


def panel_from_format_1(panel: dict[str, Any]) -> None:
    """Change a panel's saved fields in place. It had two omics at most, each predicted from the other.

    Parameters
    ----------
    panel : dict
    """
    bridge = panel.pop("bridge")
    panel["cross_omic"] = {
        target: {source: {"coef": bridge[target], "trust": np.ones(1, np.float32)}}
        for target, source in zip(bridge, reversed(bridge), strict=True)
    }


def from_format_1(role: str, settings: dict[str, Any], learnt: dict[str, Any]) -> None:
    """Change one step's entry in place.

    Parameters
    ----------
    role : str
        The step's role.
    settings, learnt : dict
        Its settings and fitted attributes, as they were saved.
    """
    for name, option in options_of(role).items():
        if name not in settings or not fault(option, value := settings[name]):
            continue
        if option.choices:
            settings[name] = ACTED_AS[name]
        elif option.kind in ("int", "float"):
            settings[name] = (int if option.kind == "int" else float)(np.clip(value, option.low, option.high))
        else:
            settings[name] = bool(value) if option.kind == "yes-no" else [value] if value else []
    if role == "prepare":
        for omic in learnt["omics_"].values():
            omic["alterations"] = False
    if role == "encode":
        learnt["omic_weights_"] = dict.fromkeys(learnt["balance_"], 1.0)
    if role == "survival":
        for found in learnt["omics_"].values():
            found["ranking"] = best_first(-found["p"], found["fdr"] < settings["alpha"])
    if role in ("risk", "classify"):
        settings["clinical_features"], learnt["clinical_"] = (), None
    if role == "risk":
        learnt["recalibrations_"] = []
    if role == "classify":
        learnt["contrasts_"] = np.eye(len(learnt["classes_"]), dtype=np.float32)
