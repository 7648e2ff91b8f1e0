"""Bringing single samples onto a reference scale.

scikit-learn's `QuantileTransformer` cannot do this: it maps each feature across samples.
"""

import numpy as np
from scipy.special import ndtri

GOLDEN_RATIO = (5**0.5 - 1) / 2


def reference_profile(mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """Make a synthetic typical sample, as the reference for quantile normalisation.

    Any subset of its features is distributed about as in real samples. The means alone would be too narrow,
    and all zero in centred data.

    Parameters
    ----------
    mean, sd : arrays of shape (features,)
        Of the training samples.
    """
    evenly_spread = (np.arange(1, len(mean) + 1) * GOLDEN_RATIO) % 1
    return (mean + sd * np.clip(ndtri(evenly_spread), -2, 2)).astype(np.float32)


def onto_reference(sample: np.ndarray, reference: np.ndarray, in_order: np.ndarray) -> np.ndarray:
    """Quantile-normalise one sample to a reference, over the features that the sample has.

    Parameters
    ----------
    sample : array of shape (features,)
        NaN stays NaN. Tied values get the mean of their quantiles.
    reference : array of shape (features,)
    in_order : int array of shape (features,)
        `argsort(reference)`, which the caller computes once for many samples.
    """
    known = ~np.isnan(sample)
    order = np.flatnonzero(known).take(np.argsort(sample[known]))
    quantiles = reference.take(in_order if known.all() else in_order[known.take(in_order)])
    ascending = sample.take(order)
    repeats = np.concatenate([[False], ascending[1:] == ascending[:-1], [False]])
    tied = np.flatnonzero(repeats[1:] | repeats[:-1])
    if len(tied):
        tie = np.cumsum(~repeats[tied]) - 1
        quantiles[tied] = (np.bincount(tie, quantiles[tied]) / np.bincount(tie))[tie]
    result = np.full(len(sample), np.nan, np.float32)
    result[order] = quantiles
    return result
