"""Survival levels for other platforms: learning one from outcomes, and telling which samples it is for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.recognition.projection import MIN_FEATURES
from deepautoglioma.recognition.review import Review
from deepautoglioma.recognition.survival_level import SurvivalLevel
from deepautoglioma.stats.disclosure import to_standard_error
from deepautoglioma.steps.digests import fit_digest
from deepautoglioma.steps.pools import landmarks
from deepautoglioma.steps.state import State

ALLOWANCE = 1.5
"""A platform's samples may be this many times as far from its mean profile as nearly all were at first."""


def recalibrated(state: State, review: Review, samples: np.ndarray) -> SurvivalLevel:
    """The level of the platform that these samples come from.

    Parameters
    ----------
    state : State
        What the model made of the new samples.
    review : Review
        Of the same samples.
    samples : bool array
        Those to learn from: recognised, with known survival, and one for each patient.
    """
    assert state.risk is not None
    time, event, _ = state.survival()
    level = SurvivalLevel.fit(state.risk[samples].astype(float), time[samples], event[samples])
    assert state.preparer
    for omic, foreign in review.other_platform.items():
        measured = state.preparer.as_measured(state, omic)
        measured = replace(measured, rows=np.where(samples, measured.rows, -1))
        if measured.present.any() and (measured.columns is None or (measured.columns >= 0).any()):
            level.digests[omic] = fit_digest(measured, state.patients, kind_of(omic).scale is not Scale.LOG2)
        if foreign[samples].mean() > 0.5:
            columns = landmarks(state.inputs[omic])
            values = state.inputs[omic].take(columns)[samples & foreign]
            known = np.isnan(values).mean(0) < 0.5
            values = pd.DataFrame(values[:, known]).pipe(lambda frame: frame.fillna(frame.mean())).to_numpy()
            mean = to_standard_error(values.mean(0), values)
            least = 1 - ALLOWANCE * (1 - np.quantile(_correlations(values, mean), 0.05))
            level.profiles[omic] = {"columns": columns[known], "mean": mean, "least": float(least)}
    return level


def is_on_platform(level: SurvivalLevel, state: State, review: Review) -> np.ndarray:
    """Whether each sample comes from the platform that a level was learnt on.

    Parameters
    ----------
    level : SurvivalLevel
    state : State
    review : Review
    """
    fits = review.on_other_platform == bool(level.profiles)
    for omic, foreign in review.other_platform.items():
        if profile := level.profiles.get(omic):
            values = state.inputs[omic].take(profile["columns"])
            fits &= ~foreign | (_correlations(values, profile["mean"]) >= profile["least"])
        else:
            fits &= ~foreign
    return fits


def _correlations(values: np.ndarray, mean: np.ndarray) -> np.ndarray:
    found = np.full(len(values), np.nan)
    for sample, own in enumerate(values):
        if (known := ~np.isnan(own)).sum() >= MIN_FEATURES and np.ptp(own[known]) > 0:
            found[sample] = np.corrcoef(own[known], mean[known])[0, 1]
    return found
