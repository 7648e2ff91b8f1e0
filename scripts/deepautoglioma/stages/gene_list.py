"""A stage's genes.tsv: every gene that it could have chosen, and whether it did."""

import numpy as np
import pandas as pd

from deepautoglioma.explain import genes_of
from deepautoglioma.model import Model
from deepautoglioma.result import Table
from deepautoglioma.steps.state import State


def gene_list(model: Model, state: State, selected: dict[str, np.ndarray]) -> Table:
    """Tabulate every gene that a stage could have selected, and whether it did.

    Parameters
    ----------
    model : Model
        A CpG counts for the genes that the model links it to.
    state : State
    selected : dict of str to array of bool
        For each omic that was searched, a mask over all its features.
    """
    parts = [pd.DataFrame({"gene": np.empty(0, object), "selected": np.empty(0, bool)})]
    for omic, mask in selected.items():
        genes = genes_of(model, state, omic, np.flatnonzero(state.inputs[omic].kept))
        parts.append(pd.DataFrame({"gene": genes.to_numpy(object), "selected": mask[genes.index]}))
    return by_gene(pd.concat(parts))


def by_gene(features: pd.DataFrame) -> Table:
    """Collapse features to genes: a gene is selected if any of its features is.

    Parameters
    ----------
    features : pandas.DataFrame
        A row for each feature, with `gene` and `selected`.

    Returns
    -------
    Table
        `gene`, `selected` and the number of `features`, with the selected genes first.
    """
    genes = features.groupby("gene", as_index=False)["selected"].agg(selected="any", features="size")
    return Table(genes.sort_values("selected", ascending=False, kind="stable"), "Genes, for enrichment.")
