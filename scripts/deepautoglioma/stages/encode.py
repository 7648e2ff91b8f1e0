"""Compress the omics into latent features."""

from argparse import Namespace
from pathlib import Path

import numpy as np
import pandas as pd

from deepautoglioma.figures.latent import encoding
from deepautoglioma.figures.style import picture
from deepautoglioma.names import joined
from deepautoglioma.result import Result, Table
from deepautoglioma.stages.extension import Extension, features_in, latent_names, settings, training
from deepautoglioma.stages.latent_features import composition_table
from deepautoglioma.steps.encode import Encode

SELECTIONS = {
    "ranked": "ranked by any earlier screens and by variance",
    "strict": "those that passed every earlier stage",
    "random": "drawn at random",
    "all": "all that passed the filters",
}


def run(options: Namespace, out: Path) -> Result:
    extension = Extension(options, out)
    step = extension.add("encode", **settings(options))
    state, latent = extension.state, np.asarray(extension.state.latent)
    inputs = features_in({omic: len(columns) for omic, columns in step.panel_.columns.items()}, state)
    done = (
        f"{inputs}, {SELECTIONS[step.selection]}, were compressed into {latent.shape[1]} latent features "
        f"by {step.encoder.title}"
    )
    errors = joined(f"{error:.0%} in {omic}" for omic, error in step.error_.items())
    source = f" [@{step.encoder.citation}]" if step.encoder.citation else ""
    result = Result("encode", "Latent features", methods=f"{done}{source}{_network(step)}.")
    result.summary.append(
        f"{done}. Rebuilding the training samples from them misses, of the variance, {errors}."
    )
    if max(step.error_.values()) >= 1:
        result.summary.append("An error of 100% or more is no better than guessing each feature’s mean.")
    weights = step.omic_weights_ if step.encoder.on_axes and len(step.omic_weights_) > 1 else {}
    if weights:
        each = joined(f"{omic} {weight:.2f}" for omic, weight in weights.items())
        result.summary.append(
            f"The omics’ weights, learnt from any training outcomes, where the largest is 1: {each}. "
            "What each omic adds can be told only from held-out patients, in the evaluation."
        )
        result.methods += (
            " Each omic was weighted by how well a ridge regression on it alone predicted any training "
            "outcomes, leaving out one patient at a time."
        )
    table = pd.DataFrame(latent, state.samples.index, latent_names(latent)).reset_index(names="sample")
    result.tables["latent"] = Table(table, "Each training sample’s latent features.")
    result.tables["latent-features"] = Table(
        composition_table(extension.model, state), "The features that make up most of each latent feature."
    )
    labels = state.samples.reindex(columns=["label"])["label"].to_numpy(object)
    loss = ", and the loss during training" if len(step.loss_) else ""
    caption = (
        f"The training samples on the first two principal components of the latent features{loss}. "
        "Reconstruction error is the mean squared error as a share of the variance."
    )
    if state.screens.get("differential") or (weights and pd.notna(labels).any()):
        caption += " The subtypes helped to shape the features, so separation is no evidence of accuracy."
    result.figures["encode"] = picture(encoding(latent, labels, step.loss_, step.error_, weights), caption)
    return result


def _network(step: Encode) -> str:
    if not step.encoder.network:
        return ""
    hidden = f"{step.hidden} hidden units" if step.hidden else "hidden layers as wide as the inputs"
    details = [step.encoder.network, f"{hidden}, {training(step)}"]
    if step.l1 or step.l2:
        details.append(f"L1 penalty {step.l1:g} on weights, L2 {step.l2:g} on activations")
    return f" in Keras ({'; '.join(details)})"
