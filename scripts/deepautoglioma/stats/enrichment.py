"""Over-representation of chosen genes in gene sets, when some genes were likelier to be chosen."""

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import gammaln, logit

NEARLY_CERTAIN = 1e-6


def selection_chance(selected: np.ndarray, features: np.ndarray) -> np.ndarray:
    """Estimate each gene's chance of being selected, by isotonic regression on its number of features.

    Parameters
    ----------
    selected : bool array of shape (genes,)
    features : array of shape (genes,)
        How many measured features, such as CpGs, map to each gene.
    """
    _, level, genes = np.unique(features, return_inverse=True, return_counts=True)
    return isotonic_regression(np.bincount(level, selected) / genes, weights=genes).x[level]


def over_representation(
    overlap: np.ndarray, size: np.ndarray, expected: np.ndarray, n_selected: int, n_genes: int
) -> np.ndarray:
    """Test gene sets for over-representation, allowing for genes' unequal chances of selection.

    Genes inside and outside a set are given their average odds, and the number selected is held fixed:
    Fisher's noncentral hypergeometric distribution. With equal chances this is the plain hypergeometric test.
    SciPy's `nchypergeom_fisher` is not used because it rounds small p-values to 0, and those are the ones
    that order the sets.

    Parameters
    ----------
    overlap, size : int arrays of shape (sets,)
        Each set's number of selected genes, and of all genes.
    expected : array of shape (sets,)
        The sum of `selection_chance` over each set's genes.
    n_selected, n_genes : int
        The number of selected genes, and of all genes, in the universe.

    Returns
    -------
    array of shape (sets,)
        The probability of an overlap at least as large.
    """
    inside, outside = expected / size, (n_selected - expected) / np.maximum(n_genes - size, 1)
    inside, outside = np.clip([inside, outside], NEARLY_CERTAIN, 1 - NEARLY_CERTAIN)
    log_odds = logit(inside) - logit(outside)
    p = np.empty(len(size))
    for own_size in np.unique(size):
        sets, others = size == own_size, n_genes - own_size
        hits = np.arange(max(0, n_selected - others), min(own_size, n_selected) + 1)
        log_weight = _log_choose(own_size, hits) + _log_choose(others, n_selected - hits)
        log_weight = log_weight + np.outer(log_odds[sets], hits)
        weight = np.exp(log_weight - log_weight.max(axis=1, keepdims=True))
        p[sets] = (weight * (hits >= overlap[sets, None])).sum(axis=1) / weight.sum(axis=1)
    return p


def _log_choose(n: int, k: np.ndarray) -> np.ndarray:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
