"""Ridge-penalised regressions whose penalty is chosen on the training samples.

scikit-learn is imported where it is used, since calling a patient does not need it.
"""

import numpy as np

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.calibration import fit_inverse_temperature

PENALTIES = 10.0 ** np.arange(0.5, -3.1, -0.5)
"""For logistic regression, as multiples of a sample's mean squared length; strongest first."""
MAX_RANK = 600
SOLVER_LENGTH, SOLVER_TOLERANCE = 30.0, 1e-3
"""Samples are scaled to this length, so that the solver's tolerance means the same on any data."""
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


class LogisticPath:
    """A multinomial ridge logistic regression that starts each fit from its last.

    Parameters
    ----------
    x : ndarray of shape (samples, features)
        Centred.
    labels, weights : ndarray of shape (samples,)
        Each sample's class number and weight. A weight of 0 leaves the sample out.
    """

    def __init__(self, x: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> None:
        from sklearn.linear_model import LogisticRegression

        self.classes, used = labels.max() + 1, weights > 0
        self.scale = SOLVER_LENGTH / float(np.sqrt((x**2).sum(1).mean()) + 1e-9)
        # A nearly weightless average sample of each class keeps a class that an inner fold lacks.
        self.x = np.vstack([x[used] * self.scale, np.zeros((self.classes, x.shape[1]), x.dtype)])
        self.labels = np.append(labels[used], np.arange(self.classes))
        self.weights = np.append(weights[used], np.full(self.classes, ANCHOR_WEIGHT))
        self.model = LogisticRegression(warm_start=True, tol=SOLVER_TOLERANCE, max_iter=1000)

    def fit(self, penalty: float) -> tuple[np.ndarray, np.ndarray]:
        """Give the coefficients, as features × classes, and the intercepts.

        Parameters
        ----------
        penalty : float
            As a multiple of a sample's mean squared length.
        """
        # For two classes scikit-learn fits one log odds, of which each class takes half.
        to_classes = np.array([[-0.5, 0.5]]) if self.classes == 2 else np.eye(self.classes)
        self.model.C = (2 if self.classes == 2 else 1) / (penalty * SOLVER_LENGTH**2)
        self.model.fit(self.x, self.labels, self.weights)
        coef, intercept = self.model.coef_.T @ to_classes, self.model.intercept_ @ to_classes
        return (coef * self.scale).astype(np.float32), intercept.astype(np.float32)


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
    final, *inner = (LogisticPath(rotated, labels, weights * ~rows) for rows in held_out)
    tried = []
    for penalty in PENALTIES:
        fits = [path.fit(penalty) for path in inner]
        logits = sum(
            (rotated @ c + b) * rows[:, None] for (c, b), rows in zip(fits, held_out[1:], strict=True)
        )
        _, loss = fit_inverse_temperature(np.asarray(logits), labels, weights * held_out.any(0))
        tried.append((loss, penalty, fits))
        lowest, best_penalty, best_fits = min(tried, key=lambda entry: entry[0])
        if loss > lowest * 1.02:
            break
    coef, intercept = map(np.stack, zip(final.fit(best_penalty), *best_fits, strict=True))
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
        path = LogisticPath(x[:, top], labels, weights * ~rows)
        coef[fit, top], intercept[fit] = path.fit(SIGNATURE_PENALTY)
    return coef, intercept
