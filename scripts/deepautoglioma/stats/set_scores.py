"""A competitive test of gene sets in a whole ranking, with patients and genes both taken as sampled."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtr


class SetTests(NamedTuple):
    """What `compare_sets` found."""

    gene_effect: np.ndarray
    """Contrasts × genes."""
    effect: np.ndarray
    """Contrasts × sets: the mean effect of the set's genes, less that of the other genes."""
    t: np.ndarray
    p: np.ndarray
    """Two-sided."""


def compare_sets(
    values: np.ndarray,
    design: np.ndarray,
    contrasts: np.ndarray,
    members: csr_array,
    design_effect: np.ndarray | float = 1,
) -> SetTests:
    """Test whether each set's genes have larger or smaller effects than the other genes.

    A patient's score for a set is the mean of its genes less the mean of the others. The effect is the
    contrast of these scores, and its variance has two parts:

    - that of the scores' residuals, which holds every correlation between the genes;
    - that of the true effects between genes, by which a set drawn at random would also differ.

    Parameters
    ----------
    values : array of shape (patients, genes)
        Standardised, with no missing value.
    design : array of shape (patients, terms)
        Of full rank, and spanning the intercept.
    contrasts : array of shape (contrasts, terms)
    members : sparse array of shape (sets, genes)
        True for a member. No set may be empty, or hold every gene.
    design_effect : float or array of shape (contrasts,), default 1
        Multiplies the first part of the variance.
    """
    inverse, freedom, genes = np.linalg.pinv(design), len(design) - design.shape[1], values.shape[1]
    weights = contrasts @ inverse

    def fit(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        residual = np.square(columns - design @ (inverse @ columns)).sum(0) / freedom
        return weights @ columns, np.outer(np.square(weights).sum(1) * design_effect, residual)

    size, centred = members.sum(axis=1), values - values.mean(1, keepdims=True)
    per_gene = 1 / size + 1 / (genes - size)
    effect, of_patients = fit((members @ centred.T).T * per_gene)
    gene_effect, noise = fit(centred)
    of_genes = np.outer((gene_effect.var(1, ddof=1) - noise.mean(1)).clip(0), per_gene)
    t = effect / np.sqrt(of_patients + of_genes + 1e-24)
    return SetTests(weights @ values, effect, t, 2 * stdtr(min(freedom, genes - 1), -np.abs(t)))
