"""Fit the model again inside each known class, and give each class a verdict."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.biology import within as analysis
from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.thresholds import ALPHA
from deepautoglioma.evaluation.variants import clinical_features
from deepautoglioma.figures import within as draw
from deepautoglioma.figures.style import message_picture, picture
from deepautoglioma.io.clinical.covariates import typed_covariates
from deepautoglioma.model import Model
from deepautoglioma.names import counted, joined, listed
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.same_run import load_cohort_and_model
from deepautoglioma.stats.intervals import FOLD_DESIGN_EFFECT
from deepautoglioma.steps.cluster import STABLE

TABLE = "The clinical table"
FOLDS = 10
SHOWN = ["class", "patients", "deaths", "risk", "risk_fdr", "subtypes", "subtypes_fdr", "gain", "gain_fdr"]


def run(options: Namespace, out: Path) -> Result:
    opened, model = load_cohort_and_model(options)
    cohort = opened.cohort
    _check(options, model)
    result = Result("within", "Inside each known class")
    result.figures["within"] = message_picture("No class was looked inside.")
    if not options.within:  # a workflow runs this stage whether or not a column is named
        result.tables["within"] = Table(pd.DataFrame(columns=["class", "verdict"]), "")
        return result
    classes = analysis.known_classes(cohort, options.within, TABLE)
    add = _add_discovery if model.task == "discovery" else _add_survival
    add(result, model, cohort, classes, options)
    result.headline = [
        f"Inside {listed([name])}: {verdict}"
        for name, verdict in result.tables["within"].frame[["class", "verdict"]].to_numpy()
    ]
    result.summary.append(
        "The false discovery rates allow for every test in every class. To get one class’s own model, "
        f"markers and pathways, run the workflow with {option_label('keep')} set to {classes.name}=CLASS."
    )
    if unknown := int(classes.isna().sum()):
        result.summary.append(f"Left out here for having no {classes.name}: {counted(unknown, 'sample')}.")
    return result


def _check(options: Namespace, model: Model) -> None:
    if model.task == "classification":
        raise InputError(
            f"{options.model}: this model finds no subtypes of its own. Give one that has been through "
            "cluster or discover."
        )
    for name in ("folds", "repeats", "covariates"):
        if model.task == "discovery" and getattr(options, name):
            raise InputError(
                f"{option_label(name)} is for scoring survival, which discovery does not. Leave it out."
            )


def _add_survival(
    result: Result, model: Model, cohort: Cohort, classes: pd.Series, options: Namespace
) -> None:
    features = clinical_features(model)
    clinical = typed_covariates(cohort.clinical, [*(options.covariates or []), *features], TABLE)
    folds, repeats = options.folds or FOLDS, options.repeats or 1
    table = analysis.survival_within(model, cohort, classes, clinical, folds, repeats)
    table["verdict"] = [_survival_verdict(row) for _, row in table.iterrows()]
    result.tables["within"] = Table(
        table.drop(columns="untested"),
        "Held-out C-indices of the risk score and of the subtypes, and the risk score’s gain over the "
        "covariates, each with its false discovery rate. As in the main scores, the patients counted are "
        f"those with {joined(cohort.scored_omics)}.",
        len(table),
        SHOWN if table["gain"].notna().any() else SHOWN[:-2],
    )
    result.summary.append(
        f"Inside each class of {listed([classes.name])}, every step was fitted again on that class’s "
        f"patients alone, and scored on its held-out patients in {folds} folds. The classes themselves thus "
        "earn no credit. With few deaths a real effect is easily missed, so read the intervals."
    )
    if features:
        result.summary.append(
            f"Here the risk score reads the omics alone, and the covariates include {listed(features, 12)}."
        )
    if table["risk"].notna().any():
        result.figures["within"] = picture(
            draw.scores_by_class(table),
            "How well models fitted inside each class order its held-out patients’ survival, with 95% "
            "intervals that do not allow for the other classes. The dashed line is chance.",
        )
    result.methods = (
        f"Inside each class of {classes.name} with {analysis.DEATHS_NEEDED} deaths or more, the model was "
        f"cross-validated anew ({counted(repeats, 'repeat')} of {folds} folds). C-indices were tested "
        f"against 0.5 by the jackknife, with the variance multiplied by {FOLD_DESIGN_EFFECT:g}, and all "
        "classes’ tests were adjusted together [@benjamini1995]."
    )


def _survival_verdict(row: pd.Series) -> str:
    if row["untested"]:
        return f"{row['untested']}."

    def passes(test: str, chance: float) -> bool:
        return bool(row[f"{test}_fdr"] < ALPHA and row[test] > chance)

    parts = []
    if pd.notna(row["risk"]):
        found = "a risk score predicts survival" if passes("risk", 0.5) else "no clearly useful risk score"
        parts.append(f"{found} (C-index {row['risk']:.2f}, {row['risk_low']:.2f}–{row['risk_high']:.2f})")
    if passes("risk", 0.5) and pd.notna(row["gain"]):
        adds = "and adds" if passes("gain", 0) else "but does not clearly add"
        parts[-1] += f", {adds} to the covariates ({row['gain']:+.2f})"
    if pd.notna(row["subtypes"]):
        found = "subtypes differ in survival" if passes("subtypes", 0.5) else "no clear survival subtypes"
        parts.append(f"{found} (C-index {row['subtypes']:.2f})")
    if any(row[f"{test}_p"] < ALPHA <= row[f"{test}_fdr"] for test in analysis.SCORES):
        parts[-1] += ", after allowing for the number of tests"
    return f"{'; '.join(parts) or 'no held-out patients could be compared'}."


def _add_discovery(result: Result, model: Model, cohort: Cohort, classes: pd.Series, _: Namespace) -> None:
    table, steps = analysis.discovery_within(model, cohort, classes)
    table["verdict"] = [_discovery_verdict(row) for _, row in table.iterrows()]
    grouped = table["fdr"] <= ALPHA
    split = table[["k", "smallest", "stability"]].where(grouped).astype({"k": "Int64", "smallest": "Int64"})
    result.tables["within"] = Table(
        table.assign(**split).drop(columns="untested"),
        "Each class’s test against one cloud and, where it has groups, their number, the size of the "
        "smallest and the stability of the least stable.",
        len(table),
        analysis.DISCOVERY_COLUMNS,
    )
    result.summary.append(
        f"Inside each class of {listed([classes.name])}, every step was fitted again on that class’s "
        "patients alone, and the number of subtypes was chosen anew."
    )
    maps = {}
    for name, step in steps.items():
        x, consensus, _test = step.evidence
        subtypes = np.array(step.classes_, object)[consensus.mixture.groups(x)]
        maps[name] = x, subtypes if name in set(table["class"][grouped]) else np.full(len(x), np.nan)
    if maps:
        caption = "Each class on its own principal axes, coloured by subtype if it has groups."
        result.figures["within"] = picture(draw.maps_by_class(maps), caption)
    result.methods = (
        f"Discovery was repeated inside each class of {classes.name}, and the classes’ tests were adjusted "
        "together [@benjamini1995]."
    )


def _discovery_verdict(row: pd.Series) -> str:
    if row["untested"]:
        return f"{row['untested']}."
    if row["fdr"] > ALPHA:
        return f"no groups; it cannot be told from one continuum (false discovery rate {row['fdr']:.2g})."
    found = f"{row['k']:.0f} subtypes, the smallest of {row['smallest']:.0f} patients"
    unstable = ", but not all are stable" if row["stability"] < STABLE else ""
    return f"{found} (false discovery rate {row['fdr']:.2g}){unstable}."
