"""Splits and weights within the training samples, for tuning and calibration."""

import numpy as np
import pandas as pd

from deepautoglioma.steps.state import State

INNER_FOLDS = 5


def inner_folds(state: State, strata: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Split the training samples into stratified folds, keeping each patient's samples together.

    Parameters
    ----------
    state : State
        The training samples.
    strata : ndarray of shape (samples,)
        Numbers to spread evenly over the folds, such as class or event. So are the combinations of omics.
    rng : Generator

    Returns
    -------
    bool array of shape (folds, samples)
        The samples that each fold holds out.
    """
    patient, names = pd.factorize(state.samples["patient"])
    stratum = np.zeros(len(names))
    stratum[patient] = strata * 2 ** len(state.core_omics) + state.pattern
    fold = np.empty(len(names), int)
    fold[np.lexsort([rng.random(len(names)), stratum])] = np.arange(len(names)) % INNER_FOLDS
    return fold[patient] == np.arange(INNER_FOLDS)[:, None]


def balancing_weights(state: State, labels: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """Weight the samples so that which omics a sample has cannot predict its class.

    Patients with one omic are often a different mix (on TCGA, mostly glioblastoma). Each such group is
    weighted down to the mix of the paired patients; a group that lacks a class is left out.

    Parameters
    ----------
    state : State
        The training samples.
    labels : ndarray
        Each sample's class number; -1 if unknown.
    counted : ndarray
        The share of a patient that each sample stands for.
    """
    weights = np.zeros(len(labels))
    known = labels >= 0
    paired = known & state.core
    shares = np.bincount(labels[paired], counted[paired], labels.max() + 1) + 1e-9
    for pattern in np.unique(state.pattern):
        group = known & (state.pattern == pattern)
        counts = np.bincount(labels[group], counted[group], len(shares))
        weights[group] = (shares * (counts / shares).min())[labels[group]] / counts[labels[group]]
    weights[paired] = 1
    return weights * counted
