"""What the modelling stages share: load cohort and model, fit one more step, save the longer model."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from deepautoglioma.names import counted
from deepautoglioma.stages.same_run import load_cohort_and_model
from deepautoglioma.steps.state import State
from deepautoglioma.store.model_file import save_model

FEATURE_KIND = {"expression": "gene", "methylation": "methylation feature", "latent": "latent feature"}


class Extension:
    """A model as a stage extends it. After `add`, `state` holds what it makes of the training samples."""

    state: State

    def __init__(self, options: Namespace, out: Path) -> None:
        self.cohort, self.model = load_cohort_and_model(options)
        self._out = out

    def add(self, role: str, **settings: Any) -> Any:
        """Fit a step, with the preset's value for each setting that is None, and save the model."""
        step = self.model.step_from_preset(role, **settings)
        self.state = self.model.extend(step, self.cohort, getattr(self, "state", None))
        save_model(self.model, self._out / "model.zip")
        return self.model.get(role)


def settings(options: Namespace, *without: str) -> dict[str, Any]:
    """The options that are named as the step's settings are."""
    return {name: value for name, value in vars(options).items() if name not in ("cohort", "model", *without)}


def features_in(counts: dict[str, Any]) -> str:
    """Such as "12 genes and 1,300 methylation features"."""
    return " and ".join(counted(int(count), FEATURE_KIND[omic]) for omic, count in counts.items())


def training(step: Any) -> str:
    """How a network was trained, for the methods paragraph."""
    return (
        f"{step.activation} activation, dropout {step.dropout:g}, {step.epochs} epochs of {step.optimizer} "
        f"at a learning rate of {step.learning_rate:g} in batches of {step.batch_size}"
    )


def latent_names(latent: np.ndarray) -> list[str]:
    return [f"latent_{number}" for number in range(1, latent.shape[1] + 1)]
