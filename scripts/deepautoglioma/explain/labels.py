"""What explanations call a feature, its direction and a sample's subtype."""

from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.model import Model
from deepautoglioma.omic_kinds import METHYLATION, Scale, kind_of
from deepautoglioma.steps.state import State

PROBE = r"(cg|rs|ch\.)\d"
DIRECTIONS = {False: ("high", "low"), True: ("present", "absent")}
"""The words for a value above and below the training mean, by whether the omic holds only 0 and 1."""


def subtypes_of(state: State) -> pd.Series:
    """Give each sample's discovered subtype or, if the model has none, its known one (NaN if unknown).

    Parameters
    ----------
    state : State
    """
    known = state.samples.reindex(columns=["label"])["label"].to_numpy(object)
    return pd.Series(known if state.subtypes is None else state.subtypes, dtype=object)


def genes_of(model: Model, state: State, omic: str, columns: np.ndarray) -> pd.Series:
    """Name the genes that some features belong to.

    Parameters
    ----------
    model : Model
    state : State
    omic : str
    columns : int array
        Positions among the omic's features.

    Returns
    -------
    Series
        Genes, indexed by column. A CpG has a row for each gene that Pair linked it to, or none. Any
        other feature stands for itself, since proteins and the like may be named by gene.
    """
    pair = model.get("pair")
    if omic == METHYLATION and pair and pair.links and len(pair.links["cpg"]) and pair.averaged_ is None:
        wanted = np.isin(pair.links["cpg"], columns)
        return pd.Series(pair.links["genes"][pair.links["gene"][wanted]], pair.links["cpg"][wanted])
    names = pd.Series(state.inputs[omic].features[columns], columns, object)
    return names[~names.str.match(PROBE)]


def links_of(model: Model) -> dict[str, Any] | None:
    """Give a model's links from CpGs to genes; None if it has none, or has averaged the CpGs by gene.

    Parameters
    ----------
    model : Model
    """
    pair = model.get("pair")
    links = pair.links if pair and pair.averaged_ is None else None
    return links if links and (len(links["cpg"]) or len(links.get("other_cpg", ()))) else None


def cpg_genes(links: dict[str, Any], columns: np.ndarray) -> np.ndarray:
    """Name the genes of CpGs, as in "EGFR;SEC61G": those whose promoter each is in, or else any other.

    Parameters
    ----------
    links : dict
        From `promoter_links`. Those that 0.2.0 saved are of promoters only.
    columns : int array of shape (n,)
        Positions among the CpGs; they may repeat.
    """
    names = np.full(columns.max(initial=-1) + 1, "", object)
    for kind in ("", "other_") if "other_cpg" in links else ("",):
        wanted = np.isin(links[f"{kind}cpg"], columns)
        genes = links[f"{kind}genes"].to_numpy(object)[links[f"{kind}gene"][wanted]]
        np.add.at(names, links[f"{kind}cpg"][wanted], ";" + genes)
    return np.array([name[1:] for name in names[columns]], object)


def described(model: Model, state: State, omic: str, columns: np.ndarray, high: np.ndarray) -> pd.DataFrame:
    """Make the columns omic, feature, gene and direction, with a row for each of some features.

    Parameters
    ----------
    model : Model
    state : State
    omic : str
    columns : int array of shape (n,)
        Positions among the omic's features; they may repeat.
    high : bool array of shape (n,)
        Which of `DIRECTIONS` each row gets.
    """
    kind, links = kind_of(omic), links_of(model)
    if omic == METHYLATION and links:
        genes = cpg_genes(links, columns)
    else:
        genes = (
            genes_of(model, state, omic, np.unique(columns)).reindex(columns, fill_value="").to_numpy(object)
        )
    return pd.DataFrame(
        {
            "omic": omic,
            "feature": state.inputs[omic].features[columns],
            "gene": genes if kind.standard_names else "",
            "direction": np.where(high, *DIRECTIONS[kind.scale is Scale.BINARY]),
        }
    )


def largest(scores: np.ndarray, top: int) -> tuple[np.ndarray, np.ndarray]:
    """Find the rows and columns of each row's largest positive scores, largest first.

    Parameters
    ----------
    scores : array of shape (rows, features)
    top : int
        The most for each row.
    """
    eligible = scores > 0
    if scores.shape[1] > top:
        eligible &= scores >= np.partition(np.where(eligible, scores, 0), -top, 1)[:, -top, None]
    row, column = np.nonzero(eligible)
    order = np.lexsort([-scores[row, column], row])
    order = order[np.arange(len(row)) - np.searchsorted(row, row) < top]  # ties may have let more in
    return row[order], column[order]
