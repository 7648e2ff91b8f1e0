"""Turning a classifier's scores into probabilities that hold, and that fall with what a sample lacks."""

import numpy as np
from scipy.special import log_softmax, softmax

LOG_INVERSE_TEMPERATURE = (-8.0, 4.0)
TEMPERATURE_PRECISION = 1.0
"""The precision of a normal prior that holds the contrasts' log temperatures together."""
SHARE_PRECISION = 30.0
"""The precision of a normal prior that holds stacked classifiers near their expected shares."""


def calibrate(
    logits: np.ndarray, missingness: np.ndarray, prior: np.ndarray, slopes: np.ndarray
) -> np.ndarray:
    """Turn logits into probabilities by temperature scaling.

    The more a sample lacks, the higher its temperature, and the nearer its probabilities are to the prior.

    Parameters
    ----------
    logits : ndarray of shape (samples, classes)
    missingness : ndarray of shape (samples, covariates)
        Measures of what each sample lacks; 0 for a complete sample.
    prior : ndarray of shape (classes,)
        The classes' log shares.
    slopes : ndarray of shape (1 + covariates,)
        From `fit_calibration`.
    """
    return softmax(prior + _inverse_temperature(missingness, slopes) * (logits - prior), axis=1)


def fit_calibration(
    logits: np.ndarray, missingness: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Fit the temperature of `calibrate`, by weighted log loss.

    Parameters
    ----------
    logits, missingness, prior
        As for `calibrate`. The logits must be held-out ones.
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight.

    Returns
    -------
    ndarray of shape (1 + covariates,)
        The log inverse temperature of a complete sample, then how far each covariate lowers it. No covariate
        can raise it.
    """
    from scipy.optimize import minimize  # slow to load, and calling a patient does not need it

    targets, evidence = _smoothed_targets(labels, logits.shape[1], weights), logits - prior
    design = np.column_stack([np.ones(len(logits)), -missingness])

    def loss(slopes: np.ndarray) -> tuple[float, np.ndarray]:
        tempered = _inverse_temperature(missingness, slopes) * evidence
        log_p = log_softmax(prior + tempered, axis=1)
        gradient = (((np.exp(log_p) - targets) * tempered).sum(1) * weights) @ design
        return -(log_p * targets).sum(1) @ weights, gradient

    bounds = [LOG_INVERSE_TEMPERATURE, *[(0, 8)] * missingness.shape[1]]
    return minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B", bounds=bounds).x


def fit_contrasts(
    evidence: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Fit a symmetric matrix that gives each contrast between the classes its own temperature.

    With one temperature for all, a class that is easy to tell would make the model too sure about two that
    are not. The contrasts are the eigenvectors of the agreement between held-out logits and labels.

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
    targets, basis = _smoothed_targets(labels, classes, weights), helmert(classes).T
    agreement = basis.T @ ((targets - np.average(targets, 0, weights)).T * weights) @ evidence @ basis
    axes = basis @ np.linalg.eigh(agreement + agreement.T)[1]
    along = evidence @ axes

    def loss(log_factors: np.ndarray) -> tuple[float, np.ndarray]:
        tempered, deviation = along * np.exp(log_factors), log_factors - log_factors.mean()
        log_p = log_softmax(prior + tempered @ axes.T, axis=1)
        gradient = weights @ ((np.exp(log_p) - targets) @ axes * tempered)
        pull = TEMPERATURE_PRECISION * deviation
        return -(log_p * targets).sum(1) @ weights + pull @ deviation / 2, gradient + pull

    start = np.full(classes - 1, np.log(fit_inverse_temperature(evidence, labels, weights, prior)[0]))
    found = minimize(
        loss, start, jac=True, method="L-BFGS-B", bounds=[LOG_INVERSE_TEMPERATURE] * len(start)
    ).x
    return (axes * np.exp(found - found.max()) @ axes.T).astype(np.float32)


def fit_stacking_factors(
    evidence: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray, expected: np.ndarray
) -> np.ndarray:
    """Find the factors, none negative, by which several classifiers' logits add up to the lowest log loss.

    Parameters
    ----------
    evidence : ndarray of shape (classifiers, samples, classes)
        Held-out logits, less the prior.
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight.
    prior : ndarray of shape (classes,)
        The classes' log shares.
    expected : ndarray of shape (classifiers,)
        The shares that a small cohort stays near. They apply once each classifier has its own temperature.

    Returns
    -------
    ndarray of shape (classifiers,)
    """
    from scipy.optimize import minimize

    targets = _smoothed_targets(labels, evidence.shape[2], weights)
    alone = np.array([fit_inverse_temperature(own, labels, weights, prior)[0] for own in evidence])
    tempered = evidence * alone[:, None, None]

    def loss(shares: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_softmax(prior + np.tensordot(shares, tempered, 1), axis=1)
        gradient = np.tensordot(tempered, (np.exp(log_p) - targets) * weights[:, None], 2)
        pull = SHARE_PRECISION * (shares - expected)
        return -(log_p * targets).sum(1) @ weights + pull @ (shares - expected) / 2, gradient + pull

    return alone * minimize(loss, expected, jac=True, method="L-BFGS-B", bounds=[(0, None)] * len(alone)).x


def fit_inverse_temperature(
    evidence: np.ndarray, labels: np.ndarray, weights: np.ndarray, prior: np.ndarray | float = 0.0
) -> tuple[float, float]:
    """Find the factor on the logits that gives the lowest log loss.

    Parameters
    ----------
    evidence : ndarray of shape (samples, classes)
        Held-out logits, less the prior.
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight.
    prior : ndarray or float, default 0
        The classes' log shares, which are added after scaling.

    Returns
    -------
    factor : float
        The inverse temperature.
    loss : float
        The summed log loss with it, by which classifiers can be compared whatever their scale.
    """
    from scipy.optimize import minimize_scalar

    targets = _smoothed_targets(labels, evidence.shape[1], weights)

    def loss(log_factor: float) -> float:
        return -(log_softmax(prior + np.exp(log_factor) * evidence, axis=1) * targets).sum(1) @ weights

    best = minimize_scalar(loss, bounds=LOG_INVERSE_TEMPERATURE, options={"xatol": 0.01})
    return np.exp(best.x), best.fun


def _inverse_temperature(missingness: np.ndarray, slopes: np.ndarray) -> np.ndarray:
    return np.exp(slopes[0] - missingness @ slopes[1:])[:, None]


def _smoothed_targets(labels: np.ndarray, classes: int, weights: np.ndarray) -> np.ndarray:
    """One-hot, softened as Platt did: no errors among n samples does not prove certainty."""
    smoothing = 1 / (weights.sum() + 2)
    return np.eye(classes)[labels] * (1 - smoothing) + smoothing / classes
