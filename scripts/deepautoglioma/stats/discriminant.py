"""Linear discriminant analysis with a shrunken covariance.

It models where each class lies, not only the borders, and so needs fewer patients than logistic regression.
"""

import numpy as np
from scipy.special import softmax

from deepautoglioma.stats.calibration import best_sharpness

SHRINKAGES = 10.0 ** np.arange(0, -3.1, -0.5)
"""Added to the within-class variances, as multiples of a sample's mean squared length."""


def discriminant(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, shrinkages: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Log-likelihood ratios for each shrinkage: coefficients (features × classes) and intercepts."""
    members = np.eye(labels.max() + 1)[labels].T * weights
    means = members @ x / np.maximum(members.sum(1, keepdims=True), 1e-9)
    residuals = (x - means[labels]) * np.sqrt(weights / weights.sum())[:, None]
    variance, axes = np.linalg.eigh(residuals.T @ residuals)
    coef = axes @ (axes.T @ means.T / (variance + shrinkages[:, None])[..., None])
    return coef, -0.5 * (means.T * coef).sum(1)


def averaged_discriminant(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, held_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Logits' coefficients (fits × features × classes) and intercepts. Fit i leaves out row i of `held_out`.

    Shrinkages are averaged by how well they predict the samples left out: steadier than picking one.
    """
    shrinkages = SHRINKAGES * ((x**2).sum(1).mean() + 1e-9)
    fits = [discriminant(x, labels, weights * ~rows, shrinkages) for rows in held_out]
    coef, intercept = (np.stack(part, axis=1) for part in zip(*fits, strict=True))
    prior = np.log(np.bincount(labels, weights) / weights.sum())
    unseen = np.einsum("pfsk,fs->psk", x @ coef + intercept[:, :, None], held_out.astype(float))
    sharpness, loss = np.transpose([best_sharpness(scores, labels, weights, prior) for scores in unseen])
    say = softmax(-loss / 2) * sharpness
    return np.tensordot(say, coef, 1).astype(np.float32), (np.tensordot(say, intercept, 1) + prior).astype(
        np.float32
    )
