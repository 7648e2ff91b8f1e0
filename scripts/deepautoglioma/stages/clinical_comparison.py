"""Discovered subtypes against the clinical columns and survival.

Neither shaped the subtypes, so the training patients themselves give valid tests.
"""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from deepautoglioma.biology import covariates as analysis
from deepautoglioma.biology import wording
from deepautoglioma.biology.held_out import HeldOut
from deepautoglioma.errors import InputError
from deepautoglioma.figures import style
from deepautoglioma.figures.survival import survival_picture
from deepautoglioma.io.clinical.covariates import check_covariates, typed_covariates
from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.names import column_key, counted, listed
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stats.survival import log_rank
from deepautoglioma.stats.survival_groups import survival_groups
from deepautoglioma.steps.state import State

TABLE = "The clinical table"
ROWS_SHOWN = 25


def compare_with_clinical(result: Result, state: State, names: list[str] | None) -> None:
    """Add the tables `covariates` and `counts` to a result, with sentences and survival curves.

    Parameters
    ----------
    result : Result
        Changed in place.
    state : State
        The training samples, with their subtypes.
    names : list of str or None
        The clinical columns; None for all that can be compared.
    """
    once = state.once(np.ones(len(state.rows), bool))
    calls = state.samples.reindex(columns=["patient", "time", "event"]).assign(subtype=state.subtypes)
    calls = calls[once].reset_index(names="sample").assign(repeat=0, fold=0, risk=np.nan)
    text = state.cohort.clinical.reindex(calls["sample"])
    if names and text.columns.empty:
        raise InputError(
            f"There is no clinical table to take {listed(names)} from. Give one as "
            f"{option_label('clinical')}, with the omics."
        )
    names = names or _comparable(text.drop(columns=survival_columns(state)), result)
    result.summary += check_covariates(text, names, TABLE)
    data = HeldOut(calls, calls, calls, typed_covariates(text, names, TABLE), external=True)
    tests = analysis.associations(data).sort_values("p", kind="stable")
    caption = "Clinical columns against subtypes. Agreement is the share whose subtype a column gives away."
    shown = ["covariate", "patients", "test", "p", "fdr", "agreement"]
    result.tables["covariates"] = Table(tests, caption, min(len(tests), ROWS_SHOWN), shown)
    result.tables["counts"] = Table(analysis.counts(data), "Each clinical column within each subtype.")
    if names:
        result.headline += wording.redundancy_warning(tests, can_adjust=False)
        result.summary.append(wording.associated(tests))
        result.methods += (
            " Clinical columns were tested against the subtypes by rank or chi-squared tests (Fisher’s where "
            "an expected count was under 5), with Benjamini-Hochberg control [@benjamini1995]."
        )
    if len(followed := calls.dropna(subset="time")):
        _add_survival(result, followed, state.classes)


def survival_columns(state: State) -> list[str]:
    """Name the clinical columns of the end point. Censored times cannot be compared as plain numbers.

    Parameters
    ----------
    state : State
    """
    named = {column_key(name) for name in re.split(",| and ", state.cohort.selection.get("end_point", ""))}
    return [name for name in state.cohort.clinical if column_key(name) in named]


def _comparable(text: pd.DataFrame, result: Result) -> list[str]:
    """The columns that are numbers or a few groups, unlike ids and free text."""
    names = []
    for name in text:
        with suppress(InputError):
            if typed_covariates(text[[name]], [name], TABLE)[name].nunique() > 1:
                names.append(name)
    if others := [name for name in text if name not in names]:
        result.summary.append(
            f"Not compared, for being constant, or neither numbers nor a few groups: {listed(others, 10)}."
        )
    return names


def _add_survival(result: Result, calls: pd.DataFrame, classes: list[str]) -> None:
    if (deaths := int(calls["event"].sum())) < MIN_DEATHS:
        result.summary.append(f"Survival was not compared: {counted(deaths, 'death')} is too few.")
        return
    outcome = calls["time"], calls["event"], calls["subtype"]
    test, colours = log_rank(*outcome), style.colours(classes)
    result.headline.append(wording.survival_difference(test.p, len(calls), deaths))
    caption = "Survival by subtype. The subtypes were found without it, so these patients give a valid test."
    result.figures["survival"] = survival_picture(
        survival_groups(*outcome, list(colours)), colours, test, caption
    )
    result.methods += " Survival was compared by Kaplan-Meier curves [@kaplan1958] and the log-rank test."
