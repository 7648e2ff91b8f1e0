"""Linear algebra that the checks share. Every function copes with samples that lack some features."""

from typing import NamedTuple

import numpy as np

from deepautoglioma.stats.axes import damped
from deepautoglioma.stats.disclosure import Pools

MIN_FEATURES = 30
"""With fewer known features than this, a check says nothing about a sample."""
SAMPLES_PER_AXIS = 8


class Standardised(NamedTuple):
    """Training samples in units of each feature's damped spread, with 0 for missing values."""

    values: np.ndarray
    centre: np.ndarray
    scale: np.ndarray


def standardised(values: np.ndarray, once: np.ndarray) -> Standardised:
    """Centre and scale training samples.

    Parameters
    ----------
    values : array of shape (samples, features)
        NaN where missing.
    once : bool array of shape (samples,)
        One sample of each patient. Every stored mean is of these, so that no two differ by a patient.
    """
    centre, scale = np.nanmean(values[once], 0), damped(np.nanstd(values[once], 0))
    return Standardised(np.nan_to_num((values - centre) / scale), centre, scale)


def factor_loadings(pools: Pools, centred: np.ndarray, count: int) -> np.ndarray:
    """Principal axes, each as long as the standard deviation along it, as (features, count).

    Parameters
    ----------
    pools : Pools
        The axes are those of these pools, so that they span no single patient.
    centred : array of shape (samples, features)
        Without missing values.
    count : int
        The most axes. A small cohort gets fewer.
    """
    axes = pools.axes(centred.astype(np.float32), max(1, min(count, len(centred) // SAMPLES_PER_AXIS)))
    return (axes * np.sqrt(((centred @ axes) ** 2).mean(0))).astype(np.float32)


def gls_weights(directions: np.ndarray, nuisance: np.ndarray) -> np.ndarray:
    """Generalised least-squares weights: the directions less what nuisance factors could imitate.

    Parameters
    ----------
    directions : array of shape (features, directions)
    nuisance : array of shape (features, factors)
        Loadings of standard normal factors, beside noise of variance 1 in each feature.
    """
    gram = nuisance.T @ nuisance + np.eye(nuisance.shape[1])
    return directions - nuisance @ np.linalg.solve(gram, nuisance.T @ directions)


def positions(
    samples: np.ndarray, contrasts: np.ndarray, weights: np.ndarray, nuisance: np.ndarray
) -> np.ndarray:
    """Where each sample lies along each contrast: 0 at the origin and 1 at the contrast's end.

    Parameters
    ----------
    samples : array of shape (samples, features)
        NaN where missing.
    contrasts, weights : arrays of shape (features, contrasts)
        Each contrast, and how much each feature counts towards it.
    nuisance : array of shape (features, factors)
        Variation to discount, as in `gls_weights`.

    Returns
    -------
    array of shape (samples, contrasts)
        NaN where the sample has too few of the contrast's features.
    """
    found = np.full((len(samples), contrasts.shape[1]), np.nan)
    for rows, known in by_known_features(samples):
        usable = np.count_nonzero(weights[known], axis=0) >= MIN_FEATURES
        fitted = gls_weights(weights[known][:, usable].astype(float), nuisance[known].astype(float))
        length = (fitted * contrasts[known][:, usable]).sum(0)
        found[np.ix_(rows, usable)] = samples[rows][:, known] @ fitted / np.where(length > 0, length, np.nan)
    return found


def fit_to_axes(samples: np.ndarray, axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Least-squares coordinates on some axes, and the root mean square of what they leave over.

    Parameters
    ----------
    samples : array of shape (samples, features)
        NaN where missing.
    axes : array of shape (features, axes)

    Returns
    -------
    coordinates : array of shape (samples, axes)
    residual : array of shape (samples,)
        Both are NaN for a sample with too few features.
    """
    coordinates, residual = np.full((len(samples), axes.shape[1]), np.nan), np.full(len(samples), np.nan)
    for rows, known in by_known_features(samples):
        values, basis = samples[rows][:, known], axes[known]
        gram = (basis.T @ basis).astype(float) + 1e-6 * np.eye(axes.shape[1])
        coordinates[rows] = np.linalg.solve(gram, (values @ basis).T).T
        squares = ((values - coordinates[rows] @ basis.T) ** 2).sum(1)
        residual[rows] = np.sqrt(squares / max(known.sum() - axes.shape[1], 1))
    return coordinates, residual


def by_known_features(samples: np.ndarray) -> list[tuple[list[int], np.ndarray]]:
    """The rows that have the same features, with a mask of those features. Rows with too few are left out.

    Parameters
    ----------
    samples : array of shape (samples, features)
    """
    known = ~np.isnan(samples)
    groups: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(known.sum(1) >= MIN_FEATURES):
        groups.setdefault(known[row].tobytes(), []).append(row)
    return [(rows, known[rows[0]]) for rows in groups.values()]
