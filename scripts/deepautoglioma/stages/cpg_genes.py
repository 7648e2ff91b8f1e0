"""The genes of a screen's CpGs. Screens may come before `pair`, so they can be given the annotation too."""

import numpy as np
import pandas as pd

from deepautoglioma.explain.labels import cpg_genes, links_of
from deepautoglioma.io.omics.annotation import read_annotation
from deepautoglioma.omic_kinds import METHYLATION, kind_of
from deepautoglioma.source import Source
from deepautoglioma.stages.extension import Extension
from deepautoglioma.steps.pair import promoter_links


def feature_genes(extension: Extension, annotation: Source | None, omic: str) -> np.ndarray:
    """Give the gene of each of an omic's features; empty where none is known.

    Parameters
    ----------
    extension : Extension
        After its step was added.
    annotation : Source or None
        Without one, CpGs have the genes that the model links them to, if any.
    omic : str
    """
    features, pair = extension.state.inputs[omic].features, extension.model.get("pair")
    if omic != METHYLATION or (pair and pair.averaged_ is not None):
        return (
            features.to_numpy(object) if kind_of(omic).standard_names else np.full(len(features), "", object)
        )
    links = (
        promoter_links(read_annotation(annotation), extension.cohort)
        if annotation
        else links_of(extension.model)
    )
    return cpg_genes(links, np.arange(len(features))) if links else np.full(len(features), "", object)


def with_gene_column(columns: list[str], rows: pd.DataFrame) -> list[str]:
    """Put `gene` after the first of a table's printed columns, if it says anything that `feature` does not.

    Parameters
    ----------
    columns : list of str
    rows : DataFrame
        The printed rows.
    """
    telling = ((rows["gene"] != "") & (rows["gene"] != rows["feature"])).any()
    return [columns[0], "gene", *columns[1:]] if telling else columns
