"""The two stages that are not estimators, for Python users."""

from typing import Any

from deepautoglioma.cohort import Cohort
from deepautoglioma.commands.inputs import BATCH, CLINICAL_FILES, CONTROLS, OMIC_FILES
from deepautoglioma.commands.option import Command
from deepautoglioma.commands.values import resolve
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import parts
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.risk_score import add_risk_features
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.io.clinical.covariates import check_covariates
from deepautoglioma.io.cohort.assemble import read_cohort
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.result import Result

READ_TABLES = Command(
    "read_tables", "read a cohort from files", (*OMIC_FILES, *CLINICAL_FILES, *CONTROLS, BATCH)
)


def read_tables(data: Any = None, /, *, training: bool = True, **options: Any) -> Cohort:
    """Read a cohort from files, DataFrames, AnnData or MuData.

    Parameters
    ----------
    data : MuData, dict or path, optional
        The omics, as for the option `omic`: a MuData or its file, or a dict of names and matrices.
    training : bool, default True
        False reads them as new samples, which need no clinical table.
    **options
        The options of `deepautoglioma prepare` that name files and columns. A table in memory will do for
        any file. Its other settings belong to `Prepare` and `Model`.

    Returns
    -------
    Cohort
    """
    options["omic"] = [omics for omics in (data, options.get("omic")) if omics is not None]
    return read_cohort(Tables.of(vars(resolve(READ_TABLES, options))), training).cohort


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
    fits = parts.evaluate(plan, model, cohort)
    result = summarise(fits, plan, model, refitted=False)
    add_risk_features(
        result, [fit for fit in fits if fit.split == plan.main_split], model, lambda own: own.replay(cohort)
    )
    result.summary += check_covariates(cohort.clinical, plan.covariates, "The clinical table")
    return result
