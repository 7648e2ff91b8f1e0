"""The genes and CpGs behind a subtype or a call, traced back through the classifier and the autoencoder."""

import numpy as np
import pandas as pd

from deepautoglioma.model import Model
from deepautoglioma.steps.panel import Blocks, side_by_side
from deepautoglioma.steps.state import State

PATH = (0.2, 0.5, 0.8)
"""Points between the average patient and the sample, for integrated gradients."""
PROBE = r"(cg|rs|ch\.)\d"


def markers(model: Model, state: State, top: int = 25) -> pd.DataFrame:
    """subtype, omic, feature, gene, direction and weight: each omic's top features for each subtype."""
    assert state.probabilities is not None
    blocks = model.get("classify").panel(state).read(state)
    members = (state.probabilities * state.paired[:, None]).T.astype(np.float32)
    profiles = {
        name: members @ np.nan_to_num(block) / (members @ ~np.isnan(block) + 1e-9)
        for name, block in blocks.items()
    }
    table = _top_features(model, state, profiles, np.arange(len(model.classes)), top)
    return table.drop(columns=["row", "deviation"])


def explain(model: Model, state: State, top: int = 10) -> pd.DataFrame:
    """sample, subtype, omic, feature, gene, direction, deviation and weight: what speaks most for each
    sample's likeliest subtype, `top` from each omic. `deviation` is the scaled distance from the mean."""
    assert state.probabilities is not None
    blocks = model.get("classify").panel(state).read(state)
    table = _top_features(model, state, blocks, state.probabilities.argmax(1), top)
    table.insert(0, "sample", state.samples.index[table.pop("row")])
    return table


def genes_of(model: Model, state: State, omic: str, columns: np.ndarray) -> pd.Series:
    """Genes, indexed by column. A CpG has a row for each gene that pair linked it to, or none."""
    pair = model.get("pair")
    if omic == "methylation" and pair and pair.links and len(pair.links["cpg"]) and pair.averaged_ is None:
        wanted = np.isin(pair.links["cpg"], columns)
        return pd.Series(pair.links["genes"][pair.links["gene"][wanted]], pair.links["cpg"][wanted])
    names = pd.Series(state.inputs[omic].features[columns], columns, object)
    return names[~names.str.match(PROBE)]


def _top_features(model: Model, state: State, blocks: Blocks, classes: np.ndarray, top: int) -> pd.DataFrame:
    """A feature's weight is its share of all that speaks for the class."""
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
        table = {
            "row": row,
            "subtype": np.array(model.classes, object)[classes[row]],
            "omic": name,
            "feature": state.inputs[name].features[columns[column]],
            "gene": genes.reindex(columns[column], fill_value="").to_numpy(object),
            "direction": np.where(deviation > 0, "high", "low"),
            "deviation": deviation,
            "weight": support[name][row, column] / total[row],
        }
        tables.append(pd.DataFrame(table))
    found = pd.concat(tables).query("weight > 0")
    return found.sort_values(["row", "weight"], ascending=[True, False], kind="stable", ignore_index=True)
