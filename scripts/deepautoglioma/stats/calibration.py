"""Turning a classifier's scores into probabilities that hold, and that fall with what a sample lacks."""

import numpy as np
from scipy.special import log_softmax, softmax

LOG_SHARPNESS = (-8.0, 4.0)
COHESION = 1.0
"""The precision of a normal prior that holds the contrasts' log temperatures together."""


def calibrate(logits: np.ndarray, handicaps: np.ndarray, prior: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    """Probabilities: the evidence in `logits`, tempered by the handicaps, added to the log prior."""
    return softmax(prior + _sharpness(handicaps, slopes) * (logits - prior), axis=1)


def fit_calibration(
    logits: np.ndarray, handicaps: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """The slopes for `calibrate`, from held-out logits. A handicap can only lower confidence."""
    from scipy.optimize import minimize  # slow to load, and calling a patient does not need it

    targets, evidence = _targets(labels, logits.shape[1], weights), logits - prior
    design = np.column_stack([np.ones(len(logits)), -handicaps])

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        tempered = _sharpness(handicaps, slopes) * evidence
        log_p = log_softmax(prior + tempered, axis=1)
        gradient = (((np.exp(log_p) - targets) * tempered).sum(1) * weights) @ design
        return -(log_p * targets).sum(1) @ weights, gradient

    bounds = [LOG_SHARPNESS, *[(0, 8)] * handicaps.shape[1]]
    return minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x


def fit_contrasts(
    evidence: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """A symmetric matrix that gives each contrast between the classes a temperature of its own.

    With one for all, a class that is easy to tell would lend its certainty to two that are not. The
    contrasts are the axes along which held-out evidence agrees with the labels, from best to worst.

    Parameters
    ----------
    evidence : ndarray
        Held-out logits less the prior, samples × classes.
    labels, weights : ndarray
        Each sample's class number and weight.
    prior : ndarray
        The classes' log shares.

    Returns
    -------
    ndarray
        Classes × classes, to multiply the evidence by. Its largest factor is 1.
    """
    from scipy.linalg import helmert
    from scipy.optimize import minimize

    classes = evidence.shape[1]
    targets, basis = _targets(labels, classes, weights), helmert(classes).T
    agreement = basis.T @ ((targets - np.average(targets, 0, weights)).T * weights) @ evidence @ basis
    axes = basis @ np.linalg.eigh(agreement + agreement.T)[1]
    along = evidence @ axes

    def loss(log_factors: np.ndarray) -> tuple[float, np.ndarray]:
        tempered, apart = along * np.exp(log_factors), log_factors - log_factors.mean()
        log_p = log_softmax(prior + tempered @ axes.T, axis=1)
        gradient = weights @ ((np.exp(log_p) - targets) @ axes * tempered)
        return -(log_p * targets).sum(1) @ weights + COHESION * apart @ apart / 2, gradient + COHESION * apart

    start = np.full(classes - 1, np.log(best_sharpness(evidence, labels, weights, prior)[0]))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=[LOG_SHARPNESS] * len(start)).x
    return (axes * np.exp(found - found.max()) @ axes.T).astype(np.float32)


def best_sharpness(
    evidence: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray | float = 0.0
) -> tuple[float, float]:
    """The best factor for the evidence, and the summed log loss with it: how good scores are at any scale."""
    from scipy.optimize import minimize_scalar

    targets = _targets(labels, evidence.shape[1], weights)

    def loss(log_sharpness: float) -> float:
        return -(log_softmax(prior + np.exp(log_sharpness) * evidence, axis=1) * targets).sum(1) @ weights

    best = minimize_scalar(loss, bounds=LOG_SHARPNESS, options={"xatol": 0.01})
    return np.exp(best.x), best.fun


def _sharpness(handicaps: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    return np.exp(slopes[0] - handicaps @ slopes[1:])[:, None]


def _targets(labels: np.ndarray, classes: int, weights: np.ndarray) -> np.ndarray:
    """One-hot, softened as Platt did: no errors among n samples does not prove certainty."""
    doubt = 1 / (weights.sum() + 2)
    return np.eye(classes)[labels] * (1 - doubt) + doubt / classes
