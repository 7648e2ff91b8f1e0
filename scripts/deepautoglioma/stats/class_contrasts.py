"""Merging the classes that differ significantly in no feature."""

from itertools import combinations

import numpy as np
from scipy.special import stdtr

from deepautoglioma.stats.moments import Moments

ALPHA = 0.01
TOP_FEATURES = 200
"""Simes's test looks only at this many features with the largest t, which nearly always decide it."""


def merge_alike(found: Moments, kept: np.ndarray) -> Moments:
    """Merge classes, the most alike first, until every two differ in some feature beyond chance.

    This prevents selection bias. If two classes do not differ, features would otherwise be ranked partly
    by the noise between them, and the inner cross-validation would take that noise for signal.

    Parameters
    ----------
    found : Moments
        Classes × features.
    kept : bool array of shape (features,)
        The features to test.
    """
    while len(found.count) > 2:
        freedom = np.maximum(found.count.sum(0) - len(found.count), 1)
        variance = np.where(kept, found.squares.sum(0) / freedom + 1e-12, np.inf)
        p = {
            pair: _simes(found, pair, variance, freedom, kept.sum())
            for pair in combinations(range(len(found.count)), 2)
        }
        if max(p.values()) < ALPHA:
            break
        found = _merged(found, list(max(p, key=p.__getitem__)))
    return found


def _simes(
    found: Moments, pair: tuple[int, int], variance: np.ndarray, freedom: np.ndarray, tests: int
) -> float:
    """The p-value for no difference in any feature, from t tests."""
    a, b = pair
    size = found.count[a] * found.count[b] / np.maximum(found.count[a] + found.count[b], 1)
    squares = (found.mean[a] - found.mean[b]) ** 2 * size / variance
    top = np.argpartition(squares, -min(TOP_FEATURES, len(squares)))[-TOP_FEATURES:]
    p = np.sort(2 * stdtr(freedom[top], -np.sqrt(squares[top])))
    return float((p * tests / np.arange(1, len(p) + 1)).min())


def _merged(found: Moments, pair: list[int]) -> Moments:
    both = Moments(found.count[pair], found.mean[pair], found.squares[pair])
    joined = (both.count.sum(0), both.overall_mean, both.squares.sum(0) + both.between)
    parts = zip((found.count, found.mean, found.squares), joined, strict=True)
    return Moments(*(np.vstack([np.delete(part, pair, 0), row]) for part, row in parts))
