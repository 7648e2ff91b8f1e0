"""A simulated sample that a model calls, drawn from the model's own summaries of a subtype."""

import numpy as np
import pandas as pd

from deepautoglioma.model import Model
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.recognition.typicality import Typicality

SAMPLE = "simulated-glioma"
SPREAD = 0.4
"""As a share of real tumours' spread along the axes. Each omic is drawn by itself, so with more of it they
would seem to come from different patients."""


def example_sample(model: Model, seed: int) -> tuple[str, dict[str, pd.DataFrame]]:
    """Draw one sample near the middle of a subtype, from the means and covariances that a model file holds.

    Parameters
    ----------
    model : Model
        Fitted, with subtypes.
    seed : int
        Successive seeds take the subtypes in turn.

    Returns
    -------
    subtype : str
    omics : dict of str to DataFrame
        Features × one sample.
    """
    rng, recognise = np.random.default_rng(seed), model.get("recognise")
    subtype, omics = seed % len(recognise.classes_), {}
    for name, described in recognise.omics_.items():
        learnt = model.get("prepare").omics_[name]
        values = learnt["mean"].astype(float)
        values[described["columns"]] = _draw(described["typicality"], subtype, rng)
        values = values.clip(0, 1 if kind_of(name).scale is Scale.BETA else None).round(4)
        omics[name] = pd.DataFrame({SAMPLE: values}, learnt["features"])[learnt["dropped"] == 0]
    return recognise.classes_[subtype], omics


def _draw(typicality: Typicality, subtype: int, rng: np.random.Generator) -> np.ndarray:
    subtypes = typicality.subtypes
    row = subtypes.rows[subtype]
    along = rng.multivariate_normal(np.zeros(subtypes.axes.shape[1]), subtypes.covariances[row])
    usual_residual = np.sqrt(typicality.least_residual[subtype] * typicality.most_residual[subtype])
    noise = rng.normal(0, usual_residual, len(subtypes.centre))
    return subtypes.centre + subtypes.scale * (subtypes.means[row] + SPREAD * subtypes.axes @ along + noise)
