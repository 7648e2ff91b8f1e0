"""The two stages that are not estimators, for Python users."""

from typing import Any

from deepautoglioma.cohort import Cohort
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import resolve
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import parts
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.io.assemble import read_cohort
from deepautoglioma.io.covariates import check_covariates
from deepautoglioma.model import Model
from deepautoglioma.result import Result


def read_tables(*, training: bool = True, **options: Any) -> Cohort:
    """A cohort from files, with the options of `deepautoglioma prepare` as keywords.

    With `training=False` they are read as new samples, which need no clinical table.
    """
    return read_cohort(resolve(STAGES["prepare"], options), training).cohort


def cross_validate(model: Model, cohort: Cohort, **design: Any) -> Result:
    """Refit a model's recipe in every fold, beside the baselines.

    Parameters
    ----------
    model : Model
        Fitted on any cohort, or not at all: only its steps and their settings are used. It is not changed.
    cohort : Cohort
        The patients to train and score on.
    **design
        The options of `deepautoglioma evaluate`: protocol, folds, repeats, covariates, compare and grid.

    Returns
    -------
    Result
        With the tables and figures that `evaluate` writes.
    """
    if model.task == "classification" and not model.get("classify"):
        raise InputError("The model predicts nothing that could be scored. Add Classify, Cluster or Risk.")
    plan = Design.of(model, **design)
    plan.check(model, cohort, "The cohort")
    # The subtypes that the scores name must be this cohort's, whatever the model was fitted on.
    model = model.recipe().fit(cohort)
    result = summarise(parts.evaluate(plan, model, cohort), plan, model, refitted=False)
    result.summary += check_covariates(cohort.clinical, plan.covariates, "The clinical table")
    return result
