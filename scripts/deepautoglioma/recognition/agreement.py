"""Whether two omics were measured in the same tumour."""

from dataclasses import dataclass
from typing import Self

import numpy as np

FEWEST_PAIRS = 40
SAMPLES_PER_AXIS = 10
LEAST_CORRELATION = 0.5
MOST_CORRELATION = 0.97
LEAST_LOG_RATIO = 5.0
"""The log likelihood ratio for two patients must pass this, however well the training samples agree."""
HELD_OUT_QUANTILE = 0.995


@dataclass
class Agreement:
    """Canonical correlations between two omics' leading axes."""

    maps: list[np.ndarray]
    """For each omic, from its coordinates to the canonical variates; the last row is the intercept."""
    correlations: np.ndarray
    limit: float = np.inf

    @classmethod
    def fit(cls, first: np.ndarray, second: np.ndarray, held_out: np.ndarray) -> Self | None:
        """Fit a canonical correlation analysis; None with too few samples, or omics that share too little.

        Parameters
        ----------
        first, second : arrays of shape (samples, axes)
            The same samples in each omic, leading axes first.
        held_out : bool array of shape (folds, samples)
        """
        if len(first) < FEWEST_PAIRS or not len((agreement := cls._correlate(first, second)).correlations):
            return None
        unseen = [
            cls._correlate(first[~rows], second[~rows]).evidence(first[rows], second[rows])
            for rows in held_out
        ]
        agreement.limit = max(LEAST_LOG_RATIO, float(np.quantile(np.concatenate(unseen), HELD_OUT_QUANTILE)))
        return agreement

    def evidence(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """For each sample, the log likelihood ratio of two patients against one.

        Parameters
        ----------
        first, second : arrays of shape (samples, axes)
        """
        u, v = (x[:, : len(m) - 1] @ m[:-1] + m[-1] for x, m in zip((first, second), self.maps, strict=True))
        r = self.correlations
        return ((r**2 * (u**2 + v**2) - 2 * r * u * v) / (2 * (1 - r**2)) + np.log(1 - r**2) / 2).sum(1)

    @classmethod
    def _correlate(cls, first: np.ndarray, second: np.ndarray) -> Self:
        size = len(first)
        parts = [x[:, : size // SAMPLES_PER_AXIS] for x in (first, second)]
        whitening = [_whitening(x - x.mean(0)) for x in parts]
        u, v = ((x - x.mean(0)) @ w for x, w in zip(parts, whitening, strict=True))
        left, correlations, right = np.linalg.svd(u.T @ v / size, full_matrices=False)
        # Fitted correlations overstate: shrink them as an adjusted R² does.
        correlations = np.sqrt((1 - (1 - correlations**2) * size / (size - u.shape[1] - v.shape[1])).clip(0))
        kept = correlations >= LEAST_CORRELATION
        slopes = [whitening[0] @ left[:, kept], whitening[1] @ right.T[:, kept]]
        maps = [np.vstack([slope, -x.mean(0) @ slope]) for slope, x in zip(slopes, parts, strict=True)]
        return cls(maps, correlations[kept].clip(max=MOST_CORRELATION))


def _whitening(centred: np.ndarray) -> np.ndarray:
    variance, axes = np.linalg.eigh(centred.T @ centred / len(centred))
    return axes / np.sqrt(variance.clip(1e-6 * variance.max() + 1e-12))
