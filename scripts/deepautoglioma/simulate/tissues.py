"""The simulated organ's other tissues: normal tissue, and a tumour that looks like the one under study."""

from dataclasses import replace

import numpy as np

from deepautoglioma.simulate.biology import PROGRAMMES, Features

CHANGED_SHARE = 0.2
"""The share of features that a kind of tumour changes in all of its patients."""
NORMAL_VARIATION = 0.35
"""The standard deviation of normal tissue between people, as a share of the tumours'."""


def normal_tissue(tumour: Features, rng: np.random.Generator) -> Features:
    """The tissue that a tumour arose in.

    Parameters
    ----------
    tumour : Features
        One omic of the tumour.
    rng : numpy.random.Generator
        Chooses the changes that all tumours share.

    Returns
    -------
    Features
        Without those changes, any subtype's shifts or most of the variation between patients.
    """
    return replace(
        tumour,
        level=tumour.level - _changes(tumour, rng),
        spread=NORMAL_VARIATION * tumour.spread,
        shift=np.zeros_like(tumour.shift),
    )


def look_alike(tumour: Features, normal: Features, rng: np.random.Generator) -> Features:
    """Another tumour of the same organ.

    Parameters
    ----------
    tumour, normal : Features
        One omic of the tumour under study, and of the normal tissue.
    rng : numpy.random.Generator
        Chooses what sets it apart.

    Returns
    -------
    Features
        With half of the tumour's changes, and with changes and co-varying features of its own.
    """
    count = len(tumour.names)
    return replace(
        normal,
        level=np.where(rng.random(count) < 0.5, tumour.level, normal.level) + _changes(tumour, rng),
        spread=tumour.spread,
        programme=rng.integers(PROGRAMMES, size=count),
        loading=rng.uniform(-0.8, 0.8, count),
    )


def diluted(omic: str, tumour: np.ndarray, normal: np.ndarray, purity: np.ndarray) -> np.ndarray:
    """Mix tumours with normal tissue, linearly in betas and in unlogged expression.

    Parameters
    ----------
    omic : str
        Expression is on the log2 scale, and methylation on the logit scale.
    tumour, normal : ndarray of shape (features, patients)
        The two tissues of each patient.
    purity : ndarray of shape () or (patients,)
        The tumour fraction.

    Returns
    -------
    ndarray of shape (features, patients)
        On the scale of the inputs.
    """
    if omic == "expression":
        return np.log2(purity * np.exp2(tumour.clip(0)) + (1 - purity) * np.exp2(normal.clip(0)))
    betas = purity / (1 + np.exp(-tumour)) + (1 - purity) / (1 + np.exp(-normal))
    return np.log(betas / (1 - betas))


def _changes(tumour: Features, rng: np.random.Generator) -> np.ndarray:
    count = len(tumour.names)
    changed = rng.random(count) < CHANGED_SHARE
    return changed * tumour.spread * rng.uniform(1, 3, count) * rng.choice([-1, 1], count)
