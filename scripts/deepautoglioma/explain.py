"""The features behind a subtype or a call, traced back through the classifier and the autoencoder."""

import numpy as np
import pandas as pd

from deepautoglioma.model import Model
from deepautoglioma.omic_kinds import METHYLATION, Scale, kind_of
from deepautoglioma.steps.panel import side_by_side
from deepautoglioma.steps.state import Blocks, State

PATH = (0.2, 0.5, 0.8)
"""Points between the average patient and the sample, for integrated gradients."""
PROBE = r"(cg|rs|ch\.)\d"
DIRECTIONS = {False: ("high", "low"), True: ("present", "absent")}
"""The words for a value above and below the training mean, by whether the omic holds only 0 and 1."""


def markers(model: Model, state: State, top: int = 25) -> pd.DataFrame:
    """Find each subtype's marker features, by integrated gradients on the subtype's mean profile.

    Parameters
    ----------
    model : Model
        Fitted, with a classifier.
    state : State
        What the model made of some samples. Those with the core omics give the mean profiles.
    top : int, default 25
        The most features for each subtype and omic.

    Returns
    -------
    DataFrame
        subtype, omic, feature, gene, direction (one of `DIRECTIONS`) and weight (the feature's share of all
        positive attribution to the subtype).
    """
    assert state.probabilities is not None
    blocks = model.get("classify").panel(state).read(state)
    members = (state.probabilities * state.core[:, None]).T.astype(np.float32)
    profiles = {
        name: members @ np.nan_to_num(block) / (members @ ~np.isnan(block) + 1e-9)
        for name, block in blocks.items()
    }
    table = _top_features(model, state, profiles, np.arange(len(model.classes)), top)
    return table.drop(columns=["row", "deviation"])


def explain(model: Model, state: State, top: int = 10) -> pd.DataFrame:
    """Find the features that most support each sample's likeliest subtype, by integrated gradients.

    Parameters
    ----------
    model : Model
        Fitted, with a classifier.
    state : State
        What the model made of the samples.
    top : int, default 10
        The most features for each sample and omic.

    Returns
    -------
    DataFrame
        The columns of `markers`, with sample and deviation (the scaled distance from the training mean).
    """
    assert state.probabilities is not None
    blocks = model.get("classify").panel(state).read(state)
    table = _top_features(model, state, blocks, state.probabilities.argmax(1), top)
    table.insert(0, "sample", state.samples.index[table.pop("row")])
    return table


def subtypes_of(state: State) -> pd.Series:
    """Give each sample's discovered subtype or, if the model has none, its known one (NaN if unknown).

    Parameters
    ----------
    state : State
    """
    known = state.samples.reindex(columns=["label"])["label"].to_numpy(object)
    return pd.Series(known if state.subtypes is None else state.subtypes, dtype=object)


def omics_risk(model: Model, state: State) -> np.ndarray:
    """Compute the part of each sample's risk score that comes from its omics, up to a constant.

    Parameters
    ----------
    model : Model
        Fitted, with a risk score.
    state : State
        What the model made of the samples.
    """
    risk = model.get("risk")
    if risk.panel_:
        return side_by_side(risk.panel_.filled(risk.panel_.read(state))) @ risk.coef_
    return state.latent @ risk.coef_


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


def _top_features(model: Model, state: State, blocks: Blocks, classes: np.ndarray, top: int) -> pd.DataFrame:
    """A feature's weight is its share of all positive attribution to the class."""
    classify = model.get("classify")
    gradients = [
        classify.gradient(state, {name: b * point for name, b in blocks.items()}, classes) for point in PATH
    ]
    support = {name: np.fmax(sum(g[name] for g in gradients) * block, 0) for name, block in blocks.items()}
    total = side_by_side(support).sum(1) + 1e-12
    tables = []
    for name, columns in classify.panel(state).columns.items():
        best = np.argsort(-support[name], axis=1, kind="stable")[:, :top]
        row, column = np.repeat(np.arange(len(best)), best.shape[1]), best.ravel()
        deviation = blocks[name][row, column]
        genes = genes_of(model, state, name, np.unique(columns[column])).groupby(level=0).agg(";".join)
        kind = kind_of(name)
        table = {
            "row": row,
            "subtype": np.array(model.classes, object)[classes[row]],
            "omic": name,
            "feature": state.inputs[name].features[columns[column]],
            "gene": genes.reindex(columns[column], fill_value="").to_numpy(object)
            if kind.standard_names
            else "",
            "direction": np.where(deviation > 0, *DIRECTIONS[kind.scale is Scale.BINARY]),
            "deviation": deviation,
            "weight": support[name][row, column] / total[row],
        }
        tables.append(pd.DataFrame(table))
    found = pd.concat(tables).query("weight > 0")
    return found.sort_values(["row", "weight"], ascending=[True, False], kind="stable", ignore_index=True)
