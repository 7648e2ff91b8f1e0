"""Find survival subtypes in the latent features, and fit a continuous risk score."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.figures.latent import clustering
from deepautoglioma.figures.style import picture
from deepautoglioma.names import counted, joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.batches import compare_with_batches
from deepautoglioma.stages.clinical_features import add_clinical_features
from deepautoglioma.stages.extension import Extension, settings
from deepautoglioma.stages.horizons import years_in
from deepautoglioma.steps.cluster import STABLE, Cluster


def run(options: Namespace, out: Path) -> Result:
    extension, years = Extension(options, out), years_in(options.times)
    step = extension.add("cluster", last=False, **settings(options, "times", "clinical_features", "penalty"))
    risk = extension.add(
        "risk", times=years, clinical_features=options.clinical_features, penalty=options.penalty
    )
    state, classes = extension.state, step.classes_
    subtypes, scores = np.asarray(state.subtypes), np.asarray(state.risk)
    overlaps = pd.DataFrame(
        step.stability(state, np.random.default_rng(extension.model.seed)), columns=classes
    )
    choice = pd.DataFrame(step.choice_).assign(chosen=lambda table: table["k"] == len(classes))
    sizes = pd.Series(subtypes[state.once(state.core)]).value_counts().reindex(classes, fill_value=0)

    result = Result("cluster", "Survival subtypes", headline=_cautions(step, overlaps.mean()))
    result.summary = [
        f"{_how(step)} gave {len(classes)} subtypes, named from the lowest risk ({classes[0]}) to the "
        f"highest ({classes[-1]}).",
        "These patients’ survival shaped the subtypes, so their own curves would differ even by chance and "
        "are not shown. The evidence comes from held-out patients, in the evaluation.",
    ]
    patients = pd.DataFrame({"sample": state.samples.index, "subtype": subtypes, "risk": scores})
    result.tables["subtypes"] = Table(
        patients.join(risk.level.table(scores, risk.times)), "Each training sample, as fitted."
    )
    result.tables["subtype-sizes"] = Table(
        pd.DataFrame({"samples": sizes, "stability": overlaps.mean()}).reset_index(names="subtype"),
        f"The subtypes, among samples with {joined(state.core_omics)}, one for each patient, as fitted on "
        "them all; the evaluation’s counts are of held-out calls, so they can differ. Stability is "
        f"the mean Jaccard overlap with the closest cluster in {len(overlaps)} bootstrap resamples; from "
        f"{STABLE} a subtype counts as stable.",
        shown=len(classes),
    )
    result.tables["choice-of-k"] = Table(choice, "Scores for each number of subtypes.")
    x = np.asarray(state.latent)[state.core] @ step.projection_
    result.figures["cluster"] = picture(
        clustering(x, subtypes[state.core], choice, overlaps),
        "Top: the subtypes, and how well each is found again in resamples of the patients (line: mean). "
        "Bottom: two scores for the number of subtypes; higher is better, and the one used is ringed.",
    )
    sources = "@tian2022" if step.k else "@tian2022, @rousseeuw1987, @calinski1974"
    penalty = f"a penalty of {risk.penalty:g}" if risk.penalty else "its penalty chosen in inner folds"
    result.methods = (
        f"{_how(step)} gave {len(classes)} subtypes [{sources}], whose stability was measured in "
        f"{len(overlaps)} bootstrap resamples [@hennig2007]. A ridge Cox model on the latent features, with "
        f"{penalty}, gave the risk score and survival probabilities."
    )
    add_clinical_features(result, risk, state)
    compare_with_batches(result, state, subtypes)
    return result


def _how(step: Cluster) -> str:
    features = counted(len(step.features_), "latent feature" if step.screened_ else "leading latent feature")
    screened = " associated with survival" if step.screened_ else ""
    adjusted = f", adjusted for {', '.join(step.adjust_for)}" if step.adjust_for else ""
    tried = step.choice_["k"]
    chosen = f"chosen from {tried[0]} to {tried[-1]} by silhouette and Calinski-Harabasz"
    return f"K-means on the {features}{screened}{adjusted}, with k {'as given' if step.k else chosen},"


def _cautions(step: Cluster, stability: pd.Series) -> list[str]:
    cautions = []
    if not step.screened_:
        cautions.append(
            "No latent feature was associated with survival, so the subtypes are only the largest groups "
            "in the data, and there is no reason to expect their survival to differ."
        )
    if unstable := list(stability.index[stability < STABLE]):
        cautions.append(
            f"Not every subtype is stable: resampling the patients often gives other groups in place of "
            f"{', '.join(unstable)}."
        )
    return cautions
