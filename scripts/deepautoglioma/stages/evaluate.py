"""Refit the model in every fold and score it: in one job, or as plan, parts and merge."""

from argparse import Namespace
from dataclasses import fields
from pathlib import Path
from typing import Any

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import grid, part_file, parts
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.folds import final_settings
from deepautoglioma.evaluation.risk_score import add_risk_features
from deepautoglioma.evaluation.summary import summarise
from deepautoglioma.evaluation.wording import protocol
from deepautoglioma.io.clinical.covariates import check_covariates
from deepautoglioma.model import Model
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result
from deepautoglioma.stages.model_card import with_scores
from deepautoglioma.stages.same_run import load_cohort_and_model
from deepautoglioma.store.model_file import save_model


def run(options: Namespace, out: Path) -> Result | None:
    modes = [option_label(mode) for mode in ("plan", "part", "merge") if getattr(options, mode)]
    if len(modes) > 1:
        raise InputError(f"{' and '.join(modes)} are separate jobs. Give one of them.")
    opened, model = load_cohort_and_model(options)
    cohort = opened.cohort
    opened.forget()  # the folds need its memory
    inputs = part_file.fingerprint(options.cohort, options.model) if modes else {}
    if options.part:
        plan = part_file.read_plan(options.part, inputs)
        _check_as_planned(options, plan.design)
        part_file.write_part(parts.run_part(plan, model, cohort), out / "part.zip")
        return None
    if options.merge:
        finished = part_file.read_parts(options.merge, inputs)
        design, fits = finished[0].plan.design, parts.merge(finished)
        _check_as_planned(options, design)
    else:
        design = _design(options, model, cohort)
        if options.plan:
            part_file.write_plans(
                parts.make_plans(design, model, cohort, options.plan, inputs), out / "plans"
            )
            return None
        fits = parts.evaluate(design, model, cohort)
    result = summarise(fits, design, model)
    result.summary += check_covariates(cohort.clinical, design.covariates, "The clinical table")
    final = model
    if settings := final_settings(fits):
        final = grid.with_settings(model, settings).fit(cohort)
        if final.classes != model.classes:
            result.headline.append(
                f"The model that the grid search chose has {len(final.classes)} subtypes. The curves and "
                f"held-out subtypes here are for the {len(model.classes)} of the model before the search. "
                "To draw the new ones, evaluate the new model without a grid, and keep this run's scores."
            )
    add_risk_features(result, [fit for fit in fits if fit.split == design.main_split], final, opened.trained)
    if design.folds:
        final.card = with_scores(
            final.card, result.tables["metrics"].frame, design.main_split, protocol(design)
        )
    save_model(final, out / "model.zip")
    return result


def _given(options: Namespace) -> dict[str, Any]:
    return {
        field.name: value for field in fields(Design) if (value := getattr(options, field.name)) is not None
    }


def _design(options: Namespace, model: Model, cohort: Cohort) -> Design:
    if model.task == "classification" and not model.get("classify"):
        raise InputError(
            f"{options.model}: this model has no classifier yet. Give the model that classify wrote."
        )
    design = Design.of(model, **_given(options))
    design.check(model, cohort, str(options.cohort))
    return design


def _check_as_planned(options: Namespace, design: Design) -> None:
    for name, value in _given(options).items():
        if value != getattr(design, name):
            raise InputError(
                f"{option_label(name)} differs from the plan's setting. Leave it out, or plan again."
            )
