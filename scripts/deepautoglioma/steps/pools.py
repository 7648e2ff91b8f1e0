"""The pools of similar patients that stand in for single ones wherever a step learns axes."""

import numpy as np
import pandas as pd

from deepautoglioma.stats.axes import damped
from deepautoglioma.stats.disclosure import Pools
from deepautoglioma.steps.state import Inputs

LANDMARKS = 2000


def landmarks(inputs: Inputs) -> np.ndarray:
    """Up to LANDMARKS columns, evenly spaced among the usable features.

    Parameters
    ----------
    inputs : Inputs
        One omic.
    """
    columns = np.flatnonzero(inputs.kept)
    return columns[:: -(-len(columns) // LANDMARKS)]


def first_samples(inputs: Inputs, patients: np.ndarray) -> np.ndarray:
    """A mask of each patient's first sample with this omic: the samples of every stored mean and spread.

    Parameters
    ----------
    inputs : Inputs
        One omic of the training samples.
    patients : ndarray
        Each sample's patient, including those without the omic.
    """
    return inputs.present & ~pd.Series(np.where(inputs.present, patients, -1)).duplicated().to_numpy()


def pools_of(inputs: Inputs, patients: np.ndarray) -> Pools:
    """Group the samples that have this omic into small pools of similar patients.

    Axes are learnt from the pools' means, so that a saved model reveals no patient. The pools depend on the
    omic alone, so every step gets the same ones: the difference of two overlapping pools could be one
    patient.

    Parameters
    ----------
    inputs : Inputs
        One omic of the training samples.
    patients : ndarray
        Each sample's patient, including those without the omic.
    """
    key = _pools_key(patients)
    if key not in inputs.computed:
        values = inputs.take(landmarks(inputs))[inputs.present]
        scaled = (values - np.nanmean(values, 0)) / damped(np.nanstd(values, 0))
        inputs.computed[key] = Pools.of(np.nan_to_num(scaled), patients[inputs.present])
    return inputs.computed[key]


def keep_pools(inputs: Inputs, changed: Inputs, patients: np.ndarray) -> None:
    """Give a corrected omic the pools that earlier steps used before the correction.

    Parameters
    ----------
    inputs, changed : Inputs
        One omic of the training samples, before and after.
    patients : ndarray
        As for `pools_of`.
    """
    changed.computed[_pools_key(patients)] = pools_of(inputs, patients)


def _pools_key(patients: np.ndarray) -> tuple[str, bytes]:
    return "pools", patients.tobytes()
