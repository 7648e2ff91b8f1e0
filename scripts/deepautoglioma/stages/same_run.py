"""Loading a cohort with the model that was fitted on it, and refusing any other pair."""

from argparse import Namespace

import numpy as np

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.model import Model
from deepautoglioma.names import listed
from deepautoglioma.stages.open_cohort import OpenCohort
from deepautoglioma.store.model_file import load_model

FEATURES_COMPARED = 200
MEAN_TOLERANCE = 1e-3
"""In standard deviations: far above rounding, and below the effect of one sample in a few hundred."""


def load_cohort_and_model(options: Namespace) -> tuple[OpenCohort, Model]:
    """Load a stage's cohort and model, which must come from one run of `prepare`.

    Parameters
    ----------
    options : Namespace
        With the files as `cohort` and `model`.

    Raises
    ------
    InputError
        If they come from two runs. Where either does not name its run, their contents are compared.
    """
    opened, model = OpenCohort.of(options.cohort), load_model(options.model)
    cohort = opened.cohort
    if cohort.run and cohort.run == model.run:
        return opened, model
    difference = _other_outcomes(cohort, model) or _other_values(cohort, model)
    if difference or (cohort.run and model.run):
        raise InputError(
            f"{options.cohort} and {options.model} come from different runs of prepare: "
            f"{difference or 'their samples or outcomes differ'}. Give the cohort and the model that came "
            "from the same run of prepare, or call other samples with predict."
        )
    return opened, model


def _other_outcomes(cohort: Cohort, model: Model) -> str:
    labels = sorted(set(cohort.samples.reindex(columns=["label"])["label"].dropna()))
    for role in ("differential", "classify") if model.task == "classification" else ("differential",):
        if (step := model.get(role)) and not set(step.classes_) <= set(labels):
            theirs = listed(labels) if labels else "none"
            return f"the model's subtypes are {listed(step.classes_)}, and the cohort has {theirs}"
    if model.task == "prognosis" and "time" not in cohort.samples:
        return "the model was fitted on survival, and the cohort has none"
    return ""


def _other_values(cohort: Cohort, model: Model) -> str:
    prepare = model.get("prepare")
    for name, learnt in prepare.omics_.items():
        if name not in cohort.omics or not cohort.omics[name].features.equals(learnt["features"]):
            return f"the cohort's {name} features are not those of the model"
    for name, learnt in prepare.omics_.items():
        omic = cohort.omics[name]
        kept = np.flatnonzero(learnt["dropped"] == 0)
        columns = kept[:: max(1, len(kept) // FEATURES_COMPARED)]
        values = np.ma.masked_invalid(omic.values[:, columns]).astype(float)
        usable = prepare.usable(cohort, np.flatnonzero(omic.present))
        # The means are of each patient's first sample or, in model format 1, of every sample.
        firsts = usable[~cohort.samples["patient"].iloc[usable].duplicated().to_numpy()]
        shifts = (
            np.abs(values[omic.rows[samples]].mean(0) - learnt["mean"][columns]) / learnt["spread"][columns]
            for samples in (firsts, usable)
        )
        if all(np.ma.median(shift) > MEAN_TOLERANCE for shift in shifts):
            return f"the model was fitted on other {name} values"
    return ""
