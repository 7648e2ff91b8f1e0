"""What the modelling stages share: load cohort and model, fit one more step, save the longer model."""

import re
from argparse import Namespace
from pathlib import Path
from typing import Any

import numpy as np

from deepautoglioma.io.omics.feature_ids import CPG
from deepautoglioma.names import counted, joined
from deepautoglioma.omic_kinds import kind_of
from deepautoglioma.stages.same_run import load_cohort_and_model
from deepautoglioma.steps.state import State
from deepautoglioma.store.model_file import save_model


class Extension:
    """A saved model, loaded with its cohort so that a stage can add steps to it.

    Parameters
    ----------
    options : Namespace
        With the files as `cohort` and `model`.
    out : Path
        The folder in which to write model.zip.

    Attributes
    ----------
    cohort : Cohort
    model : Model
    state : State
        The training samples after every step so far. Set by `add`.
    """

    state: State

    def __init__(self, options: Namespace, out: Path) -> None:
        self._opened, self.model = load_cohort_and_model(options)
        self.cohort, self._out = self._opened.cohort, out

    def add(self, role: str, last: bool = True, **settings: Any) -> Any:
        """Fit one more step, save the model, and return the fitted step.

        Parameters
        ----------
        role : str
            Which step, such as "encode".
        last : bool, default True
            False if another step follows in this stage. The model is then neither finished nor saved.
        **settings
            The step's settings. Each that is None takes the preset's value.
        """
        step = self.model.step_from_preset(role, **settings)
        self.state = self.model.extend(step, self.cohort, self._opened.trained(self.model), recognise=last)
        self._opened.remember(self.model, self.state)
        if last:
            save_model(self.model, self._out / "model.zip")
        return self.model.get(role)


def settings(options: Namespace, *without: str) -> dict[str, Any]:
    """Return a stage's options as its step's settings: all but `cohort` and `model`.

    Parameters
    ----------
    options : Namespace
    *without : str
        Further options to leave out.
    """
    return {name: value for name, value in vars(options).items() if name not in ("cohort", "model", *without)}


def features_in(counts: dict[str, Any], state: State, of: dict[str, Any] | None = None) -> str:
    """Put counts of features into words, as in "12 genes (expression), 1 gene (mutations) and 30 proteins".

    Parameters
    ----------
    counts : dict of str to int
        By omic, or "latent".
    state : State
        With those omics.
    of : dict of str to int, optional
        The totals, to say "12 of 300 genes".
    """

    def phrase(omic: str, count: int) -> str:
        if omic not in state.inputs:
            return counted(count, f"{omic} feature")
        noun = kind_of(omic).feature
        if noun == "CpG" and not has_cpgs(state, omic):  # given by gene, or averaged
            noun = "feature"
        return counted(count, noun) + ("" if noun.lower() == omic.lower() else f" ({omic})")

    if of:
        return joined(f"{int(count):,} of {phrase(omic, int(of[omic]))}" for omic, count in counts.items())
    return joined(phrase(omic, int(count)) for omic, count in counts.items())


def has_cpgs(state: State, omic: str) -> bool:
    """Whether the model has an omic, and names any of its features as a CpG.

    Parameters
    ----------
    state : State
    omic : str
    """
    return omic in state.inputs and any(re.match(CPG, name) for name in state.inputs[omic].features)


def training(step: Any) -> str:
    """Describe how a network was trained, for the methods paragraph.

    Parameters
    ----------
    step : Encode or Classify
    """
    return (
        f"{step.activation} activation, dropout {step.dropout:g}, {step.epochs} epochs of {step.optimizer} "
        f"at a learning rate of {step.learning_rate:g} in batches of {step.batch_size}"
    )


def latent_names(latent: np.ndarray) -> list[str]:
    """Name the latent features latent_1, latent_2 and so on.

    Parameters
    ----------
    latent : array of shape (samples, latent features)
    """
    return [f"latent_{number}" for number in range(1, latent.shape[1] + 1)]
