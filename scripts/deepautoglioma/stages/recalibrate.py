"""Fit the baseline survival on the new samples' platform, and save a model that has it."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.external import time_unit_warning, trained_the_model
from deepautoglioma.evaluation.records import records_of
from deepautoglioma.model import Model
from deepautoglioma.names import counted
from deepautoglioma.option_names import option_label
from deepautoglioma.prediction import Prediction
from deepautoglioma.steps.recalibration import is_on_platform, recalibrated
from deepautoglioma.store.model_file import save_model

FEWEST_PATIENTS, FEWEST_DEATHS = 20, 10
LEAST_SHARE_ON_PLATFORM = 0.8


def check_can_recalibrate(model: Model, has_survival: bool, name: object) -> None:
    """Raise InputError unless the model predicts survival and the new samples come with theirs.

    Parameters
    ----------
    model : Model
    has_survival : bool
        Whether a time column was named.
    name : object
        What messages call the model.
    """
    if not model.get("risk"):
        raise InputError(
            f"{name} gives no chances of survival, so there is nothing to recalibrate. Turn "
            f"{option_label('recalibrate')} off."
        )
    if not has_survival:
        raise InputError(
            f"Recalibration needs outcomes. Give {option_label('clinical')}, with {option_label('time')} and "
            f"{option_label('event')}."
        )


def recalibrate(model: Model, prediction: Prediction, path: Path) -> str:
    """Save the recalibrated model, and say what was done. The model that is given is not changed.

    Parameters
    ----------
    model : Model
    prediction : Prediction
        The model's prediction for samples from one platform with known survival.
    path : Path
        Where to save it.
    """
    state, review = prediction.state, prediction.review
    _, event, known = state.survival()
    used = state.once(known & prediction.recognised & ~trained_the_model(model, prediction))
    patients, deaths = int(used.sum()), int(event[used].sum())
    if patients < FEWEST_PATIENTS or deaths < FEWEST_DEATHS:
        raise InputError(
            f"Recalibration needs {FEWEST_PATIENTS} new patients whom the model recognises, with "
            f"{FEWEST_DEATHS} deaths. There are {patients}, with {deaths}. Add patients, or turn it off."
        )
    if warning := time_unit_warning(records_of(prediction, state.cohort)[used], prediction):
        raise InputError(f"The model was not recalibrated. {warning}")
    level = recalibrated(state, review, used)
    if is_on_platform(level, state, review)[used].mean() < LEAST_SHARE_ON_PLATFORM:
        raise InputError(
            "These samples seem to be of several platforms. Recalibrate on one platform at a time."
        )
    risk = model.get("risk")
    changed = risk.with_recalibration(level)
    entry = {"date": date.today().isoformat(), "patients": patients, "deaths": deaths}
    card = model.card | {"recalibrations": [*model.card.get("recalibrations", ()), entry]}
    save_model(
        replace(model, steps=[changed if step is risk else step for step in model.steps], card=card), path
    )
    return (
        f"A recalibrated model was saved, from {patients:,} patients with {counted(deaths, 'death')}. It "
        "gives chances of survival for other patients of this platform; a unit of risk multiplies the "
        f"hazard by {np.exp(level.slope):.2f} there. This report is of the model as it was before."
    )
