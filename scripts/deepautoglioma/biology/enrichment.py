"""Gene sets that hold more of a stage's genes than chance would give."""

from collections.abc import Mapping, Sequence
from itertools import chain, combinations

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from deepautoglioma.names import feature_key
from deepautoglioma.stats.enrichment import over_representation, selection_chance
from deepautoglioma.stats.multiple import fdr

COLUMNS = ["gene_set", "size", "overlap", "expected", "fold_enrichment", "p", "fdr", "genes"]
LINK_COLUMNS = ["gene_set", "other_set", "shared", "jaccard"]
LEAST_JACCARD = 0.25
SEPARATOR = ", "


def enrich(
    genes: pd.DataFrame, gene_sets: Mapping[str, Sequence[str]], min_size: int, max_size: int
) -> pd.DataFrame:
    """Test each gene set for over-representation of the selected genes; the smallest p comes first.

    Parameters
    ----------
    genes : pandas.DataFrame
        gene, selected and features of every gene that could have been selected. Those of the `background`
        are compared.
    gene_sets : mapping
        Each set's genes.
    min_size, max_size : int
        The sizes of set to test, counting only genes of the background.
    """
    universe = background(genes, gene_sets)
    members = membership(universe.index, gene_sets)
    size, selected = members.sum(axis=1), universe["selected"].to_numpy()
    tested = np.flatnonzero((size >= min_size) & (size <= max_size))
    if not len(tested):
        return pd.DataFrame(columns=COLUMNS)
    members, size = members[tested], size[tested]
    expected = members @ selection_chance(selected, universe["features"].to_numpy())
    chosen, names = members[:, np.flatnonzero(selected)], universe["gene"].to_numpy()[selected]
    overlap = chosen.sum(axis=1)
    p = over_representation(overlap, size, expected, selected.sum(), len(selected))
    table = pd.DataFrame(
        {
            "gene_set": np.array(list(gene_sets), dtype=object)[tested],
            "size": size,
            "overlap": overlap,
            "expected": expected,
            "fold_enrichment": overlap / np.where(expected > 0, expected, np.nan),
            "p": p,
            "fdr": fdr(p),
            "genes": [
                SEPARATOR.join(names[np.sort(own)]) for own in np.split(chosen.indices, chosen.indptr[1:-1])
            ],
        }
    )
    return table.sort_values(["p", "gene_set"], ignore_index=True)


def background(genes: pd.DataFrame, gene_sets: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Return the genes that are in any gene set, each once: the universe of the test.

    Well-studied genes are both annotated and selected more often, so against all genes every set would look
    enriched.

    Parameters
    ----------
    genes, gene_sets
        As for `enrich`.
    """
    distinct = genes.groupby(feature_key(genes["gene"])).agg(
        {"gene": "first", "selected": "any", "features": "max"}
    )
    return distinct[distinct.index.isin(feature_key(set(chain(*gene_sets.values()))))]


def links(enriched: pd.DataFrame) -> pd.DataFrame:
    """Find the pairs of gene sets whose selected genes overlap by `LEAST_JACCARD` or more.

    Parameters
    ----------
    enriched : pandas.DataFrame
        Rows of the table from `enrich`.

    Returns
    -------
    pandas.DataFrame
        `LINK_COLUMNS`: the edges of an enrichment map.
    """
    chosen = {row.gene_set: set(row.genes.split(SEPARATOR)) for row in enriched.itertuples()}
    pairs = []
    for one, other in combinations(chosen, 2):
        shared = len(chosen[one] & chosen[other])
        jaccard = shared / len(chosen[one] | chosen[other])
        if jaccard >= LEAST_JACCARD:
            pairs.append((one, other, shared, jaccard))
    return pd.DataFrame(pairs, columns=LINK_COLUMNS)


def membership(universe: pd.Index, gene_sets: Mapping[str, Sequence[str]]) -> csr_array:
    """Make a matrix of sets × genes that is True for a member, however often it is listed.

    Parameters
    ----------
    universe : Index
        The `feature_key` of each gene.
    gene_sets : mapping
        Each set's genes.
    """
    codes, spellings = pd.factorize(np.array(list(chain(*gene_sets.values())), dtype=object))
    gene = universe.get_indexer(feature_key(spellings))[codes]
    owner = np.repeat(np.arange(len(gene_sets)), [len(members) for members in gene_sets.values()])
    known = gene >= 0
    return csr_array((known[known], (owner[known], gene[known])), shape=(len(gene_sets), len(universe)))
