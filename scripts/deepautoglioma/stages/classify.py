"""Train a classifier of the known or the discovered subtypes, and show its markers."""

from argparse import Namespace
from itertools import combinations
from pathlib import Path

import pandas as pd

from deepautoglioma import explain
from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_list import read_features
from deepautoglioma.model import Model
from deepautoglioma.names import joined
from deepautoglioma.omic_kinds import METHYLATION
from deepautoglioma.option_names import option_label
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.clinical_features import add_clinical_features
from deepautoglioma.stages.extension import Extension, features_in, settings, training
from deepautoglioma.stages.gene_list import gene_list
from deepautoglioma.stages.heat_map import marker_heat_map
from deepautoglioma.stages.model_card import checks_table
from deepautoglioma.stats.ridge import SIGNATURE_FEATURES
from deepautoglioma.steps.classify import Classify
from deepautoglioma.steps.inner_splits import INNER_FOLDS
from deepautoglioma.steps.state import State

HEAT_MAP_ROWS, MARKERS_SHOWN = 40, 16
MOST_PAIRED = 5
"""With more subtypes, the report leaves the pairs to contrasts.tsv. With two, they are the markers."""


def run(options: Namespace, out: Path) -> Result:
    extension = Extension(options, out)
    names = [name for source in options.limit_to or () for name in read_features(source)]
    limit_to = pd.Index(names).unique() if options.limit_to else None
    if options.limit_to and not options.omics and (alike := _named_alike(extension.model)):
        raise InputError(
            f"{options.limit_to[0]}: the model names the features of {joined(alike)} alike, so these could "
            f"be of either. Choose with {option_label('omics')}, such as one omic for each classifier."
        )
    step = extension.add("classify", **settings(options, "limit_to"), limit_to=limit_to)
    model, state = extension.model, extension.state
    markers, panel = explain.markers(model, state), step.panel(state).columns
    origin = "known" if state.subtypes is None else "discovered"

    result = Result("classify", "The classifier and its markers", methods=_methods(step, state))
    result.methods += (
        f" The preset was '{model.preset}', and every random choice followed from seed {model.seed}."
    )
    result.summary.append(
        f"{step.head.title} learnt the {len(step.classes_)} {origin} subtypes from "
        f"{_inputs(step, state)}. It calls a sample when the likeliest subtype has a probability of at least "
        f"{step.threshold:g}. How often it is right can be told only from patients that it has not seen."
    )
    if step.head.network and step.shortcut:
        result.summary.append(
            f"On inner splits of these patients, the network earned {step.weights_['shares'][-1]:.0%} "
            "of the scores. Linear classifiers on the latent and the selected features give the rest."
        )
    if (discover := model.get("discover")) and not discover.distinct:
        result.summary.append("These subtypes are slices of one continuum, so this model makes no such call.")
    turn = markers.groupby(["subtype", "omic"]).cumcount()
    mirrored = markers.duplicated(["omic", "feature"]) & (len(step.classes_) == 2)
    result.tables["markers"] = _leading_first(
        markers,
        (turn < max(1, MARKERS_SHOWN // (len(step.classes_) * max(2, len(panel))))) & ~mirrored,
        "Each subtype’s leading markers. A marker is higher, or lower, than in every other subtype, and is "
        "ranked by its separation from the nearest of them: the gap between their means, over their standard "
        "deviation plus the typical feature’s."
        + " With two subtypes, each marker of one marks the other the opposite way."
        * bool(mirrored.any()),
        omitted=["weight"],
    )
    pairs = explain.contrasts(model, state)
    result.tables["contrasts"] = _leading_first(
        pairs,
        (pairs.groupby(["subtype", "other", "omic"]).cumcount() == 0)
        & (2 < len(step.classes_) <= MOST_PAIRED),
        "The feature of each omic that best separates each pair of subtypes.",
        omitted=["p", "fdr", "test"],
    )
    if unmarked := [name for name in step.classes_ if name not in set(markers["subtype"])]:
        result.summary.append(
            f"No single feature sets {joined(unmarked, 'or')} apart from every other subtype, beyond chance. "
            "The table of contrasts has any that separate two subtypes."
        )
    chosen = {
        omic: state.inputs[omic].features.isin(markers["feature"][markers["omic"] == omic]) for omic in panel
    }
    result.tables["genes"] = gene_list("classify", model, state, chosen)
    drawn = markers[turn < max(1, HEAT_MAP_ROWS // (len(step.classes_) * len(panel)))]
    result.figures["classify"] = marker_heat_map(drawn, state, step.classes_)
    add_clinical_features(result, step, state)
    result.tables["checks"] = checks_table(model)
    return result


def _leading_first(rows: pd.DataFrame, leading: pd.Series, caption: str, omitted: list[str]) -> Table:
    """A table whose leading rows come first, and are printed without the `omitted` columns."""
    ordered = pd.concat([rows[leading], rows[~leading]])
    return Table(ordered, caption, int(leading.sum()), list(rows.columns.drop(omitted)))


def _named_alike(model: Model) -> tuple[str, ...]:
    """Two omics of which one has most of the other's feature names, as when each is by gene; or none."""
    features = {omic: learnt["features"] for omic, learnt in model.get("prepare").omics_.items()}
    if (pair := model.get("pair")) and pair.averaged_:
        features[METHYLATION] = pair.links["genes"]
    for first, second in combinations(features, 2):
        if (
            features[first].isin(features[second]).sum()
            > min(len(features[first]), len(features[second])) / 2
        ):
            return first, second
    return ()


def _inputs(step: Classify, state: State) -> str:
    features = features_in({omic: len(columns) for omic, columns in step.panel(state).columns.items()}, state)
    if step.on_latent:
        return f"the latent features of {features}"
    if step.head.top_by_anova:
        omics = step.panel(state).columns
        each = " each" if len(omics) > 1 else ""
        return f"up to {step.top_features} features{each} of {joined(omics)}, the best by ANOVA"
    return features


def _methods(step: Classify, state: State) -> str:
    citation = f" [@{step.head.citation}]" if step.head.citation else ""
    text = f"{step.head.title}{citation} was trained on {_inputs(step, state)}"
    if step.limit_to is not None:
        text += f", limited to a list of {len(step.limit_to):,} features"
    if step.head.network:
        text += f" ({_network(step)})"
    if "shares" in step.weights_:
        text += f". {_stack(step)}"
    unseen = "out of each tree’s bag" if step.head.out_of_bag else "held out in inner splits"
    return (
        f"{text}. Probabilities were calibrated on training patients {unseen}, and calls "
        f"needed a probability of {step.threshold:g}. Markers differed from every other subtype by Welch’s "
        "test, at a false discovery rate of 0.05 [@benjamini1995], and were ranked against the nearest."
    )


def _stack(step: Classify) -> str:
    members = [
        "a shrunken linear discriminant on the latent features",
        "a ridge logistic regression [@pedregosa2011] on the selected features",
        f"another on up to {SIGNATURE_FEATURES} features with the largest coefficients",
        f"the mean of {INNER_FOLDS + 1} such networks",
    ]
    shares = [
        f"{member} ({share:.0%})" for member, share in zip(members, step.weights_["shares"], strict=False)
    ]
    return f"The final scores were a sum, in shares learnt on inner splits, of {joined(shares)}"


def _network(step: Classify) -> str:
    text = f"{step.hidden} dense units, {training(step)}"
    if step.method == "cnn":
        filters = f"{step.filters} filters of width {step.kernel_size}"
        text = f"{step.convolutions} convolutions with {filters}, {text}"
    return text
