"""A plane that shows a classifier's subtypes apart."""

import numpy as np

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.disclosure import Pools, past_one_patient


def subtype_map(x: np.ndarray, labels: np.ndarray, patients: np.ndarray) -> dict[str, np.ndarray]:
    """Find the plane's "axes", and the classes' "centres" and "covariances" on it.

    Parameters
    ----------
    x : ndarray of shape (samples, inputs)
        Centred.
    labels, patients : ndarray of shape (samples,)
        Each sample's class number and patient.
    """
    groups = [x[labels == label] for label in range(labels.max() + 1)]
    centres = np.array([group.mean(0) for group in groups])
    axes = principal_axes(centres - centres.mean(0), 2)
    if len(groups) == 2:  # two centres give one axis; the other is the largest variation beside it
        rest = x - x @ axes @ axes.T
        axes[:, 1:] = Pools.of(rest, patients).axes(rest, 1)
    axes = past_one_patient(axes, len(np.unique(patients)))
    covariances = np.array([np.cov((group @ axes).T, bias=True) for group in groups])
    return {"axes": axes, "centres": centres @ axes, "covariances": covariances}
