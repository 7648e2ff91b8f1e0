"""The features behind a call, traced back through the classifier and the autoencoder."""

import numpy as np
import pandas as pd

from deepautoglioma.explain.labels import described, largest
from deepautoglioma.model import Model
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.steps.panel import Panel, side_by_side
from deepautoglioma.steps.state import Blocks, Inputs, State

PATH = (0.2, 0.5, 0.8)
"""Points between the average patient and the sample, for integrated gradients."""
SHARED_AXES = 16
"""The leading axes hold what many features share. With more, a feature would begin to predict itself."""
MOST_UNEXPECTED = 2.0
"""In training SDs: a value further than this from what the other features imply is not cited."""


def explain(model: Model, state: State, top: int = 10) -> pd.DataFrame:
    """Find the features that most support each sample's likeliest subtype, by integrated gradients.

    Values that may come from the platform and not the tumour are left out (see `credible_share`).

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
        sample, subtype, omic, feature, gene, direction, deviation (the scaled distance from the training
        mean) and weight (the feature's credible share of all positive attribution to the subtype).
    """
    assert state.probabilities is not None
    panel, classes, tables = model.get("classify").panel(state), state.probabilities.argmax(1), []
    blocks = panel.read(state)
    for omic, weight in attributions(model, state, blocks, classes).items():
        weight = weight * credible_share(panel, omic, blocks[omic], state.inputs[omic])
        row, column = largest(weight, top)
        deviation = blocks[omic][row, column]
        table = described(model, state, omic, panel.columns[omic][column], deviation > 0)
        tables.append(table.assign(deviation=deviation, weight=weight[row, column], row=row))
    found = pd.concat(tables).sort_values(["row", "weight"], ascending=[True, False], ignore_index=True)
    row = found.pop("row").to_numpy()
    found.insert(0, "subtype", np.array(model.classes, object)[classes[row]])
    found.insert(0, "sample", state.samples.index[row])
    return found


def attributions(model: Model, state: State, blocks: Blocks, classes: np.ndarray) -> Blocks:
    """Compute each feature's share of all positive attribution to a class, by integrated gradients.

    Parameters
    ----------
    model : Model
        Fitted, with a classifier.
    state : State
        Supplies the encoder.
    blocks : dict
        By omic, profiles × features of the classifier's panel.
    classes : int array of shape (profiles,)
        The class to explain in each.
    """
    classify = model.get("classify")
    gradients = [
        classify.gradient(state, {name: b * point for name, b in blocks.items()}, classes) for point in PATH
    ]
    support = {name: np.fmax(sum(g[name] for g in gradients) * block, 0) for name, block in blocks.items()}
    total = side_by_side(support).sum(1, keepdims=True) + 1e-12
    return {name: own / total for name, own in support.items()}


def credible_share(panel: Panel, omic: str, block: np.ndarray, inputs: Inputs) -> np.ndarray:
    """Judge how much of each value's distance from the training mean is the tumour's, from 0 to 1.

    A probe that reads background, or nothing, is far from the mean in every sample of its platform, and so
    would lead every explanation. Biology moves many features together. So a value counts only as far as the
    sample's other features imply it, and not at all if it is far from that, or if the gene is barely
    expressed in training. Alterations, such as mutations, count in full.

    Parameters
    ----------
    panel : Panel
    omic : str
    block : array of shape (samples, features)
        The omic's, from `panel.read`.
    inputs : Inputs
        The omic's.
    """
    if inputs.alterations:
        return np.ones_like(block)
    columns, axes, values = panel.columns[omic], panel.axes[omic][:, :SHARED_AXES], np.nan_to_num(block)
    measured = np.isfinite(block).mean(1, keepdims=True).clip(1e-6)
    implied = values @ axes @ axes.T / measured
    credible = np.abs(values - implied) * panel.scale[omic] <= MOST_UNEXPECTED * inputs.spread[columns]
    if kind_of(omic).scale is Scale.LOG2:
        # Arrays cannot tell such genes from background. In centred data none is dropped.
        credible &= (inputs.mean + 2 * inputs.spread)[columns] >= np.median(inputs.mean[inputs.kept])
    return credible * np.divide(implied, values, np.zeros_like(values), where=values != 0).clip(0, 1)
