"""Ridge-penalised regressions whose penalty is chosen on the training samples.

scikit-learn is imported where it is used, since calling a patient does not need it.
"""

import numpy as np
from scipy.special import log_softmax

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.calibration import fit_inverse_temperature

PENALTIES = 10.0 ** np.arange(0.5, -3.1, -0.5)
"""For logistic regression, as multiples of a sample's mean squared length; strongest first."""
MAX_RANK = 600
TOLERANCE = 3e-3
"""On the gradient, in units of about a standard error of each coefficient."""
TYPICAL_CURVATURE = 0.1
"""Of a sample's log loss. It only sets those units."""
ANCHOR_WEIGHT = 1e-3
SIGNATURE_FEATURES, SIGNATURE_PENALTY = 100, 0.03

Linear = tuple[np.ndarray, np.ndarray]
"""Coefficients of shape (fits, features, classes), and intercepts of shape (fits, classes)."""


def ridge_regression(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Fit a ridge regression, with each target's penalty chosen by leave-one-out error.

    With one penalty for all, the many targets that are noise would shrink the few that can be predicted.
    Each penalty is then multiplied by the share of variance left unexplained: least error pulls predictions
    towards the average, which for a well-predicted target such as IDH status lies between the classes.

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
    from sklearn.linear_model import Ridge, RidgeCV

    x = x.astype(np.float64)
    penalties = ((x**2).sum() / min(x.shape) + 1e-12) * 10.0 ** np.arange(-2, 4.1, 0.5)
    chosen = RidgeCV(penalties, alpha_per_target=True).fit(x, y)
    unexplained = np.clip(-chosen.best_score_ / (y.var(0) + 1e-12), 0.01, 1)
    return Ridge(unexplained * chosen.alpha_, solver="svd").fit(x, y).coef_.reshape(y.shape[1], -1).T


def logistic_regressions(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, penalty: float, start: Linear | None = None
) -> Linear:
    """Fit several multinomial ridge logistic regressions to the same samples, with different weights.

    SciPy solves them as one problem. One at a time, scikit-learn takes a fifth of a whole workflow's time.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
        Centred. It is quickest if the columns are uncorrelated.
    labels : int array of shape (samples,)
    weights : ndarray of shape (fits, samples)
        A weight of 0 leaves the sample out.
    penalty : float
        As a multiple of a sample's mean squared length.
    start : Linear, optional
        The fits at a nearby penalty.
    """
    from scipy.optimize import minimize

    fits, classes = len(weights), labels.max() + 1
    ridge = np.append(np.full(x.shape[1], penalty * (np.vdot(x, x) / len(x) + 1e-18)), 0)
    # A nearly weightless average sample of each class keeps a class that an inner fold lacks.
    design = np.pad(np.pad(x, ((0, classes), (0, 0))), ((0, 0), (0, 1)), constant_values=1)
    targets = np.eye(classes)[:, np.append(labels, np.arange(classes))]
    weights = np.pad(weights, ((0, 0), (0, classes)), constant_values=ANCHOR_WEIGHT)[:, None]
    unit = (TYPICAL_CURVATURE * np.einsum("ij,ij->j", design, design) + ridge) ** -0.5
    design, ridge = (design * unit).astype(np.float32), ridge * unit**2

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        coef = flat.reshape(fits * classes, -1)
        logits = (coef.astype(np.float32) @ design.T).reshape(fits, classes, -1)
        log_p = log_softmax(logits.astype(float), axis=1)
        errors = ((np.exp(log_p) - targets) * weights).reshape(len(coef), -1).astype(np.float32)
        value = np.vdot(ridge * coef, coef) / 2 - (log_p * targets * weights).sum()
        return value, (errors @ design + ridge * coef).ravel()

    first = np.zeros((fits, classes, len(unit)))
    if start:
        first = np.concatenate([start[0].swapaxes(1, 2), start[1][..., None]], 2) / unit
    options = {"gtol": TOLERANCE, "ftol": 1e-8, "maxcor": 5}
    found = minimize(loss, first.ravel(), jac=True, method="L-BFGS-B", options=options).x
    coef = (found.reshape(first.shape) * unit).swapaxes(1, 2).astype(np.float32)
    return coef[:, :-1], coef[:, -1]


def tuned_logistic_regression(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, held_out: np.ndarray
) -> Linear:
    """Fit ridge logistic regressions, with one penalty that is chosen by held-out log loss.

    They are fitted on the samples' principal components, of which there are at most MAX_RANK.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
        Centred.
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight.
    held_out : bool array of shape (fits, samples)
        The samples that each fit leaves out. The first fit leaves out none.
    """
    axes = principal_axes(x, min(MAX_RANK, *x.shape))
    rotated = x @ axes
    tried, fits = [], None
    for penalty in PENALTIES:
        fits = logistic_regressions(rotated, labels, weights * ~held_out, penalty, fits)
        logits = ((rotated @ fits[0] + fits[1][:, None]) * held_out[..., None]).sum(0)
        _, loss = fit_inverse_temperature(logits, labels, weights * held_out.any(0))
        tried.append((loss, fits))
        lowest, (coef, intercept) = min(tried, key=lambda entry: entry[0])
        if loss > lowest * 1.02:
            break
    return axes @ coef, intercept


def sparse_logistic_regression(
    x: np.ndarray, labels: np.ndarray, weights: np.ndarray, held_out: np.ndarray, ridge: np.ndarray
) -> Linear:
    """Refit each ridge logistic regression on just the features with its largest coefficients.

    Many subtypes are defined by a signature of some dozens of genes, which all the others dilute.

    Parameters
    ----------
    x, labels, weights, held_out
        As for `tuned_logistic_regression`.
    ridge : ndarray of shape (fits, features, classes)
        Its coefficients. Each fit chooses features by its own, so that held-out samples stay unseen.
    """
    coef, intercept = np.zeros_like(ridge), np.zeros_like(ridge[:, 0])
    for fit, rows in enumerate(held_out):
        top = np.argsort(-(ridge[fit] ** 2).sum(1), kind="stable")[:SIGNATURE_FEATURES]
        found = logistic_regressions(x[:, top], labels, weights[None] * ~rows, SIGNATURE_PENALTY)
        coef[fit, top], intercept[fit] = (part[0] for part in found)
    return coef, intercept
