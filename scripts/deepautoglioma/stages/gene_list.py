"""A stage's genes.tsv: every gene that it could have chosen, and whether it did."""

import numpy as np
import pandas as pd

from deepautoglioma.model import Model
from deepautoglioma.result import Table
from deepautoglioma.steps.state import State

PROBE = r"(cg|rs|ch\.)\d"


def gene_list(model: Model, state: State, selected: dict[str, np.ndarray]) -> Table:
    """`selected` has a mask for each omic that was searched. A CpG counts for the genes it is linked to."""
    parts = [pd.DataFrame({"gene": np.empty(0, object), "selected": np.empty(0, bool)})]
    for omic, mask in selected.items():
        columns, genes = _genes_of(model, state, omic)
        parts.append(
            pd.DataFrame({"gene": genes, "selected": mask[columns]})[state.inputs[omic].kept[columns]]
        )
    return by_gene(pd.concat(parts))


def by_gene(features: pd.DataFrame) -> Table:
    """From a row for each feature, with its gene and whether it was selected."""
    genes = features.groupby("gene", as_index=False)["selected"].agg(selected="any", features="size")
    return Table(genes.sort_values("selected", ascending=False, kind="stable"), "Genes, for enrichment.")


def _genes_of(model: Model, state: State, omic: str) -> tuple[np.ndarray, pd.Index]:
    features, pair = state.inputs[omic].features, model.get("pair")
    if omic == "methylation" and pair and pair.links and len(pair.links["cpg"]) and pair.averaged_ is None:
        return pair.links["cpg"], pair.links["genes"][pair.links["gene"]]
    columns = np.flatnonzero(~features.str.match(PROBE))
    return columns, features[columns]
