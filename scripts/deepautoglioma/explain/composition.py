"""What the risk score and the latent features are made of.

A feature's weight is Pratt's measure: its slope, at the average patient, times its covariance with the score,
as a share of the sum over all features. So a feature leads if the score both reads it and follows it.
"""

import numpy as np
import pandas as pd

from deepautoglioma.explain.labels import described, largest
from deepautoglioma.model import Model
from deepautoglioma.steps.panel import Panel, side_by_side, split_by_omic
from deepautoglioma.steps.state import Blocks, State

COLUMNS = ["omic", "feature", "gene", "direction", "weight", "correlation"]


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


def risk_composition(model: Model, state: State, top: int) -> pd.DataFrame:
    """Find the features that make up most of the omics' part of the risk score.

    Parameters
    ----------
    model : Model
        Fitted, with a risk score.
    state : State
        What the model made of its training samples.
    top : int
        The most features of each omic.

    Returns
    -------
    DataFrame
        `COLUMNS`, the largest weight first. `direction` is the one that raises the risk.
    """
    risk = model.get("risk")
    if panel := risk.panel_:
        slopes = split_by_omic(risk.coef_[None], panel.columns)
    else:
        panel, slopes = _through_encoder(state, risk.coef_[None])
    return _composition(model, state, panel, slopes, omics_risk(model, state)[:, None], top)[COLUMNS]


def latent_composition(model: Model, state: State, top: int) -> pd.DataFrame:
    """Find the features that make up most of each latent feature.

    Parameters
    ----------
    model : Model
        Fitted as far as the encoder.
    state : State
        What the model made of its training samples.
    top : int
        The most features of each omic, for each latent feature.

    Returns
    -------
    DataFrame
        `number` (the latent feature's, from 0) and `COLUMNS`. `direction` is the one that raises it.
    """
    assert state.latent is not None
    panel, slopes = _through_encoder(state, np.eye(state.latent.shape[1], dtype=np.float32))
    return _composition(model, state, panel, slopes, state.latent, top)[["number", *COLUMNS]]


def _through_encoder(state: State, directions: np.ndarray) -> tuple[Panel, Blocks]:
    """The encoder's panel, and the slopes on its features of some directions in the latent space."""
    assert state.encoder
    panel = state.encoder.panel_
    average = {name: np.zeros((len(directions), len(own)), np.float32) for name, own in panel.columns.items()}
    return panel, state.encoder.backpropagate(average, directions)


def _composition(
    model: Model, state: State, panel: Panel, slopes: Blocks, scores: np.ndarray, top: int
) -> pd.DataFrame:
    """`slopes` are scores × features, and `scores` are samples × scores."""
    used = state.once(state.core)
    scores, parts, correlations = scores[used] - scores[used].mean(0), {}, {}
    for omic, block in panel.read(state).items():
        known, values = np.isfinite(block[used]), np.nan_to_num(block[used])
        values = (values - values.sum(0) / known.sum(0).clip(1)) * known
        products = scores.T @ values
        parts[omic] = slopes[omic] * products
        correlations[omic] = products / (
            np.sqrt(np.square(scores).T @ known * np.square(values).sum(0)) + 1e-12
        )
    total, tables = np.abs(side_by_side(parts).sum(1)) + 1e-12, []
    for omic, part in parts.items():
        row, column = largest(part, top)
        table = described(model, state, omic, panel.columns[omic][column], slopes[omic][row, column] > 0)
        weight, correlation = part[row, column] / total[row], correlations[omic][row, column]
        tables.append(
            table.assign(number=row, weight=weight.astype(float), correlation=correlation.astype(float))
        )
    return pd.concat(tables).sort_values(["number", "weight"], ascending=[True, False], ignore_index=True)
