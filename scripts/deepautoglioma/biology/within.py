"""A model's recipe, fitted again inside each known class to see what lies beyond the classes."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.biology.covariates import CLINICAL, compare_models
from deepautoglioma.biology.held_out import held_out
from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.records import one_per_patient, unchecked_records
from deepautoglioma.evaluation.scores import score_of
from deepautoglioma.evaluation.splits import Split, make_splits, strata_of
from deepautoglioma.io.clinical.covariates import typed_covariates
from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.model import Model
from deepautoglioma.option_names import option_label
from deepautoglioma.stats.cox_models import is_measurement
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.steps.discover import MIN_PATIENTS

DEATHS_NEEDED = 2 * MIN_DEATHS
"""So that even two folds leave each training set enough."""
SCORES = {"risk": "c_index", "subtypes": "c_index_subtypes"}
TESTS = (*SCORES, "gain")
SURVIVAL_COLUMNS = ["class", "patients", "deaths"]
SURVIVAL_COLUMNS += [test + part for test in TESTS for part in ("", "_low", "_high", "_p", "_fdr")]
DISCOVERY_COLUMNS = ["class", "patients", "k", "smallest", "stability", "p", "fdr"]


def known_classes(cohort: Cohort, column: str, where: str) -> pd.Series:
    """Read each sample's known class, with NaN for unknown.

    Parameters
    ----------
    cohort : Cohort
    column : str
        A clinical column of two or more groups.
    where : str
        Names the clinical table in messages.
    """
    if cohort.clinical.columns.empty:
        raise InputError(
            f"There is no clinical table to take '{column}' from. Give one as {option_label('clinical')}, "
            "with the omics."
        )
    classes = typed_covariates(cohort.clinical, [column], where).iloc[:, 0]
    if is_measurement(classes) or classes.nunique() < 2:
        has = "measurements" if is_measurement(classes) else "one value"
        raise InputError(
            f"{where}, column '{classes.name}': it holds {has}, so there are no classes to look inside. Set "
            f"{option_label('within')} to a column of two or more groups."
        )
    return classes


def survival_within(
    model: Model, cohort: Cohort, classes: pd.Series, clinical: pd.DataFrame, folds: int, repeats: int
) -> pd.DataFrame:
    """Cross-validate a prognosis model inside each class: only its patients train it and score it.

    Parameters
    ----------
    model : Model
        Only its settings are used. Its clinical features are left out: the question is what the omics tell.
    cohort : Cohort
    classes : pandas.Series
        From `known_classes`.
    clinical : pandas.DataFrame
        Typed covariates by sample, which may have no columns.
    folds, repeats : int

    Returns
    -------
    pandas.DataFrame
        `SURVIVAL_COLUMNS`, and `untested` with the reason if a class was. `risk` and `subtypes` are
        C-indices, tested against 0.5; `gain` is what the risk score adds to the covariates' C-index.
    """
    recipe = _without_classifier(model).edit("prepare", scale_by_cohort=False)
    recipe = recipe.edit("risk", clinical_features=()) if recipe.get("risk") else recipe
    patients, rows = cohort.samples["patient"], []
    for name in sorted(classes.dropna().unique()):
        own = (classes == name).to_numpy()
        events = strata_of(cohort.samples, cohort.complete & own, "prognosis")
        once = events.groupby(patients).first().dropna()
        row = {"class": name, "patients": len(once), "deaths": int(once.sum()), "untested": ""}
        if once.sum() < DEATHS_NEEDED:
            row["untested"] = f"too few deaths to tell ({row['deaths']}; {DEATHS_NEEDED} are needed)"
        else:
            splits = make_splits(patients, events, "cv", min(folds, len(once)), repeats, model.seed)
            inside = _adjusted_inside(recipe, cohort, own)
            try:
                records = pd.concat([_refitted(inside, cohort, own, split) for split in splits])
            except InputError as error:
                row["untested"] = f"the model could not be fitted. {str(error).rstrip('.')}"
            else:
                records = records[records["sample"].map(events.notna())].reset_index(drop=True)
                row |= against_chance(records[records["role"] == "test"]) | _gain(records, cohort, clinical)
        rows.append(row)
    return with_fdr(pd.DataFrame(rows).reindex(columns=[*SURVIVAL_COLUMNS, "untested"]))


def against_chance(tested: pd.DataFrame) -> dict[str, float]:
    """Score one class's risks and subtypes, each with its interval and its p against a C-index of 0.5.

    Parameters
    ----------
    tested : pandas.DataFrame
        The test records of every fold.
    """
    found: dict[str, float] = {}
    for name, metric in SCORES.items():
        score = score_of(one_per_patient(tested), metric)
        value, low, high, _ = score.interval()
        found |= {name: value, f"{name}_low": low, f"{name}_high": high, f"{name}_p": score.p_against_half()}
    return found


def with_fdr(table: pd.DataFrame) -> pd.DataFrame:
    """Adjust the p-values of every test in every class together.

    Parameters
    ----------
    table : pandas.DataFrame
        With a column TEST_p for each of `TESTS`.
    """
    p = table[[f"{test}_p" for test in TESTS]].to_numpy(float)
    adjusted = fdr(p.ravel()).reshape(p.shape)
    return table.assign(**{f"{test}_fdr": own for test, own in zip(TESTS, adjusted.T, strict=True)})


def discovery_within(model: Model, cohort: Cohort, classes: pd.Series) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Discover subtypes inside each class, letting the class choose their number.

    Parameters
    ----------
    model, cohort, classes
        As for `survival_within`.

    Returns
    -------
    table : pandas.DataFrame
        `DISCOVERY_COLUMNS`, and `untested` with the reason if a class was. p is that of one cloud.
    steps : dict of str to Discover
        By class, the fitted step.
    """
    recipe, rows, steps = _without_classifier(model).edit("discover", k=0), [], {}
    for name in sorted(classes.dropna().unique()):
        own = np.flatnonzero(classes == name)
        patients = cohort.samples["patient"].iloc[own].nunique()
        row = {"class": name, "patients": patients, "untested": ""}
        if patients < MIN_PATIENTS:
            row["untested"] = f"too few patients to tell ({patients}; {MIN_PATIENTS} are needed)"
        else:
            fitted = recipe.recipe()
            try:
                fitted.fit_transform(cohort, own, recognise=False)
            except InputError as error:
                row["untested"] = f"the model could not be fitted. {str(error).rstrip('.')}"
            else:
                step = steps[name] = fitted.get("discover")
                chosen = pd.DataFrame(step.choice_).set_index("k").loc[len(step.classes_)]
                row |= {"patients": len(step.evidence.x), "k": len(step.classes_), "p": step.p_}
                row |= {"smallest": int(chosen["smallest"]), "stability": chosen["stability"]}
        rows.append(row)
    table = pd.DataFrame(rows).reindex(columns=[*DISCOVERY_COLUMNS, "untested"])
    return table.assign(fdr=fdr(table["p"])), steps


def _without_classifier(model: Model) -> Model:
    return replace(model, steps=[step for step in model.steps if step.role != "classify"])


def _adjusted_inside(recipe: Model, cohort: Cohort, own: np.ndarray) -> Model:
    """A column that does not vary inside the class, such as the class itself, needs no adjusting for."""
    if not (cluster := recipe.get("cluster")):
        return recipe
    columns = typed_covariates(cohort.clinical, cluster.adjust_for, "The clinical table")[own]
    return recipe.edit("cluster", adjust_for=list(columns.columns[columns.nunique() > 1]))


def _refitted(recipe: Model, cohort: Cohort, own: np.ndarray, split: Split) -> pd.DataFrame:
    """The records of one split's training and test patients of the class `own`."""
    fitted, key = recipe.recipe(), (split.repeat, split.fold)
    trained = fitted.fit_transform(cohort, split.train[own[split.train]], key, recognise=False)
    states = {"train": trained, "test": fitted.apply(cohort, split.test)}
    frames = [unchecked_records(state, fitted.classes).assign(role=role) for role, state in states.items()]
    return pd.concat(frames).assign(repeat=split.repeat, fold=split.fold)


def _gain(records: pd.DataFrame, cohort: Cohort, clinical: pd.DataFrame) -> dict[str, float]:
    """What the risk score adds to those covariates that vary inside the class."""
    varying = clinical.loc[:, clinical.loc[records["sample"].unique()].nunique() > 1]
    if varying.columns.empty or "risk" not in records:
        return {}
    data = held_out(records.assign(pooled_subtype=records["subtype"]), cohort.samples, varying)
    if data.complete(data.calls)["event"].sum() < DEATHS_NEEDED:
        return {}
    found = compare_models(data).set_index("model").loc[f"{CLINICAL} + risk"]
    return {name: found[name] for name in ("gain", "gain_low", "gain_high")} | {"gain_p": found["p"]}
