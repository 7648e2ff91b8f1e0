"""Quality checks on a cohort: odd samples, and samples whose omics seem to be of different patients.

They only point things out. No sample is removed and nothing here reaches the model.
"""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.spatial.distance import cdist

from deepautoglioma.cohort import Omic
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.neighbours import nearest, sketched, unit_rows

FEATURES_SAMPLED = 10_000
FEATURES_KEPT = 2_000
AXES = 30
NEIGHBOURS = 3
MOST_COMPARED, SHORTLIST = 3_000, 30
"""In a larger cohort, a sample is correlated only with the shortlist that is nearest to it in a sketch."""
FEWEST_SAMPLES = 10
FEWEST_PAIRED = 30
FEWEST_LEVELS = 20
"""A typical sample with fewer different values holds calls or too few features, and is no profile."""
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
    neighbour_correlation: np.ndarray | None
    """Mean correlation with the most similar samples; None unless the omic `has_profiles`."""
    missing: np.ndarray
    """Each sample's share of missing values, among the features that at least half of the samples have."""
    outlier: np.ndarray
    """Whether each sample is far from its nearest neighbours."""


@dataclass
class Agreement:
    """How well one omic predicts another, in each sample that has both."""

    samples: np.ndarray
    distance: np.ndarray
    """Between the predicted and the observed omic, relative to the cohort's median."""
    mismatch: np.ndarray
    partner: np.ndarray
    """The position in the cohort of the sample with which a swap would make both agree; -1 if none."""


def has_profiles(name: str, omic: Omic) -> bool:
    """Whether an omic can tell a sample from all others, as the checks for outliers, swaps and copies need.

    Sparse or discrete omics cannot: unrelated tumours have the same flat copy number, or the same mutations.

    Parameters
    ----------
    name : str
        Gives its kind. Numbers that are used as given are judged by their values too.
    omic : Omic
    """
    kind = kind_of(name)
    if not kind.has_usual_profile or kind.scale is not Scale.AS_GIVEN:
        return kind.has_usual_profile
    some = _thinned(omic.values[:: ceil(len(omic.values) / 50)], FEATURES_KEPT)
    ties = [np.unique(row[~np.isnan(row)], return_counts=True)[1] for row in some]
    return bool(
        np.mean([len(sizes) >= FEWEST_LEVELS and sizes.max() < sizes.sum() / 2 for sizes in ties]) > 0.5
    )


def on_one_scale(name: str, omic: Omic) -> np.ndarray:
    """An omic's values, with each feature standardised if the features may be in different units.

    Otherwise the largest feature would make all samples correlate.

    Parameters
    ----------
    name : str
        Gives its kind.
    omic : Omic

    Returns
    -------
    numpy.ndarray of shape (measured samples, features)
        If standardised, only an even sample of the features.
    """
    if kind_of(name).scale is not Scale.AS_GIVEN or not has_profiles(name, omic):
        return omic.values
    values = _thinned(omic.values, FEATURES_SAMPLED).copy()
    known = ~np.isnan(values)
    count = np.maximum(known.sum(axis=0), 1)
    values -= values.sum(axis=0, dtype=float, where=known) / count
    spread = np.sqrt(np.square(values, dtype=float).sum(axis=0, where=known) / count)
    values /= np.where(spread > 0, spread, np.nan)
    return values


def overview(name: str, omic: Omic) -> Overview:
    """Summarise one omic by PCA, neighbour correlation and missingness, on an even sample of its features.

    Parameters
    ----------
    name : str
        Gives its kind. Abundances are centred sample by sample, so that their overall level is ignored.
    omic : Omic
    """
    samples = np.flatnonzero(omic.present)
    values = _thinned(on_one_scale(name, omic), FEATURES_SAMPLED)[omic.rows[samples]]
    unknown = np.isnan(values)
    known = len(values) - unknown.sum(axis=0)
    usual = known >= min(len(values) / 2, known.max())
    # Each gap gets its feature's mean.
    values[unknown] = 0
    np.copyto(values, values.sum(axis=0) / np.maximum(1, known), where=unknown, casting="same_kind")
    levels, correlation = values.mean(axis=1, keepdims=True), None
    if has_profiles(name, omic) and len(samples) > 1:
        correlation = _neighbour_correlation(_thinned(values, FEATURES_KEPT) - levels)
    if kind_of(name).scale is Scale.LOG2:
        values -= levels
    values -= values.mean(axis=0)
    values = values.take(np.argsort(-np.einsum("ij,ij->j", values, values), kind="stable")[:FEATURES_KEPT], 1)
    scores = values @ principal_axes(values, AXES)
    variance = scores.var(axis=0) / max(values.var(axis=0).sum(), 1e-12)
    outlier = np.zeros(len(samples), bool) if correlation is None else _outliers(correlation)
    return Overview(samples, scores, variance, correlation, unknown[:, usual].mean(axis=1), outlier)


def agreement(predictor: Overview, other: Overview) -> Agreement | None:
    """Look for sample mix-ups, by regressing one omic's principal components on another's.

    Parameters
    ----------
    predictor, other : Overview
        Of one cohort.

    Returns
    -------
    Agreement or None
        None if too few samples have both omics, or if the one predicts too little of the other.
    """
    samples, first, second = np.intersect1d(predictor.samples, other.samples, return_indices=True)
    if len(samples) < FEWEST_PAIRED:
        return None
    axes = min(AXES, len(samples) // 8)
    x = np.c_[np.ones(len(samples)), predictor.scores[first, :axes]]
    y = other.scores[second, :axes].astype(float)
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


def _outliers(correlation: np.ndarray) -> np.ndarray:
    """The distance (1 − r) must be over 2.5 times the median, with a robust z over 4 on the log scale."""
    distance = np.log(np.maximum(1 - correlation, 1e-6))
    far = (_robust_z(distance) > 4) & (distance > np.median(distance) + np.log(2.5))
    return far & (len(correlation) >= FEWEST_SAMPLES)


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
    # An unusual tumour is far from everything; a wrong sample is nearer to many others than to its own.
    for at in np.flatnonzero(z > 6):
        distances = cdist(predicted[[at]], actual), cdist(actual[[at]], predicted)
        mismatch[at] = min(np.mean(to_others < own[at]) for to_others in distances) > 0.25
    own, crossed = own[suspects], cdist(predicted[suspects], actual[suspects], "sqeuclidean")
    gain = (np.add.outer(own**2, own**2) - crossed - crossed.T) / 2
    best = gain.argmax(axis=1)
    pairs = len(predicted) ** 2 / 2
    swapped = (gain.max(axis=1) > np.log(pairs) + SWAP_EVIDENCE) & (best[best] == np.arange(len(best)))
    partner[suspects[swapped]] = suspects[best[swapped]]
    return mismatch | (partner >= 0), partner


def _neighbour_correlation(centred: np.ndarray) -> np.ndarray:
    if len(centred) <= MOST_COMPARED:
        return nearest(centred, NEIGHBOURS)[1].mean(axis=1)
    unit = unit_rows(centred)
    shortlists, _ = nearest(sketched(unit), SHORTLIST)
    correlations = np.array([unit[others] @ own for own, others in zip(unit, shortlists, strict=True)])
    return np.sort(correlations)[:, -NEIGHBOURS:].mean(axis=1)


def _thinned(values: np.ndarray, most: int) -> np.ndarray:
    """At most this many columns, evenly spread."""
    return values[:, :: ceil(values.shape[1] / most)]


def _robust_z(values: np.ndarray) -> np.ndarray:
    deviations = values - np.median(values)
    return deviations / max(1.4826 * np.median(np.abs(deviations)), 1e-9)
