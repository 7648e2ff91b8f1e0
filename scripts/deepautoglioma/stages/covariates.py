"""Compare held-out subtypes and risk scores with clinical variables."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

from deepautoglioma.biology import covariates as analysis
from deepautoglioma.biology import wording
from deepautoglioma.biology.held_out import EXTERNAL_FOLDS, EXTERNAL_REPEATS, HeldOut, held_out
from deepautoglioma.cohort import Cohort
from deepautoglioma.commands.inputs import CLINICAL_FILES
from deepautoglioma.errors import InputError
from deepautoglioma.figures import covariates as draw
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.io.clinical.covariates import check_covariates, typed_covariates
from deepautoglioma.io.clinical.reader import read_clinical
from deepautoglioma.io.tables import Tables
from deepautoglioma.io.text.sample_ids import respelled
from deepautoglioma.minimums import MIN_DEATHS
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.open_cohort import OpenCohort
from deepautoglioma.stats.intervals import FOLD_DESIGN_EFFECT
from deepautoglioma.store.stage_tables import read_calls

EMPTY_TABLES = {
    "covariates": analysis.TEST_COLUMNS,
    "models": analysis.MODEL_COLUMNS,
    "cox": analysis.COX_COLUMNS,
    "strata": analysis.STRATA_COLUMNS,
}
TESTS_SHOWN = [name for name in analysis.TEST_COLUMNS if name != "lambda"]
COX_SHOWN = ["model", "variable", "level", "hazard_ratio", "low", "high", "p", "proportional_p"]


def run(options: Namespace, out: Path) -> Result:
    result = Result("covariates", "Subtypes and clinical variables")
    result.tables = {name: Table(pd.DataFrame(columns=columns), "") for name, columns in EMPTY_TABLES.items()}
    calls = read_calls(options.predictions)
    if not options.covariates:
        return _stop(result, "No clinical covariates were named, so the subtypes were not compared with any.")
    _check_sources(calls, options)
    data = _join(calls, options, result)
    if data is None and "fold" in calls:
        return _stop(result, "There are no held-out calls to compare with: evaluation was skipped.")
    if data is None:
        why = "all were left out" if calls["subtype"].notna().any() else "the model recognised none of them"
        reason = f"These samples could not be compared with the covariates: {why}."
        result.headline.append(reason)
        return _stop(result, reason)

    tests = analysis.associations(data)
    result.headline += wording.redundancy_warning(tests)
    patients = counted(len(data.calls), "new patient" if data.external else "held-out patient")
    result.summary.insert(0, f"These tests use the calls of {patients}. {wording.associated(tests)}")
    caption = "Covariates against subtypes. Agreement is the share of patients whose subtype one gives away."
    result.tables["covariates"] = Table(tests, caption, len(tests), TESTS_SHOWN)
    result.tables["counts"] = Table(analysis.counts(data), "Each covariate within each subtype.")
    result.methods = (
        "Covariates were tested against the subtypes by rank or chi-squared tests (Fisher’s where an "
        "expected count was under 5), with Benjamini-Hochberg control [@benjamini1995]."
    )

    complete = data.complete(data.calls)
    if data.calls["time"].isna().all():
        return _stop(result, "No Cox model was fitted, since no survival times were given.")
    if (deaths := int(complete["event"].sum())) < MIN_DEATHS:
        among = f"among the {counted(len(complete), 'patient')} with every covariate"
        return _stop(result, f"No Cox model was fitted: {counted(deaths, 'death')} {among} is too few.")
    result.summary.append(
        f"The Cox models use the {len(complete):,} of these patients who have survival and every covariate "
        f"({deaths:,} died)."
    )
    _add_cox(result, data, deaths)
    _add_comparison(result, data, len(complete))
    if "risk" in data.omic_variables:
        _add_strata(result, data)
    return result


def _check_sources(calls: pd.DataFrame, options: Namespace) -> None:
    if bool(options.cohort) == bool(options.clinical):
        raise InputError(
            "The covariates come from the cohort or from a clinical table. Give exactly one of them."
        )
    if options.cohort and (unread := [o.name for o in CLINICAL_FILES if getattr(options, o.name)]):
        raise InputError(
            f"{option_label(unread[0])} is for a clinical table; a cohort keeps the choices made in prepare. "
            "Leave it out, or give the clinical table in place of the cohort."
        )
    if options.cohort and "fold" not in calls:
        raise InputError(
            f"{options.predictions}: calls from predict flatter the model on the cohort that trained it. "
            "Give evaluate's calls in each fold, or the clinical table of new patients."
        )


def _join(calls: pd.DataFrame, options: Namespace, result: Result) -> HeldOut | None:
    """The calls with their clinical data; None if no call is left."""
    if options.cohort:
        cohort = OpenCohort.of(options.cohort).cohort
        _check_run(calls, cohort, options)
        samples, text = cohort.samples, cohort.clinical
    else:
        samples, text = read_clinical(Tables.of(vars(options)), list(calls["sample"].unique()))
    table = joined(map(str, options.clinical or ["The clinical table"]))
    where = options.cohort or table
    calls = calls.assign(sample=respelled(calls["sample"], samples.index))
    known = calls["sample"].isin(samples.index)
    if len(calls) and not known.any():
        raise InputError(
            f"{options.predictions} and {where} have no patient in common. Give the clinical data of the "
            f"patients who were called. The first has {listed(calls['sample'].unique(), 3)}; the second has "
            f"{listed(samples.index, 3)}."
        )
    result.summary += check_covariates(text, options.covariates, table)
    clinical = typed_covariates(text, options.covariates, table)
    calls = _usable_calls(calls, known, result)
    return held_out(calls, samples, clinical) if len(calls) else None


def _usable_calls(calls: pd.DataFrame, known: pd.Series, result: Result) -> pd.DataFrame:
    """The calls that are recognised, counted and `known` to the clinical data. `result` notes the rest."""
    if unknown := calls.loc[~known, "sample"].nunique():
        result.summary.append(f"Left out for want of a clinical row: {counted(unknown, 'sample')}.")
    recognised = calls["subtype"].notna()
    if unrecognised := int((known & ~recognised).sum()):
        result.summary.append(
            f"Left out because the model did not recognise them: {counted(unrecognised, 'sample')}."
        )
    calls = calls[known & recognised]
    if "counted" in calls and (uncounted := calls["counted"] == "no").any():
        samples_left = counted(calls.loc[uncounted, "sample"].nunique(), "sample")
        result.summary.append(f"Left out here as in the scores, where they are not counted: {samples_left}.")
        calls = calls[~uncounted]
    if "called" in calls and (unsure := int((calls["called"] == "no").sum())):
        result.summary.append(
            f"Counted under the likeliest subtype although not called: {counted(unsure, 'sample')}."
        )
    return calls


def _check_run(calls: pd.DataFrame, cohort: Cohort, options: Namespace) -> None:
    if cohort.run and "run" in calls and set(calls["run"].dropna()) - {cohort.run}:
        raise InputError(
            f"{options.predictions} was made from another cohort than {options.cohort}: they come from two "
            "runs of prepare. Give the cohort that was evaluated, or evaluate this one."
        )


def _add_cox(result: Result, data: HeldOut, deaths: int) -> None:
    models = analysis.adjusted_models(data)
    cox = analysis.cox_table(data, models)
    result.summary += wording.adjusted(models, deaths)
    caption = "Cox models. A small p of proportional hazards means that the hazard ratio changes over time."
    result.tables["cox"] = Table(cox, caption, len(cox), COX_SHOWN)
    result.figures["covariates"] = picture(
        draw.forest(cox, list(data.omic_variables.values())),
        "Hazard ratios with 95% intervals, each allowing for the other variables in its model. They "
        "are of the patients with every covariate, so may differ from those beside the survival curves.",
    )
    result.methods += (
        " Multivariate Cox models [@cox1972] used Efron’s ties [@efron1977], and were checked by Schoenfeld "
        "residuals [@grambsch1994]."
    )
    if data.cross_validated:
        allowance = (
            f" The variances of the subtype’s and the risk score’s effects were multiplied by "
            f"{FOLD_DESIGN_EFFECT:g}, since the folds share training patients."
        )
        result.tables["cox"].caption += allowance
        result.methods += allowance


def _add_comparison(result: Result, data: HeldOut, patients: int) -> None:
    models = analysis.compare_models(data)
    result.headline += wording.gains(models, data.covariates, patients)
    caption = (
        "C-indices on held-out patients, with 95% intervals. The gain is over all the covariates together, "
        "in the patients who have them all."
    )
    result.tables["models"] = Table(models, caption, len(models))
    if not data.external and "risk" in data.omic_variables:
        result.summary.append(
            "The combined models are weighted on training patients, whom the risk score has already fitted, "
            "so their gain errs low."
        )
    if models["c_index"].notna().any():
        result.figures["models"] = picture(
            draw.comparison(models, analysis.CLINICAL),
            "How well each model orders held-out patients’ survival. The line marks the clinical model.",
        )
    folds = (
        f"{EXTERNAL_REPEATS} repeats of {EXTERNAL_FOLDS} folds of the new cohort"
        if data.external
        else "the evaluation’s folds"
    )
    result.methods += (
        f" The C-indices [@harrell1982] of clinical and combined models were compared in {folds} by a "
        f"paired jackknife test over patients, with the variance multiplied by {FOLD_DESIGN_EFFECT:g}."
    )


def _add_strata(result: Result, data: HeldOut) -> None:
    strata = analysis.within_strata(data)
    result.summary += wording.within(strata)
    caption = "The risk score’s C-index, with its 95% interval, among patients of one clinical group."
    result.tables["strata"] = Table(strata, caption, len(strata))


def _stop(result: Result, reason: str) -> Result:
    result.summary.append(reason)
    result.figures["covariates"] = message_picture(reason)
    return result
