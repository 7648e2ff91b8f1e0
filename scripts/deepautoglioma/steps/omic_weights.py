"""How much each omic counts in the latent features, by what it tells of the training outcomes."""

import numpy as np

from deepautoglioma.stats.cox import expected_deaths
from deepautoglioma.steps.state import Blocks, State

MIN_PATIENTS = 20
POWER = 1.5
"""Weights fall faster than skill does, since a weaker omic mostly repeats what a stronger one says."""
PENALTIES = 10.0 ** np.arange(-1, 3.1, 0.5)
"""As multiples of the mean sum of squares along an axis."""


def omic_weights(state: State, coordinates: Blocks) -> dict[str, float]:
    """Weigh each omic by how well it alone predicts left-out training patients' outcomes.

    An omic that is the best for even one class counts in full.

    Parameters
    ----------
    state : State
        The training samples.
    coordinates : dict
        By omic, samples × principal axes, with absent omics predicted from the others.

    Returns
    -------
    dict
        By omic, a weight up to 1. Without outcomes, all are 1.
    """
    weights = []
    for used, target in _outcomes(state) if len(coordinates) > 1 else ():
        skill = np.array([_skill(x[used], target) for x in coordinates.values()])
        # Being the best for a class that no omic predicts earns little.
        weights.append((skill / np.maximum(skill.max(0), skill.max() / 2)).max(1) ** POWER)
    highest = np.max(weights, axis=0) if weights else np.ones(len(coordinates))
    return dict(zip(coordinates, highest.tolist(), strict=True))


def _outcomes(state: State) -> list[tuple[np.ndarray, np.ndarray]]:
    """A mask of patients and their numeric targets, for each outcome that the chain may go on to predict."""
    outcomes = []
    classes, labels = state.labels()
    if len(classes) > 1:
        used = state.once(state.core & (labels >= 0), labels)
        outcomes.append((used, np.eye(len(classes))[labels[used]]))
    time, event, known = state.survival()
    used = state.once(state.core & known)
    # A chain that has screened for differences between classes is a classifier's.
    if event[used].any() and not state.screens.get("differential"):
        martingale = event[used] - expected_deaths(time[used], event[used])
        outcomes.append((used, martingale[:, None]))
    return [(used, target) for used, target in outcomes if used.sum() >= MIN_PATIENTS and target.std(0).any()]


def _skill(x: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The leave-one-out R² of a ridge regression on each column, plus what so few patients could hide."""
    from sklearn.linear_model import RidgeCV

    x, target = x.astype(float), target[:, target.std(0) > 0]
    penalties = PENALTIES * (x.var(0).mean() * len(x) + 1e-9)
    errors = RidgeCV(penalties, store_cv_results=True).fit(x, target).cv_results_
    least = errors.reshape(*target.shape, -1).mean(0).min(1)
    return (1 - least / target.var(0)).clip(0) + 1 / np.sqrt(len(x))
