"""How far a sample lies from the training tumours of one subtype."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from deepautoglioma.recognition.projection import SAMPLES_PER_AXIS, Standardised, fit_to_axes, standardised
from deepautoglioma.stats.disclosure import Pools, to_standard_error

AXES = 20
FEATURES_PER_AXIS = 15
MAHALANOBIS_QUANTILE, HIGH_RESIDUAL_QUANTILE, LOW_RESIDUAL_QUANTILE = 0.99, 0.995, 0.02
"""The quantiles of held-out patients' distances at which the limits lie."""
LEAST_RATIO = 1.25
"""No limit is nearer to the median distance than this, however alike the training patients are."""
FEWEST_IN_A_SUBTYPE = 10
"""A smaller subtype has no description of its own, and is judged as the whole cohort is."""
SHRINKAGE_SAMPLES = 10
"""A subtype's covariance is shrunk towards the pooled one, as if by this many samples."""


@dataclass
class Subtypes:
    """Where each subtype's tumours lie in one omic. The last row of each array is the whole cohort's."""

    centre: np.ndarray
    scale: np.ndarray
    axes: np.ndarray
    """Features × the cohort's leading axes."""
    rows: np.ndarray
    """Each subtype's row in the arrays below."""
    means: np.ndarray
    covariances: np.ndarray
    """Rows × axes × axes."""

    @classmethod
    def fit(
        cls,
        standard: Standardised,
        labels: np.ndarray,
        pools: Pools,
        described: np.ndarray,
        unseen: np.ndarray,
    ) -> Self:
        """Fit the cohort's principal axes, and each subtype's mean and covariance.

        Parameters
        ----------
        standard : Standardised
            Not clipped, since that would hide how far out a sample is.
        labels : int array of shape (samples,)
            -1 for a sample that does not count, such as a patient's second.
        pools : Pools
            Stand in for single patients where axes are learnt.
        described : bool array of shape (subtypes,)
            Which subtypes get a description of their own.
        unseen : bool array of shape (samples,)
            Samples to leave out.
        """
        values, labels = standard.values * ~unseen[:, None], np.where(unseen, -1, labels)
        count = min(AXES, len(values) // SAMPLES_PER_AXIS, values.shape[1] // FEATURES_PER_AXIS)
        axes = pools.axes(values, max(1, count))
        members = [labels == label for label in np.flatnonzero(described)]
        members = [own if own.sum() > 1 else labels >= 0 for own in members] + [labels >= 0]
        means = np.array([to_standard_error(values[own].mean(0), values[own]) for own in members])
        rows = np.where(described, np.cumsum(described) - 1, len(members) - 1)
        return cls(standard.centre, standard.scale, axes, rows, means, _covariances(values @ axes, members))

    def coordinates(self, values: np.ndarray) -> np.ndarray:
        """Project samples onto the cohort's axes, as samples × axes; NaN if a sample has too few features.

        Parameters
        ----------
        values : array of shape (samples, features)
            NaN where missing.
        """
        return fit_to_axes((values - self.centre) / self.scale, self.axes)[0]

    def distances(self, values: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How far each sample is from its subtype; NaN if it has too few features.

        Parameters
        ----------
        values : array of shape (samples, features)
            NaN where missing.
        labels : int array of shape (samples,)

        Returns
        -------
        along : array of shape (samples,)
            The Mahalanobis distance on the cohort's axes.
        residual : array of shape (samples,)
            The root mean square of what those axes do not explain: a tumour's own changes, and noise.
        """
        rows = self.rows[labels]
        offsets, residual = fit_to_axes((values - self.centre) / self.scale - self.means[rows], self.axes)
        # Noise adds variance to the coordinates: more for a noisy sample, and for one with few features.
        noise = np.nan_to_num(residual) ** 2 / (~np.isnan(values)).mean(1).clip(1e-3) + 1e-9
        covariances = self.covariances[rows] + noise[:, None, None] * np.eye(self.axes.shape[1])
        return np.sqrt((offsets * np.linalg.solve(covariances, offsets[..., None])[..., 0]).sum(1)), residual


@dataclass
class Typicality:
    """The subtypes in one omic, with limits that held-out training patients set. Limits are by subtype."""

    subtypes: Subtypes
    most_along: np.ndarray
    """The limit on the Mahalanobis distance; the next two bound the residual. See `Subtypes.distances`."""
    most_residual: np.ndarray
    least_residual: np.ndarray

    @classmethod
    def fit(
        cls,
        values: np.ndarray,
        once: np.ndarray,
        labels: np.ndarray,
        pools: Pools,
        classes: int,
        held_out: np.ndarray,
    ) -> Self:
        """Fit the subtypes, and set the limits from the distances of held-out patients.

        Parameters
        ----------
        values : array of shape (samples, features)
            NaN where missing.
        once : bool array of shape (samples,)
            One sample of each patient.
        labels, pools
            As in `Subtypes.fit`.
        classes : int
            The number of subtypes.
        held_out : bool array of shape (folds, samples)
        """
        labels, standard = np.where(once, labels, -1), standardised(values, once)
        counted = labels >= 0
        described = np.bincount(labels[counted], minlength=classes) >= FEWEST_IN_A_SUBTYPE
        along, residual = np.full((2, len(values)), np.nan)
        for unseen in held_out:
            fitted = Subtypes.fit(standard, labels, pools, described, unseen)
            scored = unseen & counted
            along[scored], residual[scored] = fitted.distances(values[scored], labels[scored])
        subtypes = Subtypes.fit(standard, labels, pools, described, np.zeros(len(values), bool))
        scored = ~np.isnan(along)
        # The training samples lie nearer than unseen ones, and should not be declined if given again.
        fitted_residual = np.fmin(residual, subtypes.distances(values, labels)[1])
        limits = (
            _limits(distances[scored], subtypes.rows[labels[scored]], len(subtypes.means), quantile)
            for distances, quantile in (
                (along, MAHALANOBIS_QUANTILE),
                (residual, HIGH_RESIDUAL_QUANTILE),
                (fitted_residual, LOW_RESIDUAL_QUANTILE),
            )
        )
        return cls(subtypes, *(limit[subtypes.rows] for limit in limits))


def _covariances(scores: np.ndarray, members: list[np.ndarray]) -> np.ndarray:
    """Each group's covariance, shrunk towards the pooled one. The last group is the whole cohort."""
    scatters = [np.atleast_2d(np.cov(scores[own].T, bias=True)) * own.sum() for own in members]
    pooled = sum(scatters[:-1] or scatters) / members[-1].sum()
    return np.array(
        [
            (scatter + SHRINKAGE_SAMPLES * pooled) / (own.sum() + SHRINKAGE_SAMPLES)
            for scatter, own in zip(scatters, members, strict=True)
        ]
    )


def _limits(distances: np.ndarray, rows: np.ndarray, count: int, quantile: float) -> np.ndarray:
    """For each row, its median distance times a ratio that all rows share, since tails need many samples."""
    from scipy.stats import median_abs_deviation, t

    logs = np.log(distances + 1e-9)
    medians = np.array(
        [np.median(logs[rows == row] if (rows == row).any() else logs) for row in range(count)]
    )
    ratios = logs - medians[rows]
    # A small cohort shows no tail, so the limit is never inside that of a log-normal fit.
    fitted = t.ppf(quantile, max(2, len(logs) // 4)) * median_abs_deviation(ratios, scale="normal")
    least = np.sign(quantile - 0.5) * np.log(LEAST_RATIO)
    return np.exp(medians + max(np.quantile(ratios, quantile), fitted, least, key=abs))
