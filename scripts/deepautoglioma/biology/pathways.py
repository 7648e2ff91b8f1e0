"""Gene sets that stand high or low in each subtype's, and the risk score's, ranking of all genes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from deepautoglioma.biology.enrichment import LEAST_JACCARD, SEPARATOR, membership
from deepautoglioma.explain import genes_of, subtypes_of
from deepautoglioma.model import Model
from deepautoglioma.names import feature_key
from deepautoglioma.stats.design_effect import of_contrasts
from deepautoglioma.stats.disclosure import MIN_GROUP
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.stats.set_scores import SetTests, compare_sets
from deepautoglioma.steps.differential import counts_by_batch
from deepautoglioma.steps.state import State

COLUMNS = ["ranking", "omic", "gene_set", "direction", "size", "effect", "t", "p", "fdr", "test", "genes"]
RISK = "risk score"
LEADING_GENES = 8
CLIP = 3.0
"""In standard deviations: one outlying patient must not make a set significant."""
FEATURES_AT_ONCE = 20_000


@dataclass(frozen=True)
class Rankings:
    """A linear model of every gene, with a contrast for each ranking."""

    names: list[str]
    used: np.ndarray
    """A mask of the samples, with one for each patient."""
    design: np.ndarray
    contrasts: np.ndarray
    descriptive: bool
    """Whether what is contrasted was made from these same measurements."""
    design_effect: np.ndarray | float = 1
    """By contrast, for the correction of batches."""


def rankings_of(state: State, omic: str, risk: np.ndarray | None) -> list[Rankings]:
    """Set up each subtype against the average of the others, and the slope on the standardised risk score.

    Subtypes with fewer than `MIN_GROUP` patients are left out.

    Parameters
    ----------
    state : State
        The training samples. Discovered subtypes go before known ones.
    omic : str
        Only samples that have it are used.
    risk : array of shape (samples,), or None
    """
    present, subtypes = state.inputs[omic].present, subtypes_of(state)
    used = state.once(present & subtypes.notna().to_numpy())
    used &= (subtypes.map(subtypes[used].value_counts()) >= MIN_GROUP).to_numpy()
    codes, names = pd.factorize(subtypes[used], sort=True)
    found, own = [], np.eye(len(names))
    if len(names) > 1:
        contrasts = own - (1 - own) / (len(names) - 1)
        counts = counts_by_batch(state, omic, np.where(used, names.get_indexer(subtypes), -1))
        effect = 1 if counts is None else of_contrasts(counts, contrasts)
        found.append(Rankings(list(names), used, own[codes], contrasts, state.subtypes is not None, effect))
    if risk is not None and (spread := risk[used := state.once(present)].std()) > 0:
        design = np.column_stack([np.ones(used.sum()), risk[used] / spread])
        found.append(Rankings([RISK], used, design, np.array([[0.0, 1.0]]), descriptive=True))
    return found


def gene_values(
    model: Model, state: State, omic: str, gene_sets: Mapping[str, Sequence[str]]
) -> pd.DataFrame:
    """Average the features of each gene that is in any set, as deviations from their training means.

    Parameters
    ----------
    model : Model
        A CpG counts for the genes that the model links it to.
    state : State
    omic : str
    gene_sets : mapping
        Each set's genes.

    Returns
    -------
    DataFrame of shape (samples, genes)
        A missing value counts as the mean.
    """
    inputs = state.inputs[omic]
    genes = genes_of(model, state, omic, np.flatnonzero(inputs.kept))
    genes = genes[feature_key(genes).isin(feature_key(set(chain(*gene_sets.values()))))]
    _, first, gene = np.unique(feature_key(genes), return_index=True, return_inverse=True)
    shares = csr_array(
        (1 / np.bincount(gene)[gene], (np.arange(len(gene)), gene)), (len(gene), len(first) or 1)
    )
    values = np.zeros((len(state.rows), len(first)))
    for start in range(0, len(gene), FEATURES_AT_ONCE):
        some = slice(start, start + FEATURES_AT_ONCE)
        taken = pd.DataFrame(inputs.take(genes.index.to_numpy()[some]))
        values += np.nan_to_num((taken - taken.mean()).to_numpy()) @ shares[some]
    return pd.DataFrame(values, columns=genes.to_numpy()[first])


def rank_sets(
    values: pd.DataFrame,
    rankings: list[Rankings],
    gene_sets: Mapping[str, Sequence[str]],
    min_size: int,
    max_size: int,
) -> pd.DataFrame:
    """Test every gene set in every ranking, with a false discovery rate that holds in each and over all.

    Parameters
    ----------
    values : DataFrame
        From `gene_values`.
    rankings : list of Rankings
    gene_sets : mapping
        Each set's genes.
    min_size, max_size : int
        The sizes of set to test, counting only the measured genes.

    Returns
    -------
    DataFrame
        `COLUMNS`, with `omic` empty; by ranking, and then with the smallest p first. `genes` are the
        `LEADING_GENES` that go furthest in the set's direction.
    """
    members = membership(feature_key(values.columns), gene_sets)
    size = members.sum(axis=1)
    tested = np.flatnonzero((size >= min_size) & (size <= min(max_size, values.shape[1] - 2)))
    if not len(tested):
        return pd.DataFrame(columns=COLUMNS)
    members, names, tables = members[tested], np.array(list(gene_sets), object)[tested], []
    for group in rankings:
        x = values.to_numpy()[group.used]
        x = ((x - x.mean(0)) / (x.std(0) + 1e-12)).clip(-CLIP, CLIP)
        found = compare_sets(x, group.design, group.contrasts, members, group.design_effect)
        for name, one in zip(group.names, map(SetTests._make, zip(*found, strict=True)), strict=True):
            table = {
                "ranking": name,
                "gene_set": names,
                "direction": np.where(one.effect > 0, "up", "down"),
                "size": size[tested],
                "effect": one.effect,
                "t": one.t,
                "p": one.p,
                "test": "descriptive" if group.descriptive else "valid",
                "genes": _leading_genes(members, one, values.columns.to_numpy()),
            }
            tables.append(pd.DataFrame(table).sort_values("t", key=abs, ascending=False, kind="stable"))
    every = pd.concat(tables, ignore_index=True)
    # Pooling alone would let one ranking's many findings carry another's noise; and descriptive p-values,
    # which are too small, are never pooled with valid ones.
    own, pooled = (every.groupby(key)["p"].transform(fdr) for key in ("ranking", "test"))
    return every.assign(fdr=np.maximum(own, pooled)).reindex(columns=COLUMNS)


def distinct_sets(sets: pd.DataFrame, gene_sets: Mapping[str, Sequence[str]], most: int) -> pd.DataFrame:
    """Take the first sets, passing over any that overlaps an earlier one by `LEAST_JACCARD` or more.

    Parameters
    ----------
    sets : DataFrame
        With `gene_set`.
    gene_sets : mapping
        Each set's genes.
    most : int
        How many to take.
    """
    taken: dict[int, set[str]] = {}
    for row, name in enumerate(sets["gene_set"]):
        if len(taken) == most:
            break
        genes = set(gene_sets[name])
        if all(len(genes & other) < LEAST_JACCARD * len(genes | other) for other in taken.values()):
            taken[row] = genes
    return sets.iloc[list(taken)]


def _leading_genes(members: csr_array, ranking: SetTests, genes: np.ndarray) -> list[str]:
    sets = zip(np.split(members.indices, members.indptr[1:-1]), np.sign(ranking.effect), strict=True)
    return [
        SEPARATOR.join(genes[own[np.argsort(-sign * ranking.gene_effect[own])[:LEADING_GENES]]])
        for own, sign in sets
    ]
