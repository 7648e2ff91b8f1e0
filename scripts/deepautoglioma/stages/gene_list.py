"""A stage's genes.tsv: every gene that it could have chosen, and whether it did."""

from pathlib import PurePath

import numpy as np
import pandas as pd

from deepautoglioma.explain import genes_of
from deepautoglioma.model import Model
from deepautoglioma.result import Table
from deepautoglioma.source import Source
from deepautoglioma.steps.state import State

LISTS = {
    "differential": "those that differ between the subtypes",
    "survival": "those associated with survival",
    "pair": "those that passed every screen, with a promoter CpG that did too where genes were paired",
    "classify": "the subtypes’ markers",
    "drivers": "the methylation-driven genes",
}


def gene_list(stage: str, model: Model, state: State, selected: dict[str, np.ndarray]) -> Table:
    """Tabulate every gene that a stage could have selected, and whether it did.

    Parameters
    ----------
    stage : str
        One of `LISTS`.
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
    return by_gene(stage, pd.concat(parts))


def by_gene(stage: str, features: pd.DataFrame) -> Table:
    """Collapse features to genes: a gene is selected if any of its features is.

    Parameters
    ----------
    stage : str
        One of `LISTS`.
    features : pandas.DataFrame
        A row for each feature, with `gene` and `selected`.

    Returns
    -------
    Table
        `gene`, `selected`, the number of `features` and the `stage`, with the selected genes first.
    """
    genes = features.groupby("gene", as_index=False)["selected"].agg(selected="any", features="size")
    genes = genes.sort_values("selected", ascending=False, kind="stable")
    return Table(genes.assign(stage=stage), "Genes, for enrichment.")


def list_name(genes: pd.DataFrame, source: Source) -> str:
    """Say which list of genes this is, for the report.

    Parameters
    ----------
    genes : pandas.DataFrame
        From `read_genes`.
    source : Source
        Its file, which names a list that no stage wrote.
    """
    stages = set(genes.get("stage", ()))
    known = LISTS.get(stages.pop()) if len(stages) == 1 else None
    name = known or f"those selected in {PurePath(source.name).name}"
    return f"{name} ({genes['selected'].sum():,} of {len(genes):,})"
