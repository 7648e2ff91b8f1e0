"""The features that tell a subtype from every other, and each pair of subtypes apart."""

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from deepautoglioma.explain.calls import attributions
from deepautoglioma.explain.labels import described, largest, subtypes_of
from deepautoglioma.model import Model
from deepautoglioma.names import feature_key
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.stats.pairwise import against_each
from deepautoglioma.steps.differential import counts_by_batch, labels_once
from deepautoglioma.steps.state import State

if TYPE_CHECKING:
    from deepautoglioma.stats.moments import Moments

MARKER_COLUMNS = [
    *("subtype", "omic", "feature", "gene", "direction", "weight"),
    *("nearest", "mean", "nearest_mean", "separation"),
]
CONTRAST_COLUMNS = [
    *("subtype", "other", "omic", "feature", "gene", "direction"),
    *("mean", "other_mean", "separation", "p", "fdr", "test"),
]
FDR = 0.05


def markers(model: Model, state: State, top: int = 25) -> pd.DataFrame:
    """Rank each subtype's markers by their separation from the other subtype that is nearest in each.

    A marker is higher, or lower, than in every other subtype that has the omic. The largest of its Welch
    p-values must pass at a false discovery rate of `FDR`, so a subtype between others has none.

    Parameters
    ----------
    model : Model
        Fitted, with a classifier. Any feature that it could have read may be a marker.
    state : State
        What the model made of its training samples.
    top : int, default 25
        The most features for each subtype and omic.

    Returns
    -------
    DataFrame
        `MARKER_COLUMNS`. `separation` is the size of `Contrast.separation`. `weight` is the feature's share
        of the classifier's positive attribution to the subtype, or 0 if the classifier does not read it.
    """
    classes, weights, tables = np.array(model.classes, object), _weights(model, state), []
    for omic, columns, found, counts in _by_subtype(model, state):
        lacking = found.count.max(1) < 2
        for own in range(len(classes)):
            others = np.delete(np.arange(len(classes)), own)
            others = others[~lacking[others] | lacking[others].all()]
            separation, p = (values[others] for values in against_each(found, own, counts))
            closest = np.abs(separation).argmin(0)
            least = separation[closest, np.arange(len(columns))]
            one_sided = (separation * least > 0).all(0)
            passed = fdr(np.where(one_sided, p.max(0), 1)) <= FDR
            _, best = largest(np.abs(least * passed)[None], top)
            nearest = others[closest[best]]
            table = described(model, state, omic, columns[best], least[best] > 0).assign(
                subtype=classes[own],
                weight=weights[omic].iloc[own].reindex(columns[best], fill_value=0).to_numpy(float),
                nearest=classes[nearest],
                mean=found.mean[own, best],
                nearest_mean=found.mean[nearest, best],
                separation=np.abs(least[best]),
            )
            tables.append(table.assign(number=own))
    every = pd.concat(tables).sort_values(
        ["number", "separation"], ascending=[True, False], ignore_index=True
    )
    return every[MARKER_COLUMNS]


def contrasts(model: Model, state: State, top: int = 50) -> pd.DataFrame:
    """Find the features that best separate each pair of subtypes.

    Parameters
    ----------
    model, state
        As for `markers`.
    top : int, default 50
        The most features for each pair and omic.

    Returns
    -------
    DataFrame
        `CONTRAST_COLUMNS`, of features that pass Welch's test at a false discovery rate of `FDR` over the
        omic's features. `test` is "descriptive" if these measurements formed the subtypes.
    """
    tables = []
    for omic, columns, found, counts in _by_subtype(model, state):
        compared = [against_each(found, own, counts) for own in range(len(model.classes) - 1)]
        for pair, (own, other) in enumerate(combinations(range(len(model.classes)), 2)):
            separation, p = (values[other] for values in compared[own])
            rate = fdr(p)
            _, best = largest(np.abs(separation * (rate <= FDR))[None], top)
            table = described(model, state, omic, columns[best], separation[best] > 0).assign(
                subtype=model.classes[own],
                other=model.classes[other],
                mean=found.mean[own, best],
                other_mean=found.mean[other, best],
                separation=np.abs(separation[best]),
                p=p[best],
                fdr=rate[best],
            )
            tables.append(table.assign(pair=pair))
    every = pd.concat(tables).sort_values(["pair", "separation"], ascending=[True, False], ignore_index=True)
    return every.assign(test="valid" if state.subtypes is None else "descriptive")[CONTRAST_COLUMNS]


def _by_subtype(model: Model, state: State) -> Iterator[tuple[str, np.ndarray, "Moments", np.ndarray | None]]:
    """Each omic that the classifier reads, the columns that it could read, their moments by subtype, and its
    `counts_by_batch`."""
    from deepautoglioma.stats.moments import (  # slow to import, and `predict` does not need it
        Moments,
        moments,
    )

    classify, codes = model.get("classify"), pd.Index(model.classes).get_indexer(subtypes_of(state))
    for omic in classify.panel(state).columns:
        inputs, labels = state.inputs[omic], labels_once(state, omic, codes)
        columns = np.flatnonzero(inputs.kept)
        if classify.limit_to is not None:
            columns = columns[feature_key(inputs.features[columns]).isin(feature_key(classify.limit_to))]
        found = moments(inputs.values, inputs.rows[labels >= 0], labels[labels >= 0])
        absent = ((0, len(model.classes) - len(found.count)), (0, 0))  # subtypes in which nobody has the omic
        padded = Moments(*(np.pad(part[:, columns], absent) for part in vars(found).values()))
        counts = counts_by_batch(state, omic, labels)
        yield omic, columns, padded, None if counts is None else np.pad(counts, absent[::-1])


def _weights(model: Model, state: State) -> dict[str, pd.DataFrame]:
    """By omic, subtypes × the panel's columns: the attributions of each subtype's mean profile."""
    assert state.probabilities is not None
    panel = model.get("classify").panel(state)
    members = (state.probabilities * state.core[:, None]).T.astype(np.float32)
    profiles = {
        name: members @ np.nan_to_num(block) / (members @ ~np.isnan(block) + 1e-9)
        for name, block in panel.read(state).items()
    }
    shares = attributions(model, state, profiles, np.arange(len(model.classes)))
    return {omic: pd.DataFrame(shares[omic], columns=columns) for omic, columns in panel.columns.items()}
