"""Naming the latent features, and saying what each is made of."""

import numpy as np
import pandas as pd

from deepautoglioma.explain import latent_composition
from deepautoglioma.model import Model
from deepautoglioma.stages.extension import latent_names
from deepautoglioma.steps.state import State

LISTED, NAMED = 10, 3


def composition_table(model: Model, state: State) -> pd.DataFrame:
    """Tabulate the `LISTED` leading features of each omic in each latent feature.

    Parameters
    ----------
    model : Model
    state : State
        The training samples, after the encoder.
    """
    table = latent_composition(model, state, LISTED)
    table.insert(0, "latent", np.array(latent_names(np.asarray(state.latent)))[table.pop("number")])
    return table


def made_of(model: Model, state: State) -> pd.Series:
    """Name each latent feature's `NAMED` leading features, as in "high EGFR, low cg00000029 (RBL2)".

    Parameters
    ----------
    model, state
        As for `composition_table`.

    Returns
    -------
    Series
        Indexed by the latent feature's name. A constant one is absent.
    """
    table = composition_table(model, state).groupby("latent").head(NAMED)
    gene = (" (" + table["gene"] + ")").where((table["gene"] != table["feature"]) & (table["gene"] != ""), "")
    return (table["direction"] + " " + table["feature"] + gene).groupby(table["latent"]).agg(", ".join)
