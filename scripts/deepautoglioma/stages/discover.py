"""Find subtypes from the omics alone, and say whether they are groups or slices of a continuum."""

from argparse import Namespace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.figures import discovery as draw
from deepautoglioma.figures.style import picture
from deepautoglioma.names import counted, joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.batches import compare_with_batches
from deepautoglioma.stages.clinical_comparison import compare_with_clinical
from deepautoglioma.stages.extension import Extension, settings
from deepautoglioma.stats.mixture import SUBSAMPLE_SHARE, SUBSAMPLES
from deepautoglioma.stats.separation import NULL_CLOUDS, separations
from deepautoglioma.steps.cluster import STABLE
from deepautoglioma.steps.discover import ALPHA, Discover

GUIDED = (
    "The known subtypes guided the correction for batch, so agreement with them is partly built in. For a "
    "blind result, run prepare without the subtype column."
)


def run(options: Namespace, out: Path) -> Result:
    extension = Extension(options, out)
    step = extension.add("discover", **settings(options, "covariates"))
    state, classes = extension.state, step.classes_
    subtypes = pd.Series(state.subtypes, state.samples.index, name="subtype")
    overlaps = pd.DataFrame(step.evidence.consensus.overlaps, columns=classes)
    counts = subtypes[state.once(np.ones(len(subtypes), bool))].value_counts().reindex(classes)
    sizes = pd.DataFrame({"patients": counts, "stability": overlaps.mean()}).join(_nearest_others(step))
    choice = pd.DataFrame(step.choice_).assign(chosen=lambda table: table["k"] == len(classes))

    result = Result(
        "discover", "Discovered subtypes", headline=_findings(step, sizes), methods=_methods(step)
    )
    result.summary = [_overview(step, state.core_omics), *_idle_omics(step)]
    result.tables["subtypes"] = Table(subtypes.reset_index(), "Each training sample’s subtype.")
    result.tables["subtype-sizes"] = Table(
        sizes.reset_index(names="subtype"),
        f"Stability is the mean Jaccard overlap with the closest cluster in {SUBSAMPLES} subsamples; from "
        f"{STABLE} a subtype counts as stable. Separation is the depth of the valley towards the nearest "
        "other subtype, and p the chance of one so deep anywhere in a single cloud.",
        shown=len(sizes),
    )
    result.tables["choice-of-k"] = Table(
        choice, "Each number of subtypes, by its smallest, least stable and least separate one.", len(choice)
    )
    _add_figures(result, step, choice, overlaps)
    compare_with_batches(result, state, subtypes.to_numpy())
    compare_with_clinical(result, state, options.covariates)
    if extension.model.get("batches") and "label" in state.samples:
        result.headline.append(GUIDED)
    return result


def _nearest_others(step: Discover) -> pd.DataFrame:
    """By subtype: the `nearest` other, the `separation` from it, and its `p`."""
    x, consensus, test = step.evidence
    valleys = pd.DataFrame(np.inf, step.classes_, step.classes_)
    pairs = combinations(step.classes_, 2)
    for (first, second), depth in zip(pairs, separations(x, consensus.mixture), strict=True):
        valleys.loc[first, second] = valleys.loc[second, first] = depth
    least = valleys.min()
    return pd.DataFrame({"nearest": valleys.idxmin(), "separation": least, "p": least.map(test.p_of)})


def _findings(step: Discover, sizes: pd.DataFrame) -> list[str]:
    named = joined(f"{name} ({count:,})" for name, count in sizes["patients"].items())
    if not step.distinct:
        return [
            f"No groups were found: the patients cannot be told from one continuum (p = {step.p_:.2g}). "
            f"{named} are only slices of it, however stable, so the model calls no new patient.",
            "Groups that are small or overlap can escape this test. With survival data, the prognosis "
            "workflow gives a continuous risk score instead.",
        ]
    findings = [
        f"The patients fall into groups, and not along one continuum (p = {step.p_:.2g}). The "
        f"{len(sizes)} subtypes of all {sizes['patients'].sum():,} are {named}."
    ]
    if blurred := list(sizes.index[sizes["p"] > ALPHA]):
        findings.append(
            f"No clear gap sets {joined(blurred)} apart from their nearest subtypes: they may be slices of "
            "one group."
        )
    if unstable := list(sizes.index[sizes["stability"] < STABLE]):
        findings.append(
            f"Not every subtype is stable: subsamples often give other groups in place of {joined(unstable)}."
        )
    return findings


def _overview(step: Discover, omics: list[str]) -> str:
    patients, axes = step.evidence.x.shape
    return (
        f"{patients:,} patients with {joined(omics)} were clustered on {axes} principal "
        f"{'axis' if axes == 1 else 'axes'}, and every sample then took its likeliest subtype. The "
        f"clustering read no label, survival time or other clinical column. {_choice(step)}"
    )


def _choice(step: Discover) -> str:
    if step.k:
        return f"The number of subtypes, {step.k}, was given."
    tried = step.choice_["k"]
    return (
        f"From {tried[0]} to {tried[-1]} subtypes were tried: the most that were all stable and apart were "
        "taken or, failing any, the most stable."
    )


def _idle_omics(step: Discover) -> list[str]:
    idle = [name for name, found in step.structure_.items() if not found["axes"]]
    if len(idle) == len(step.structure_):
        return [f"No pattern in {joined(idle, 'or')} is stronger than those of shuffled values."]
    return [f"Not used, for showing no pattern stronger than noise: {joined(idle)}."] if idle else []


def _add_figures(result: Result, step: Discover, choice: pd.DataFrame, overlaps: pd.DataFrame) -> None:
    x, consensus, test = step.evidence
    subtypes = np.array(step.classes_)[consensus.mixture.groups(x)]
    result.figures["discover"] = picture(
        draw.consensus(x, subtypes, consensus.matrix, step.classes_),
        f"Left: how often each two of the {len(x):,} clustered patients were put together in {SUBSAMPLES} "
        "subsamples. Clean blocks show that the subtypes repeat, not that they are real: slices of a "
        "continuum give them too.",
    )
    limits = {"stability": STABLE, "separation": float(np.quantile(test.null, 1 - ALPHA))}
    result.figures["choice-of-k"] = picture(
        draw.evidence(choice, overlaps, test.null, test.observed, limits),
        "Top: the deepest valley of density between clusters, against those in single clouds of the same "
        "size and covariance; and each subtype’s stability (line: mean). Bottom: the choice of k, which is "
        "ringed. Above the dashed lines, all subtypes are stable and apart.",
    )


def _methods(step: Discover) -> str:
    features = counted(sum(map(len, step.panel_.columns.values())), "variable feature")
    return (
        f"From {features}, each omic’s principal axes that exceeded those of shuffled values [@horn1965] "
        f"were joined. Subtypes were the consensus [@monti2003] of Gaussian mixtures with one covariance, in "
        f"{SUBSAMPLES} subsamples of {SUBSAMPLE_SHARE:.0%} of the patients, with stability by Jaccard "
        f"overlap [@hennig2007]. {_choice(step)} The deepest valley of density between clusters was tested "
        f"against {NULL_CLOUDS} uniform clouds of the same covariance [@tibshirani2001]."
    )
