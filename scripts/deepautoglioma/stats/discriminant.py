"""Linear discriminant analysis with a shrunken covariance.

It models where each class lies, not only the borders, and so needs fewer patients than logistic regression.
scikit-learn's cannot weigh samples, as a patient's repeats and the patients who lack an omic must be.
"""

import numpy as np
from scipy.special import softmax

from deepautoglioma.stats.calibration import fit_inverse_temperature

SHRINKAGES = 10.0 ** np.arange(0, -3.1, -0.5)
"""Added to the within-class variances, as multiples of a sample's mean squared length."""


def discriminant(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, shrinkages: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit a linear discriminant for each amount of shrinkage.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight.
    shrinkages : ndarray
        Each is added to the diagonal of the within-class covariance.

    Returns
    -------
    coef : ndarray of shape (shrinkages, features, classes)
    intercept : ndarray of shape (shrinkages, classes)
        With `coef`, it gives the log likelihoods up to a constant, without the prior.
    """
    members = np.eye(labels.max() + 1)[labels].T * weights
    means = members @ x / np.maximum(members.sum(1, keepdims=True), 1e-9)
    residuals = (x - means[labels]) * np.sqrt(weights / weights.sum())[:, None]
    variance, axes = np.linalg.eigh(residuals.T @ residuals)
    coef = axes @ (axes.T @ means.T / (variance + shrinkages[:, None])[..., None])
    return coef, -0.5 * (means.T * coef).sum(1)


def averaged_discriminant(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, held_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit linear discriminants, averaged over the amounts of shrinkage.

    Each amount is weighted by how well it predicts held-out samples, which is steadier than picking one.

    Parameters
    ----------
    x, labels, weights
        As for `discriminant`.
    held_out : bool array of shape (fits, samples)
        The samples that each fit leaves out.

    Returns
    -------
    coef : ndarray of shape (fits, features, classes)
    intercept : ndarray of shape (fits, classes)
        Includes the log prior.
    """
    shrinkages = SHRINKAGES * ((x**2).sum(1).mean() + 1e-9)
    fits = [discriminant(x, labels, weights * ~rows, shrinkages) for rows in held_out]
    coef, intercept = (np.stack(part, axis=1) for part in zip(*fits, strict=True))
    prior = np.log(np.bincount(labels, weights) / weights.sum())
    logits = np.einsum("pfsk,fs->psk", x @ coef + intercept[:, :, None], held_out.astype(float))
    factor, loss = np.transpose(
        [fit_inverse_temperature(scores, labels, weights, prior) for scores in logits]
    )
    mixing = softmax(-loss / 2) * factor
    coef, intercept = np.tensordot(mixing, coef, 1), np.tensordot(mixing, intercept, 1) + prior
    return coef.astype(np.float32), intercept.astype(np.float32)
