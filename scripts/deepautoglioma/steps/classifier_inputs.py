"""What a classifier learns from: its classes, its samples' weights and the features that it may read."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.names import feature_key, joined
from deepautoglioma.omic_kinds import chosen_omics
from deepautoglioma.option_names import option_label
from deepautoglioma.steps.differential import anova_screen, labels_once
from deepautoglioma.steps.heads import Head
from deepautoglioma.steps.inner_splits import balancing_weights
from deepautoglioma.steps.state import State


def classes_to_learn(state: State) -> tuple[list[str], np.ndarray]:
    """Give the discovered subtypes, or else the known ones, and each sample's number among them (or -1).

    Parameters
    ----------
    state : State
        The training samples.
    """
    if state.subtypes is None:
        classes, labels = state.labels()
    else:
        classes = np.unique(state.subtypes[state.core]).tolist()
        labels = np.where(state.core, pd.Index(classes).get_indexer(state.subtypes), -1)
    if len(classes) < 2:
        raise InputError(
            f"There are no subtypes to learn. In prepare, set {option_label('label')} to a column with "
            "at least two classes, or first find subtypes with cluster or discover."
        )
    if unpaired := [name for k, name in enumerate(classes) if not (state.core & (labels == k)).any()]:
        raise InputError(
            f"No training patient of class '{unpaired[0]}' has {joined(state.core_omics)} together. Name "
            f"only the others in {option_label('classes')}, or give fewer omics."
        )
    return classes, labels


def sample_weights(state: State, head: Head, omics: Iterable[str], labels: np.ndarray) -> np.ndarray:
    """Weigh the samples; 0 for those not to learn from. A patient's samples of a class share one weight.

    Parameters
    ----------
    state : State
        The training samples.
    head : Head
    omics : iterable of str
        Those that the classifier reads.
    labels : int array of shape (samples,)
    """
    core = replace(state, inputs={name: state.inputs[name] for name in omics}).core
    usable = (labels >= 0) & (core | head.on_latent)
    if head.out_of_bag:  # a sample is not truly out of bag while another of its patient's is in
        return state.once(usable, labels) * 1.0
    repeats = pd.Series(usable).groupby([state.patients, labels]).transform("sum").to_numpy()
    shares = usable / repeats.clip(1)
    return balancing_weights(state, labels, shares) if head.on_latent else shares


def limited(state: State, omics: str, limit_to: pd.Index | None) -> State:
    """Keep only some omics and features.

    Parameters
    ----------
    state : State
    omics, limit_to
        As for `Classify`.
    """
    inputs = {name: state.inputs[name] for name in chosen_omics(omics, state.inputs)}
    if limit_to is not None:
        allowed = feature_key(pd.Index(limit_to))
        inputs = {
            name: replace(omic, kept=omic.kept & feature_key(omic.features).isin(allowed))
            for name, omic in inputs.items()
        }
    inputs = {name: omic for name, omic in inputs.items() if omic.kept.any()}
    if not inputs:
        raise InputError(
            "The classifier has no features to read. Check that the cohort has the omic chosen for it, "
            "and that the features it is limited to are named as in the training tables, or by gene if "
            "pair averaged the promoters."
        )
    return replace(state, inputs=inputs)


def screened_by_anova(state: State, labels: np.ndarray) -> State:
    """Replace the earlier steps' screens by an ANOVA of these classes.

    Parameters
    ----------
    state : State
        The training samples.
    labels : int array of shape (samples,)
    """
    screens = {
        name: anova_screen(omic, labels_once(state, name, labels)) for name, omic in state.inputs.items()
    }
    return replace(state, screens={"differential": screens}, pairs=None)
