"""Quality checks on a cohort: odd samples, and samples whose two omics seem to be of different patients.

They only point things out. No sample is removed and nothing here reaches the model.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.spatial.distance import cdist

from deepautoglioma.cohort import Omic
from deepautoglioma.stats.axes import principal_axes

FEATURES_SAMPLED = 10_000
FEATURES_KEPT = 2_000
AXES = 30
NEIGHBOURS = 3
FEWEST_SAMPLES = 10
FEWEST_PAIRED = 30
SWAP_EVIDENCE = 7
"""How far the log likelihood ratio of a swap must pass the log of the number of pairs."""


@dataclass
class Overview:
    """One omic, summarised for each of its measured samples."""

    samples: np.ndarray
    """Positions in the cohort."""
    scores: np.ndarray
    """Samples × the leading principal components."""
    variance: np.ndarray
    """The share of variance that each component explains."""
    neighbour_correlation: np.ndarray
    """Mean correlation with the most similar samples."""
    missing: np.ndarray
    """Each sample's share of missing values, among the features that at least half of the samples have."""

    @property
    def outlier(self) -> np.ndarray:
        """Whether each sample is an outlier.

        Its distance (1 − r) from its neighbours must be over 2.5 times the cohort's median, and have a robust
        z score over 4 on the log scale. A cohort under `FEWEST_SAMPLES` has no outliers.
        """
        distance = np.log(np.maximum(1 - self.neighbour_correlation, 1e-6))
        far = (_robust_z(distance) > 4) & (distance > np.median(distance) + np.log(2.5))
        return far & (len(self.samples) >= FEWEST_SAMPLES)


@dataclass
class Agreement:
    """How well each paired sample's expression predicts its methylation."""

    samples: np.ndarray
    distance: np.ndarray
    """Between the predicted and the observed methylation, relative to the cohort's median."""
    mismatch: np.ndarray
    partner: np.ndarray
    """The position in the cohort of the sample with which a swap would make both agree; -1 if none."""


def overview(omic: Omic, relative: bool) -> Overview:
    """Summarise one omic by PCA, neighbour correlation and missingness, on an even sample of its features.

    Parameters
    ----------
    omic : Omic
    relative : bool
        Whether to centre each sample before the PCA, so that its overall level is ignored.
    """
    samples = np.flatnonzero(omic.present)
    values = _thinned(omic.values, FEATURES_SAMPLED)[omic.rows[samples]]
    unknown = np.isnan(values)
    known = len(values) - unknown.sum(axis=0)
    usual = known >= min(len(values) / 2, known.max())
    # Each gap gets its feature's mean.
    values[unknown] = 0
    np.copyto(values, values.sum(axis=0) / np.maximum(1, known), where=unknown, casting="same_kind")
    centred = values - values.mean(axis=1, keepdims=True)
    values = centred if relative else values
    values = values[:, np.argsort(-values.var(axis=0), kind="stable")[:FEATURES_KEPT]]
    values -= values.mean(axis=0)
    scores = values @ principal_axes(values, AXES)
    variance = scores.var(axis=0) / max(values.var(axis=0).sum(), 1e-12)
    return Overview(
        samples, scores, variance, _neighbour_correlation(centred), unknown[:, usual].mean(axis=1)
    )


def agreement(expression: Overview, methylation: Overview) -> Agreement | None:
    """Look for sample mix-ups, by regressing methylation's principal components on expression's.

    Parameters
    ----------
    expression, methylation : Overview
        Of one cohort.

    Returns
    -------
    Agreement or None
        None if too few samples have both omics, or if expression predicts too little of methylation.
    """
    samples, first, second = np.intersect1d(expression.samples, methylation.samples, return_indices=True)
    if len(samples) < FEWEST_PAIRED:
        return None
    axes = min(AXES, len(samples) // 8)
    x = np.c_[np.ones(len(samples)), expression.scores[first, :axes]]
    y = methylation.scores[second, :axes].astype(float)
    basis = np.linalg.qr(x)[0]
    leverage = np.minimum((basis**2).sum(axis=1, keepdims=True), 0.99)
    errors = (y - basis @ (basis.T @ y)) / (1 - leverage)  # leave-one-out residuals of the regression
    if not (whiten := _predictable_directions(y, errors)).size:
        return None
    predicted, actual = (y - errors) @ whiten, y @ whiten
    distance = np.linalg.norm(predicted - actual, axis=1)
    mismatch, partner = _mismatches(predicted, actual, distance)
    typical = max(np.median(distance), 1e-9)
    return Agreement(samples, distance / typical, mismatch, np.where(partner < 0, -1, samples[partner]))


def _predictable_directions(y: np.ndarray, errors: np.ndarray) -> np.ndarray:
    """A map that whitens the errors, onto the directions where the regression explains over a third of y."""
    error_variance, directions = np.linalg.eigh(errors.T @ errors / len(y))
    whiten = directions / np.sqrt(np.maximum(error_variance, 1e-9))
    total, rotation = np.linalg.eigh(np.atleast_2d(np.cov(y @ whiten, rowvar=False)))
    return whiten @ rotation[:, total > 1.5]


def _mismatches(predicted: np.ndarray, actual: np.ndarray, own: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which samples are mismatched, and the row that each was swapped with (-1 for none).

    Errors are standard normal here, so half a squared distance is a negative log likelihood.
    """
    mismatch, partner = np.zeros(len(own), bool), np.full(len(own), -1)
    z = _robust_z(own)
    suspects = np.flatnonzero(z > 1.5)
    if not len(suspects):
        return mismatch, partner
    own = own[suspects]
    # An unusual tumour is far from everything; a wrong sample is nearer to many others than to its own.
    distances = cdist(predicted[suspects], actual)
    share_nearer = np.minimum(
        (own > distances.T).mean(axis=0), (cdist(predicted, actual[suspects]) < own).mean(axis=0)
    )
    mismatch[suspects] = (z[suspects] > 6) & (share_nearer > 0.25)
    crossed = distances[:, suspects] ** 2
    gain = (np.add.outer(own**2, own**2) - crossed - crossed.T) / 2
    best = gain.argmax(axis=1)
    pairs = len(predicted) ** 2 / 2
    swapped = (gain.max(axis=1) > np.log(pairs) + SWAP_EVIDENCE) & (best[best] == np.arange(len(best)))
    partner[suspects[swapped]] = suspects[best[swapped]]
    return mismatch | (partner >= 0), partner


def _neighbour_correlation(centred: np.ndarray) -> np.ndarray:
    some = _thinned(centred, FEATURES_KEPT)
    unit = some / np.maximum(np.linalg.norm(some, axis=1, keepdims=True), 1e-12)
    parts = np.array_split(unit, 1 + len(unit) // 1000)
    # The highest correlation is the sample's with itself.
    return np.concatenate([np.sort(part @ unit.T)[:, -NEIGHBOURS - 1 : -1].mean(axis=1) for part in parts])


def _thinned(values: np.ndarray, most: int) -> np.ndarray:
    """At most this many columns, evenly spread."""
    return values[:, :: ceil(values.shape[1] / most)]


def _robust_z(values: np.ndarray) -> np.ndarray:
    deviations = values - np.median(values)
    return deviations / max(1.4826 * np.median(np.abs(deviations)), 1e-9)
