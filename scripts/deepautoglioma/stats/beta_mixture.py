"""Mixtures of beta distributions, which name a gene's methylation states. Many genes are fitted at once.

SciPy and scikit-learn fit no such mixture.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaln, digamma, zeta

MAX_STATES = 3
MAX_ITERATIONS = 200
NEWTON_STEPS = 3
TOLERANCE = 0.02
"""EM stops when the log-likelihood gains less than this. BIC charges far more, 3 log(n), for a state."""
EDGE = 1e-3
"""Betas are kept this far from 0 and 1, where their logarithms are infinite."""
MAX_PRECISION = 2_000.0
"""The largest a + b of a state. Without a limit, a state would collapse onto a repeated value."""
MIN_SHARE = 0.05
MIN_GAP = 0.1
"""The least gap in mean beta between two states. Closer ones only describe the skew of a single peak."""


class Mixtures(NamedTuple):
    """The weight (`share`) and shape parameters (`a`, `b`) of each gene's mixture components, or states.

    Each array is genes × `MAX_STATES`, from the least methylated state up, and NaN past a gene's last state.
    """

    share: np.ndarray
    a: np.ndarray
    b: np.ndarray

    @property
    def mean(self) -> np.ndarray:
        """Each state's mean beta, as genes × states."""
        return self.a / (self.a + self.b)

    @property
    def n_states(self) -> np.ndarray:
        """Each gene's number of states."""
        return np.isfinite(self.share).sum(axis=1)

    def log_density(self, betas: np.ndarray) -> np.ndarray:
        """Compute the logarithm of each state's density times its share.

        Parameters
        ----------
        betas : array of shape (genes, samples)

        Returns
        -------
        array of shape (genes, states, samples)
        """
        return _coefficients(self.share, self.a, self.b) @ _statistics(betas)


def fit_beta_mixtures(betas: np.ndarray) -> Mixtures:
    """Fit mixtures of one to three beta distributions to each gene by EM, and choose among them by BIC.

    Parameters
    ----------
    betas : array of shape (genes, samples)
        NaN is left out.
    """
    statistics = _statistics(betas)
    low, high = np.clip(np.nanquantile(betas, [0.03, 0.97], axis=1)[..., None], EDGE, 1 - EDGE)
    chosen = np.full((3, len(betas), MAX_STATES), np.nan)
    best = np.full(len(betas), np.inf)
    for k in range(1, MAX_STATES + 1):
        fitted, log_likelihood = _expectation_maximisation(statistics, _start(low, high, k))
        by_mean = np.argsort(fitted[1] / fitted[2])
        fitted = np.take_along_axis(fitted, by_mean[None], axis=2)
        share, a, b = fitted
        bic = (3 * k - 1) * np.log(statistics[:, 0].sum(axis=1)) - 2 * log_likelihood
        distinct = (share >= MIN_SHARE).all(axis=1) & (np.diff(a / (a + b)) >= MIN_GAP).all(axis=1)
        better = distinct & (bic < best)
        best[better], chosen[:, better, :k] = bic[better], fitted[:, better]
    return Mixtures(*chosen)


def _statistics(betas: np.ndarray) -> np.ndarray:
    """Genes × (1, log x, log(1 - x)) × samples, 0 where x is missing. A log density is linear in these."""
    x = np.clip(betas.astype(float), EDGE, 1 - EDGE)
    return np.nan_to_num(np.stack([~np.isnan(x), np.log(x), np.log1p(-x)], axis=1))


def _coefficients(share: np.ndarray, a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.stack([np.log(share) - betaln(a, b), a - 1, b - 1], axis=2)


def _start(low: np.ndarray, high: np.ndarray, k: int) -> np.ndarray:
    """Equal shares, each with the mean and variance of one of k equal stretches of the values' range."""
    means = low + (high - low) * (np.arange(k) + 0.5) / k
    variance = ((high - low) / k) ** 2 / 12 + EDGE**2
    precision = np.clip(means * (1 - means) / variance - 1, 1, MAX_PRECISION)
    return np.stack([np.full(means.shape, 1 / k), means * precision, (1 - means) * precision])


def _expectation_maximisation(statistics: np.ndarray, fitted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Improve `fitted` (share, a and b × genes × states) in place. Genes drop out as they converge."""
    log_likelihood, active = np.full(len(statistics), -np.inf), np.arange(len(statistics))
    for _ in range(MAX_ITERATIONS):
        density = _coefficients(*fitted[:, active]) @ statistics
        peak = density.max(axis=1, keepdims=True)
        density = np.exp(np.maximum(density - peak, -100))
        total = density.sum(axis=1, keepdims=True)
        current = ((np.log(total) + peak)[:, 0] * statistics[:, 0]).sum(axis=1)
        count, log_x, log_rest = np.moveaxis((density / total) @ statistics.swapaxes(1, 2), 2, 0)
        fitted[0, active] = count / count.sum(axis=1, keepdims=True)
        fitted[1:, active] = _shapes(np.stack([log_x, log_rest]) / count)
        moving = np.abs(current - log_likelihood[active]) > TOLERANCE
        log_likelihood[active] = current
        if not moving.any():
            break
        if not moving.all():
            active, statistics = active[moving], statistics[moving]
    return fitted, log_likelihood


def _shapes(mean_logs: np.ndarray) -> np.ndarray:
    """The likeliest a and b given the means of log x and log(1 - x): a first guess, then Newton's steps."""
    geometric = np.exp(mean_logs)
    shapes = 0.5 + geometric / (2 * np.maximum(1 - geometric.sum(axis=0), 0.5 / MAX_PRECISION))
    for _ in range(NEWTON_STEPS):
        precision = shapes.sum(axis=0)
        gradient = mean_logs - digamma(shapes) + digamma(precision)
        own, joint = zeta(2, shapes), zeta(2, precision)  # the trigamma function
        shared = (gradient / own).sum(axis=0) / (1 / joint - (1 / own).sum(axis=0))
        shapes = np.maximum(shapes + (gradient + shared) / own, shapes / 2)
        shapes *= np.minimum(1, MAX_PRECISION / shapes.sum(axis=0))
    return shapes
