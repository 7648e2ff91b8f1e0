"""What an evaluation says about its comparisons and its own method."""

from collections.abc import Iterable

import pandas as pd

from deepautoglioma.evaluation import grid
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.findings import with_interval
from deepautoglioma.evaluation.metrics import BETTER, UNTESTED, WORSE
from deepautoglioma.evaluation.records import PIPELINE
from deepautoglioma.evaluation.variants import (
    CLINICAL,
    MAJORITY,
    NO_CLINICAL,
    OWN_CLINICAL,
    SHUFFLED,
    SIMPLE_MODELS,
    clinical_features,
    title_of,
    why_inapplicable,
    without_networks,
)
from deepautoglioma.model import Model
from deepautoglioma.names import joined
from deepautoglioma.stats.intervals import FOLD_DESIGN_EFFECT

METRIC_NAMES = {"accuracy": "Accuracy", "c_index": "C-index", "c_index_subtypes": "C-index of the subtypes"}


def verdicts(own: pd.Series, comparisons: pd.DataFrame, model: Model, patients: pd.Series) -> list[str]:
    """Say how the model did against the majority, simple, no-network and clinical baselines.

    Parameters
    ----------
    own : pandas.Series
        The main score, with its interval.
    comparisons : pandas.DataFrame
        The comparisons on that score, indexed by model.
    model : Model
    patients : pandas.Series
        How many patients each model scored.
    """
    sentences = []
    if MAJORITY in comparisons.index and own["low"] <= comparisons.loc[MAJORITY, "value"]:
        sentences.append(
            "The model was not clearly better than always naming the commonest subtype, which is right for "
            f"{comparisons.loc[MAJORITY, 'value']:.1%}: do not rely on its calls."
        )
    simple = comparisons.loc[comparisons.index.intersection(SIMPLE_MODELS), "difference"]
    if len(simple):
        best = simple.idxmin()
        sentences.append(
            _against("The model", f"the best simple model, {title_of(best)}", comparisons.loc[best])
        )
    if (plain := without_networks(model)) and plain.name in comparisons.index:
        sentences.append(_networks(model, plain.recipe, comparisons.loc[plain.name]))
    whole = "The risk score" if model.task == "prognosis" else "The model"
    if NO_CLINICAL in comparisons.index:
        subject = f"With {joined(clinical_features(model))}, {whole.lower()}"
        sentences.append(_against(subject, "the same model without", comparisons.loc[NO_CLINICAL]))
    for name in comparisons.index.intersection([CLINICAL, OWN_CLINICAL]):
        subject = whole
        if patients[name] < patients[PIPELINE]:
            subject = f"Among the {patients[name]:,} patients with every covariate, {whole.lower()}"
        baseline = "the clinical variables alone" if name == CLINICAL else "its clinical features alone"
        sentences.append(_against(subject, baseline, comparisons.loc[name]))
    return sentences


def shuffled_control(comparisons: pd.DataFrame) -> list[str]:
    """State the score with shuffled outcomes; an empty list if that control was not run.

    Parameters
    ----------
    comparisons : pandas.DataFrame
        The comparisons on the main score, indexed by model.
    """
    if SHUFFLED not in comparisons.index:
        return []
    own = comparisons.loc[SHUFFLED]
    return [f"With the outcomes shuffled, which should give chance, the score was {with_interval(own)}."]


def caveats(design: Design, model: Model, failures: dict[str, str], scored: set[str]) -> list[str]:
    """What was asked for but could not be compared, or compares nothing.

    Parameters
    ----------
    design : Design
    model : Model
    failures : dict
        By model, why it could not be fitted.
    scored : set of str
        The models that were scored.
    """
    sentences = [f"Left out: {title_of(name)}. {reason}" for name, reason in failures.items()]
    if design.covariates and CLINICAL not in scored:
        sentences.append(f"Left out: {title_of(CLINICAL)}. Too few patients have every covariate.")
    if model.task == "prognosis" and model.get("classify") and not model.get("cluster"):
        sentences.append("Only the risk score was scored. To score the classifier, evaluate it without Risk.")
    if model.task == "prognosis" and design.covariates and (features := clinical_features(model)):
        sentences.append(
            f"The risk score includes {joined(features)}, also where it is set against the covariates. So "
            "its gain over them is not the omics’ alone, and the hazard ratios of those columns show only "
            "what the score leaves over."
        )
    for name in design.compare:
        if reason := why_inapplicable(model, name):
            sentences.append(f"The comparison '{name}' does not apply to this model: {reason}.")
    if {"random-features", "all-features"} & set(design.possible_comparisons(model)):
        usable = sum((omic["dropped"] == 0).sum() for omic in model.get("prepare").omics_.values())
        if usable == sum(map(len, model.get("encode").panel_.columns.values())):
            sentences.append(
                "The model already reads every usable feature, so random and all features are no different."
            )
    return sentences


def curves_caption(model: Model, patients: str) -> str:
    """Write the caption that says how the groups of the held-out Kaplan-Meier curves were formed.

    Parameters
    ----------
    model : Model
    patients : str
        Who is drawn, as in '90 held-out patients'.
    """
    caption = f"Survival of {patients}, each placed by a model that had not seen them."
    if not model.get("cluster"):
        return f"{caption} They are split at the risk of the average training patient."
    if model.get("cluster").k:
        return caption
    return (
        f"{caption} For these curves and their test every fold was held to the {len(model.classes)} "
        "subtypes found on all patients; for the other scores each fold chose its own number."
    )


def protocol(design: Design) -> str:
    """Describe how the patients were split, as in '10-fold cross-validation'.

    Parameters
    ----------
    design : Design
    """
    if design.protocol == "splits":
        return f"{design.folds * design.repeats} random 60/40 splits"
    folds = f"{design.folds}-fold cross-validation"
    if design.protocol == "holdout":
        folds += " on 70% of the patients, and a fit on those tested on the other 30%"
    return f"{folds}, repeated {design.repeats} times" if design.repeats > 1 else folds


def methods(design: Design, model: Model, scored: Iterable[str]) -> str:
    """Write the evaluation's paragraph for the report's methods.

    Parameters
    ----------
    design : Design
    model : Model
    scored : iterable of str
        The names of the models that were scored.
    """
    text = (
        f"The model was scored by {protocol(design)} (seed {model.seed}), stratified and grouped by patient, "
        "with every step refitted on the training patients alone. Each patient was scored by one sample, and "
        "any who lacked an omic apart from the others."
    )
    if model.task == "classification":
        text += " Scores were pooled over folds, with intervals from a Bayesian bootstrap [@rubin1981]."
    else:
        scores = "Harrell's C-index [@harrell1982] was"
        if risk := model.get("risk"):
            times = ", ".join(f"{years:g}" for years in risk.times)
            scores = (
                f"Harrell's C-index [@harrell1982] and censoring-weighted Brier scores at {times} years "
                "[@graf1999] were"
            )
        text += (
            f" {scores} computed within folds and averaged, with intervals from the infinitesimal jackknife "
            "over patients. Survival was drawn by Kaplan-Meier [@kaplan1958] and tested by log-rank."
        )
    if baselines := "; ".join(title_of(name) for name in scored if name != PIPELINE):
        text += f" Other models ({baselines}) were compared in the same folds by a paired jackknife test."
    return (
        f"{text} Cross-validated variances were multiplied by {FOLD_DESIGN_EFFECT:g}, since the folds share "
        "training patients."
    )


def search(design: Design, settings: grid.Settings, refitted: bool) -> str:
    """Write the grid search's sentences for the report's methods.

    Parameters
    ----------
    design : Design
    settings : dict
        What the search chose on all patients.
    refitted : bool
        Whether the final model was refitted with them.
    """
    use = (
        ", which the final model uses in place of any value above. The report's earlier sections show the "
        "model before the search"
    )
    return (
        f"A grid ({design.grid}) was searched in {grid.INNER_FOLDS} inner folds of each training set. On all "
        f"patients it chose {grid.describe(settings)}{use if refitted else ''}."
    )


def _networks(model: Model, plain: Model, comparison: pd.Series) -> str:
    swaps = {
        "encode": "PCA in place of the autoencoder",
        "classify": "only linear classifiers",
    }
    swapped = " and ".join(
        words
        for role, words in swaps.items()
        if model.get(role) and model.get(role).method != plain.get(role).method
    )
    verdicts = {BETTER: "Neural networks helped", WORSE: "Neural networks did harm"}
    verdict = verdicts.get(comparison["verdict"], "Neural networks added nothing clear")
    return f"{verdict}: the same model with {swapped} scored {comparison['value']:.3f}."


def _against(subject: str, baseline: str, comparison: pd.Series) -> str:
    verbs = {BETTER: "beat", WORSE: "did worse than", UNTESTED: "could not be tested against"}
    verb = verbs.get(comparison["verdict"], "did not clearly beat")
    return f"{subject} {verb} {baseline}."
