"""Genes whose promoter methylation goes against their expression and differs between subtypes."""

from dataclasses import dataclass
from math import ceil

import numpy as np
import pandas as pd

from deepautoglioma.minimums import MIN_COHORT_SIZE
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION
from deepautoglioma.runtime import in_threads
from deepautoglioma.stats.association import rank_test, spearman
from deepautoglioma.stats.beta_mixture import MAX_STATES, Mixtures, fit_beta_mixtures
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.steps.pair import Pair
from deepautoglioma.steps.state import State

COLUMNS = [
    *("gene", "driver", "cpgs", "spearman_r", "spearman_p", "spearman_fdr", "subtype_p", "subtype_fdr"),
    *("most_methylated", "beta_gap", "states", "state_betas", "state_shares"),
]
GENES_AT_ONCE = 256


@dataclass(frozen=True)
class Promoters:
    """Promoter methylation beside expression, in the patients who have both and a subtype.

    Attributes
    ----------
    genes : pandas.Index
    cpgs : array of shape (genes,)
        How many CpGs each promoter's mean is taken over.
    methylation, expression : arrays of shape (patients, genes)
    subtypes : array of shape (patients,)
    """

    genes: pd.Index
    cpgs: np.ndarray
    methylation: np.ndarray
    expression: np.ndarray
    subtypes: np.ndarray


def promoters(state: State, pair: Pair | None, subtypes: np.ndarray) -> Promoters | None:
    """Gather each gene's mean promoter beta and its expression, from one sample of each patient.

    Parameters
    ----------
    state : State
        The cohort after the model's steps, with expression and methylation.
    pair : Pair or None
        The model's fitted step. Without one, gene-level methylation is matched to expression by name.
    subtypes : array of shape (samples,)
        Missing where a sample has none.

    Returns
    -------
    Promoters or None
        None if no methylation feature is linked to a measured gene.
    """
    pairs = state.pairs if pair else Pair().fit(state, np.random.default_rng(0)).pairs_
    if pairs is None or not len(pairs):
        return None
    expression, methylation = state.inputs[EXPRESSION], state.inputs[METHYLATION]
    columns, gene = np.unique(pairs[:, 0], return_inverse=True)
    genes = expression.features[columns]
    betas = Pair(links={"cpg": pairs[:, 1], "gene": gene, "genes": genes}).promoter_means(methylation)
    # A feature that `pair` averaged stands for several CpGs.
    per_feature = np.ones(len(methylation.features), dtype=np.intp)
    if pair and pair.links and pair.averaged_:
        per_feature = np.bincount(pair.links["gene"])
    cpgs = np.bincount(gene, per_feature[pairs[:, 1]]).astype(int)
    has_both = expression.present & methylation.present
    repeat_of_patient = state.samples["patient"].where(has_both).duplicated().to_numpy()
    used = has_both & pd.notna(subtypes) & ~repeat_of_patient
    return Promoters(genes, cpgs, betas[used], expression.take(columns)[used], subtypes[used].astype(str))


def find_drivers(data: Promoters, correlation: float, alpha: float) -> pd.DataFrame:
    """Find genes whose promoter methylation opposes their expression and differs between subtypes.

    Parameters
    ----------
    data : Promoters
    correlation : float
        A driver's Spearman correlation of methylation with expression is below this.
    alpha : float
        A driver's unadjusted p, in a rank test of methylation between subtypes, is below this.

    Returns
    -------
    pandas.DataFrame
        `COLUMNS` and each subtype's mean beta, for every gene, indexed by its position in `data`. Drivers
        come first, and within each part the most negative correlation.
    """

    def test(genes: np.ndarray) -> np.ndarray:
        betas, levels = data.methylation[:, genes], data.expression[:, genes]
        enough = (~np.isnan(betas + levels)).sum(axis=0) >= MIN_COHORT_SIZE
        return np.where(enough, [*spearman(betas, levels), rank_test(betas, data.subtypes)], np.nan)

    r, r_p, subtype_p = np.hstack(list(in_threads(test, _in_blocks(np.arange(len(data.genes))))))
    means = pd.DataFrame(data.methylation).groupby(data.subtypes).mean().T
    table = pd.DataFrame(
        {
            "gene": data.genes,
            "driver": (r < correlation) & (subtype_p < alpha),
            "cpgs": data.cpgs,
            "spearman_r": r,
            "spearman_p": r_p,
            "spearman_fdr": fdr(r_p),
            "subtype_p": subtype_p,
            "subtype_fdr": fdr(subtype_p),
            "most_methylated": means.dropna(how="all").idxmax(axis=1),
            "beta_gap": means.max(axis=1) - means.min(axis=1),
        }
    )
    table = table.join(_states(data, np.flatnonzero(table["driver"])))
    table = table.join(means.add_prefix("beta_"), rsuffix="_")  # a subtype may be called 'gap'
    return table.sort_values(["driver", "spearman_r"], ascending=[False, True], kind="stable")


def mixtures_of(data: Promoters, genes: np.ndarray) -> Mixtures:
    """Fit a mixture of beta distributions to the promoter methylation of each given gene.

    Parameters
    ----------
    data : Promoters
    genes : array of int
        Positions in `data.genes`; may be empty.
    """
    if not len(genes):
        return Mixtures(*np.empty((3, 0, MAX_STATES)))
    fits = in_threads(lambda block: fit_beta_mixtures(data.methylation[:, block].T), _in_blocks(genes))
    return Mixtures(*np.concatenate(list(fits), axis=1))


def _states(data: Promoters, genes: np.ndarray) -> pd.DataFrame:
    mixtures = mixtures_of(data, genes)

    def formatted(rows: np.ndarray) -> list[str]:
        return [" | ".join(f"{value:.2f}" for value in row if not np.isnan(value)) for row in rows]

    return pd.DataFrame(
        {
            "states": pd.array(mixtures.n_states, dtype="Int64"),
            "state_betas": formatted(mixtures.mean),
            "state_shares": formatted(mixtures.share),
        },
        index=genes,
    )


def _in_blocks(genes: np.ndarray) -> list[np.ndarray]:
    return np.array_split(genes, ceil(len(genes) / GENES_AT_ONCE))
