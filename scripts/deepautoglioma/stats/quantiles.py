"""Bringing single samples onto a reference scale."""

import numpy as np
from scipy.special import ndtri

GOLDEN_RATIO = (5**0.5 - 1) / 2


def reference_profile(mean: np.ndarray, sd: np.ndarray) -> np.ndarray:
    """A made-up typical sample: any subset of it is distributed as that subset is in real samples.

    The means alone would be too narrow, and all zero in centred data.
    """
    evenly_spread = (np.arange(1, len(mean) + 1) * GOLDEN_RATIO) % 1
    return (mean + sd * np.clip(ndtri(evenly_spread), -2, 2)).astype(np.float32)


def onto_reference(sample: np.ndarray, reference: np.ndarray, in_order: np.ndarray) -> np.ndarray:
    """Give the sample the reference's distribution over the features that it has, keeping their ranks.

    `in_order` is argsort(reference). Tied values share the mean of their quantiles; NaN stays NaN.
    """
    known = ~np.isnan(sample)
    values = sample[known]
    result = np.full(len(sample), np.nan, np.float32)
    if len(values):
        order = np.argsort(values)
        starts = np.flatnonzero(np.diff(values[order], prepend=-np.inf))
        sizes = np.diff(starts, append=len(values))
        quantiles = reference[in_order[known[in_order]]]
        values[order] = np.repeat(np.add.reduceat(quantiles, starts) / sizes, sizes)
        result[known] = values
    return result
