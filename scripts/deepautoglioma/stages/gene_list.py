"""A stage's genes.tsv: every gene that it could have chosen, and whether it did."""

import numpy as np
import pandas as pd

from deepautoglioma.explain import genes_of
from deepautoglioma.model import Model
from deepautoglioma.result import Table
from deepautoglioma.steps.state import State


def gene_list(model: Model, state: State, selected: dict[str, np.ndarray]) -> Table:
    """`selected` has a mask for each omic that was searched. A CpG counts for the genes it is linked to."""
    parts = [pd.DataFrame({"gene": np.empty(0, object), "selected": np.empty(0, bool)})]
    for omic, mask in selected.items():
        genes = genes_of(model, state, omic, np.flatnonzero(state.inputs[omic].kept))
        parts.append(pd.DataFrame({"gene": genes.to_numpy(object), "selected": mask[genes.index]}))
    return by_gene(pd.concat(parts))


def by_gene(features: pd.DataFrame) -> Table:
    """From a row for each feature, with its gene and whether it was selected."""
    genes = features.groupby("gene", as_index=False)["selected"].agg(selected="any", features="size")
    return Table(genes.sort_values("selected", ascending=False, kind="stable"), "Genes, for enrichment.")
