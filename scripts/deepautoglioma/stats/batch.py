"""Telling a batch's technical offset from its make-up, and how much of each offset one sample carries.

No library does this. ComBat (inmoose, scanpy, neuroCombat) and limma move every batch to the grand mean
unless they are given each sample's class, and cannot correct a sample whose batch is unknown. Harmony and
the mutual-neighbour packages refit on all samples together, so a result would depend on the other samples.
"""

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.disclosure import MIN_GROUP

MIN_BATCH = 2 * MIN_GROUP
"""The fewest patients from whom a batch's offset is learnt."""
BIOLOGICAL_AXES = 20
NEIGHBOURS = 15
MATCHING_ROUNDS = 8
MEDIAN_OF_NOISE = 0.6745
"""The median size of a standard normal value."""


def within_batches(x: np.ndarray, batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Split samples into their batch's mean and what is left.

    Parameters
    ----------
    x : array of shape (samples, features)
    batch : int array of shape (samples,)
        Numbered from 0, with no gap.

    Returns
    -------
    means : array of shape (batches, features)
        NaN where fewer than `MIN_GROUP` of a batch's samples have the feature.
    residuals : array of shape (samples, features)
        0 where missing.
    """
    members, known = np.eye(batch.max() + 1, dtype=np.float32)[batch].T, ~np.isnan(x)
    counts = members @ known
    means = np.where(counts >= MIN_GROUP, members @ np.where(known, x, 0) / counts.clip(1), np.nan)
    return means, np.nan_to_num(x - means[batch])


def linked_by_class(counts: np.ndarray) -> np.ndarray:
    """Number the groups of batches that can be compared class by class, directly or through others.

    Parameters
    ----------
    counts : int array of shape (batches, classes)
        Patients.

    Returns
    -------
    int array of shape (batches,)
        Between two groups, a difference of batch cannot be told from one of class.
    """
    group = np.full(len(counts), -1)
    while (group < 0).any():
        group[np.argmax(group < 0)] = number = group.max() + 1
        while (joins := (group < 0) & _share_classes(counts, counts[group == number].sum(0))).any():
            group[joins] = number
    return group


def platform_difference(x: np.ndarray, batch: np.ndarray) -> float:
    """Measure how far the median feature shifts between batches, beyond what tumours' differences explain.

    Biology moves features along the axes on which tumours vary within a batch. A platform moves each
    feature in its own way.

    Parameters
    ----------
    x : array of shape (samples, features)
        Scaled by their spread within batches. May hold NaN.
    batch : int array of shape (samples,)

    Returns
    -------
    float
        The largest such shift between the first batch and another, less its sampling noise, in the units of
        `x`. Infinite if they share no feature.
    """
    means, residuals = within_batches(x, batch)
    axes, sizes, shifts = _axes(residuals), np.bincount(batch), [0.0]
    noise = np.median((residuals - residuals @ axes @ axes.T).std(0)) * MEDIAN_OF_NOISE
    for other in range(1, len(means)):
        if np.isnan(gap := means[other] - means[0]).all():
            return np.inf
        beside = np.median(np.abs(_split_by_axes(gap, axes)[1]))
        shifts.append(beside**2 - noise**2 * (1 / sizes[0] + 1 / sizes[other]))
    return float(np.sqrt(max(shifts)))


def make_up_weights(x: np.ndarray, batch: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Find how each batch's tumours really differ from those of batch 0, by matching like with like.

    Batches are placed one by one. Each is matched with those already placed: class by class if they share
    classes, and otherwise by mutual nearest neighbours (Haghverdi et al. 2018).

    Parameters
    ----------
    x : array of shape (samples, features)
        One sample for each patient, scaled by the spread within batches. May hold NaN.
    batch : int array of shape (samples,)
        Numbered from the largest batch.
    labels : int array of shape (samples,)
        -1 where the class is unknown.

    Returns
    -------
    array of shape (batches, samples)
        Times the residuals of `within_batches`, on any features, it gives the real part of each batch's mean.
    """
    means, residuals = within_batches(x, batch)
    axes = _axes(residuals)
    scores = (residuals @ axes).astype(float)
    to_weights = np.linalg.pinv(scores)
    classes = np.eye(labels.max(initial=0) + 2)[labels][:, :-1]
    counts = np.eye(len(means))[batch].T @ classes
    weights, placed = np.zeros((len(means), len(x))), np.arange(len(means)) == 0
    while not placed.all():
        by_class = ~placed & _share_classes(counts, counts[placed].sum(0))
        new = np.argmax(by_class if by_class.any() else ~placed)
        own, anchors = batch == new, placed[batch]
        if by_class.any():
            ours, theirs = _same_class(classes[own], classes[anchors])
            weights[new] = np.bincount(batch[anchors], theirs, len(means)) @ weights
            weights[new, anchors] += theirs
            weights[new, own] -= ours
        else:
            along, beside = _split_by_axes(means[new] - means[0], axes)
            others = (scores + (weights @ scores)[batch])[anchors]
            shift = _real_shift(scores[own], others, along, float(np.linalg.norm(beside)))
            weights[new] = shift @ to_weights
        placed[new] = True
    return weights


def shares_of_offsets(
    sample: np.ndarray, offsets: np.ndarray, axes: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Estimate how much of each batch's offset one sample carries, by best linear prediction.

    The tumours' own variation is discounted, so an unusual tumour is not taken for another batch.

    Parameters
    ----------
    sample : array of shape (features,)
        Less the mean of the corrected training samples. NaN is left out.
    offsets : array of shape (batches, features)
    axes : array of shape (features, axes)
        The corrected samples' leading axes, each times the standard deviation along it. All three are in
        units in which the remaining noise has a variance of 1.
    prior : array of shape (batches,)
        Each batch's share of the training patients, which is the answer for a sample with no features.

    Returns
    -------
    array of shape (batches,)
        From 0 to 1, with a sum of 1.
    """
    known = ~np.isnan(sample)
    # Its square is the covariance of the indicator of a random patient's batch.
    root = (np.eye(len(prior)) - prior[:, None]) * np.sqrt(prior)
    design = np.hstack([offsets.T[known] @ root, axes[known]])
    departure = (sample - prior @ offsets)[known]
    effects = np.linalg.solve(design.T @ design + np.eye(design.shape[1]), design.T @ departure)
    shares = (prior + root @ effects[: len(prior)]).clip(0)
    return shares / shares.sum()


def by_size(names: pd.Series, patients: np.ndarray) -> np.ndarray:
    """Number the batches from the largest, for one sample of each patient.

    Parameters
    ----------
    names : Series
        Each sample's batch; NaN if unknown.
    patients : array of shape (samples,)

    Returns
    -------
    int array of shape (samples,)
        -1 for a patient's further samples in a batch, and for batches of under `MIN_BATCH` patients.
    """
    counted = names.mask(
        pd.DataFrame({"batch": names.to_numpy(), "patient": patients}).duplicated().to_numpy()
    )
    sizes = counted.value_counts(sort=False).sort_values(ascending=False, kind="stable")
    return sizes.index[sizes >= MIN_BATCH].get_indexer(counted)


def _axes(residuals: np.ndarray) -> np.ndarray:
    return principal_axes(residuals, max(1, min(BIOLOGICAL_AXES, min(residuals.shape) // 3)))


def _share_classes(counts: np.ndarray, others: np.ndarray) -> np.ndarray:
    return np.minimum(counts, others).sum(1) >= MIN_GROUP


def _split_by_axes(gap: np.ndarray, axes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A difference's coordinates on the axes, and what they leave of it, on the features that are known."""
    known = ~np.isnan(gap)
    along = np.linalg.lstsq(axes[known], gap[known], rcond=1e-3)[0]
    return along, gap[known] - axes[known] @ along


def _same_class(own: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Weights that give both sides one mix of classes: the mix that makes their difference most precise."""
    ours, theirs = own.sum(0), others.sum(0)
    mix = ours * theirs / (ours + theirs).clip(1)
    return own @ (mix / ours.clip(1)) / mix.sum(), others @ (mix / theirs.clip(1)) / mix.sum()


def _real_shift(own: np.ndarray, others: np.ndarray, along: np.ndarray, beside: float) -> np.ndarray:
    """Where a batch's centre belongs on the axes: where its tumours lie on their mutual nearest neighbours.

    It starts where it was measured, at `along`. Repeated matching drifts towards the grand mean, so it may
    move no further than the offset `beside` the axes, which is surely technical.
    """
    centre = along
    for _ in range(MATCHING_ROUNDS):
        distance = cdist(own + centre, others)
        near_to = [
            np.sort(distance, side).take([min(NEIGHBOURS, size) - 1], side)
            for side, size in enumerate(distance.shape)
        ]
        pairs = np.nonzero(distance <= np.minimum(*near_to))
        move = (others[pairs[1]] - own[pairs[0]]).mean(0) - along
        centre = along + move * min(1, beside / (np.linalg.norm(move) + 1e-9))
    return centre
