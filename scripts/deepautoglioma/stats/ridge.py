"""Ridge-penalised regressions whose penalty is chosen on the training samples."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.calibration import fit_inverse_temperature

PENALTIES = 10.0 ** np.arange(0.5, -3.1, -0.5)
"""For logistic regression, as multiples of a sample's mean squared length; strongest first."""
MAX_RANK = 600


def ridge_regression(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fit a ridge regression, with the penalty chosen by leave-one-out error.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
        Centred.
    y : ndarray of shape (samples, targets)
        Centred.

    Returns
    -------
    ndarray of shape (features, targets)
    """
    left, singular, right = np.linalg.svd(x.astype(np.float64), full_matrices=False)
    variance, projected = singular**2, left.T @ y

    def left_out_error(penalty: float) -> float:
        kept = variance / (variance + penalty)
        leverage = np.minimum(left**2 @ kept + 1 / len(x), 1 - 1e-9)
        return (((y - (left * kept) @ projected) / (1 - leverage)[:, None]) ** 2).sum()

    penalty = min((variance.mean() + 1e-12) * 10.0 ** np.arange(-2, 4.1, 0.5), key=left_out_error)
    return right.T @ (projected * (singular / (variance + penalty))[:, None])


def logistic_regression(
    x: np.ndarray, targets: np.ndarray, weights: np.ndarray, penalty: float, start: np.ndarray
) -> np.ndarray:
    """Fit several multinomial ridge logistic regressions at once, which differ in their sample weights.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
        The last column is all ones, and is hardly penalised.
    targets : ndarray of shape (classes, samples)
        One-hot.
    weights : ndarray of shape (fits, samples)
    penalty : float
    start : ndarray of shape (fits, classes, features)
        The coefficients to start from.

    Returns
    -------
    ndarray of shape (fits, classes, features)
    """
    ridge = np.append(np.full(x.shape[1] - 1, penalty), 1e-3)
    step = 1 / np.sqrt(0.1 * weights.mean(0) @ x**2 + ridge)  # evens out the curvature for L-BFGS

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        coef = scaled.reshape(-1, x.shape[1]) * step
        log_p = log_softmax((coef @ x.T).reshape(len(weights), -1, len(x)), axis=1)
        error = ((np.exp(log_p) - targets) * weights[:, None]).reshape(-1, len(x))
        value = 0.5 * (ridge * coef**2).sum() - ((log_p * targets).sum(1) * weights).sum()
        return value, ((error @ x + ridge * coef) * step).ravel()

    found = minimize(loss, (start / step).ravel(), jac=True, method="L-BFGS-B", options={"ftol": 1e-7})
    return found.x.reshape(start.shape) * step


def tuned_logistic_regression(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, held_out: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fit ridge logistic regressions, with one penalty that is chosen by held-out log loss.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
        Centred.
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight.
    held_out : bool array of shape (fits, samples)
        The samples that each fit leaves out.

    Returns
    -------
    coef : ndarray of shape (fits, features, classes)
    intercept : ndarray of shape (fits, classes)
    """
    axes = principal_axes(x, min(MAX_RANK, *x.shape))
    rotated = np.column_stack([x @ axes, np.ones(len(x))]).astype(np.float64)
    targets = np.eye(labels.max() + 1)[labels].T
    coef = np.zeros((len(held_out), len(targets), rotated.shape[1]))
    size = (x**2).sum(1).mean() + 1e-9
    best, lowest = coef, np.inf
    for penalty in PENALTIES * size:
        coef = logistic_regression(rotated, targets, weights * ~held_out, penalty, coef)
        logits = np.einsum("fks,fs->sk", coef @ rotated.T, held_out)
        _, loss = fit_inverse_temperature(logits, labels, weights * held_out.any(0))
        if loss < lowest:
            best, lowest = coef, loss
        elif loss > lowest * 1.02:
            break
    return (axes @ best[..., :-1].swapaxes(1, 2)).astype(np.float32), best[..., -1].astype(np.float32)
