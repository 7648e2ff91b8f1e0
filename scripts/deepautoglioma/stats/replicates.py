"""Finding the samples of one omic that are copies or technical replicates of each other.

Tumours of one subtype are alike too, so a high correlation is not enough. Replicates also correlate in
their residuals, after the most similar other samples are regressed out. Different tumours do not.
"""

from math import ceil

import numpy as np

from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.neighbours import nearest, sketched
from deepautoglioma.stats.quantiles import onto_reference

MAX_FEATURES = 2500
FEWEST_FEATURES = 40
FEWEST_SAMPLES = 8
"""With fewer samples the residuals cannot be estimated, and only close copies are found."""
CANDIDATES = 5
"""The most noisy replicates of one sample that are tested. Any number of close copies is found."""
NEIGHBOURS = 20
SHARED_AXES = 10
MIN_CANDIDATE_CORRELATION = 0.35
"""A sample whose best candidate correlates less than this has no replicate."""
MOST_UNSHARED = {FEWEST_SAMPLES: 0.1, 80: 0.25}
"""The share of residual variance by which replicates may differ, by the number of samples.

Different patients differ by 0.29 or more in whole cohorts. Small cohorts need a stricter limit, since
more of the variation that tumours share stays in the residuals.
"""
GROUP_LIMIT_FACTOR = 0.7
"""Scales that limit for three or more samples, which are more often a rare kind of tissue."""
MIN_FISHER_Z = 6.5
"""The least z score of a residual correlation, so that few features cannot give a high one by chance."""
COPY_DISTANCE = 1e-3
"""The largest 1 − r between close copies. Normal brains of different people are 4e-3 apart or more."""
ROUNDING = 1e-5


def replicate_pairs(values: np.ndarray, relative: bool, copies_only: bool = False) -> np.ndarray:
    """Find the pairs of rows that measure one specimen.

    Parameters
    ----------
    values : ndarray of shape (samples, features)
        Log expression or betas, with NaN for missing. Only a few thousand features are read.
    relative : bool
        Whether rows may be in different units, as with expression, so that only their ranks compare.
    copies_only : bool, default False
        Whether to pass over noisy replicates, whose limits were set on expression and methylation.

    Returns
    -------
    ndarray of shape (pairs, 2)
        Row numbers, the lower first. Linked by these pairs, a specimen's rows are connected.
    """
    if len(values) < 2 or values.shape[1] < FEWEST_FEATURES:
        return np.empty((0, 2), int)
    profiles, known = _standardised(values.take(_best_measured(values), axis=1), relative)
    sketch = sketched(profiles)
    neighbours, _ = nearest(sketch, NEIGHBOURS)
    pairs = _close_copies(profiles, known, neighbours)
    if len(values) >= FEWEST_SAMPLES and not copies_only:
        pairs += _noisy_replicates(profiles, known, neighbours, sketch)
    return np.unique(np.sort(np.array(pairs, int).reshape(-1, 2)), axis=0)


def _best_measured(values: np.ndarray) -> np.ndarray:
    """Of an even sample of the features, those that most samples have, as where platforms are pooled."""
    step = ceil(values.shape[1] / (8 * MAX_FEATURES))
    some = values[:: ceil(len(values) / 200), ::step]
    tenths = np.round(10 * np.isfinite(some).mean(axis=0))
    shuffled = np.random.default_rng(0).permutation(len(tenths))
    return step * np.sort(shuffled[np.argsort(-tenths[shuffled], kind="stable")[:MAX_FEATURES]])


def _standardised(values: np.ndarray, relative: bool) -> tuple[np.ndarray, np.ndarray]:
    """Rows on one scale, each gap holding its feature's mean; and which values are known."""
    varies = np.fmax.reduce(values, axis=1) > np.fmin.reduce(values, axis=1)
    known = np.isfinite(values) & varies[:, None]
    profiles = _filled(values, known)
    if relative:  # by rank, since other units bend a log scale at its low end
        in_order, reference = np.argsort(profiles.mean(axis=0)), np.empty(values.shape[1], np.float32)
        reference[in_order] = np.sort(profiles).mean(axis=0)
        profiles = _filled(np.array([onto_reference(row, reference, in_order) for row in values]), known)
    profiles -= profiles.mean(axis=1, keepdims=True)
    profiles /= np.maximum(profiles.std(axis=1, keepdims=True), 1e-6)
    return profiles, known


def _filled(values: np.ndarray, known: np.ndarray) -> np.ndarray:
    means = values.sum(axis=0, where=known) / np.maximum(known.sum(axis=0), 1)
    return np.where(known, values, means.astype(np.float32))


def _close_copies(profiles: np.ndarray, known: np.ndarray, neighbours: np.ndarray) -> list[tuple[int, int]]:
    limit = COPY_DISTANCE
    if len(profiles) >= FEWEST_SAMPLES:  # in a very uniform cohort, copies must be closer still
        limit = np.clip(profiles.var(axis=0).mean() / 20, ROUNDING, limit)
    pairs = []
    for sample, others in enumerate(neighbours):
        for other in others:
            both = known[sample] & known[other]
            ours, theirs = profiles[sample, both], profiles[other, both]
            if both.sum() < FEWEST_FEATURES or not (np.ptp(ours) and np.ptp(theirs)):
                continue
            if 1 - np.corrcoef(ours, theirs)[0, 1] > limit:
                break
            pairs.append((sample, other))
    return pairs


def _noisy_replicates(
    profiles: np.ndarray, known: np.ndarray, neighbours: np.ndarray, sketch: np.ndarray
) -> list[tuple[int, int]]:
    # With few samples, a handful of similar ones is a subtype and not one specimen.
    candidates, cosines = nearest(
        _flatten_leading_axes(sketch), min(CANDIDATES, len(sketch) // FEWEST_SAMPLES)
    )
    measured = np.flatnonzero(known.sum(axis=1) >= FEWEST_FEATURES)
    if not len(measured):
        return []

    def residuals_of(sample: int) -> tuple[np.ndarray, int]:
        # The candidate's neighbours too, in case it is in another batch or in other units.
        around = np.column_stack([neighbours[sample], neighbours[candidates[sample, 0]]]).ravel().tolist()
        tested = [*candidates[sample, ::-1], sample]
        others = [row for row in dict.fromkeys(around) if row not in tested][: known[sample].sum() // 4]
        rows = profiles[others + tested].compress(known[sample], axis=1)
        return _residuals(rows, len(tested)), rows.shape[1] - len(rows)

    some = measured[:: ceil(len(measured) / 100)]
    typical = np.median([np.sum(residuals_of(sample)[0][0] ** 2) for sample in some])
    limit = np.interp(len(profiles), list(MOST_UNSHARED), list(MOST_UNSHARED.values()))
    pairs = []
    for sample in measured[cosines[measured, 0] > MIN_CANDIDATE_CORRELATION]:
        residuals, freedom = residuals_of(sample)
        for size in range(2, len(residuals) + 1):
            group = residuals[:size, :size]
            spread = np.linalg.norm(group, axis=1)
            variance = spread[0] * spread[1:]
            correlation = group[1:] @ group[0] / variance
            # Two samples of a kind that the cohort otherwise lacks share much, but still differ as others do.
            unshared = (1 - correlation) * np.maximum(1, variance / typical)
            found = unshared < (limit if size == 2 else GROUP_LIMIT_FACTOR * limit)
            found &= correlation > np.tanh(MIN_FISHER_Z / np.sqrt(freedom))
            if found[-1]:
                pairs += [(sample, other) for other in candidates[sample, : size - 1][found]]
    return pairs


def _flatten_leading_axes(sketch: np.ndarray) -> np.ndarray:
    """Shrink the leading principal axes, such as subtype and batch, to the variance of the next one."""
    axes = principal_axes(sketch, 1 + min(SHARED_AXES, len(sketch) // FEWEST_SAMPLES))
    scores = sketch @ axes
    spread = np.maximum(scores.std(axis=0), 1e-12)
    return sketch - (scores * (1 - spread[-1] / spread)) @ axes.T


def _residuals(rows: np.ndarray, count: int) -> np.ndarray:
    """The last few rows, from the last up, with the others regressed out, in an orthogonal basis.

    The basis is Cholesky's, so that the leading square of any size holds that many rows with the rest of
    the few regressed out too. A third replicate would otherwise hide the second.
    """
    rows = rows.astype(np.float64)
    gram = rows @ rows.T / rows.shape[1]
    return np.linalg.cholesky(gram + ROUNDING * np.eye(len(gram)))[::-1, ::-1][:count, :count]
