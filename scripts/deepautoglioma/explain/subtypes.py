"""The features that tell a subtype from every other, and each pair of subtypes apart."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from deepautoglioma.explain.calls import attributions
from deepautoglioma.explain.labels import described, largest, subtypes_of
from deepautoglioma.model import Model
from deepautoglioma.names import feature_key
from deepautoglioma.stats.multiple import fdr
from deepautoglioma.stats.pairwise import Contrasts
from deepautoglioma.steps.differential import class_moments, counts_by_batch, labels_once
from deepautoglioma.steps.state import State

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
    for omic, readable, compared in _by_subtype(model, state):
        found = compared.found
        lacking = found.count.max(1) < 2
        for own in range(len(classes)):
            others = np.delete(np.arange(len(classes)), own)
            others = others[~lacking[others] | lacking[others].all()]
            tested = np.flatnonzero(np.all([compared.may_differ(own, other, FDR) for other in others], 0))
            separation, p = np.stack([compared.between(own, other, tested) for other in others], 1)
            closest = np.abs(separation).argmin(0)
            least = separation[closest, np.arange(len(tested))]
            one_sided = (separation * least > 0).all(0)
            passed = fdr(np.where(one_sided, p.max(0), 1), len(readable)) <= FDR
            _, best = largest(np.abs(least * passed)[None], top)
            nearest, columns = others[closest[best]], readable[tested[best]]
            table = described(model, state, omic, columns, least[best] > 0).assign(
                subtype=classes[own],
                weight=weights[omic].iloc[own].reindex(columns, fill_value=0).to_numpy(float),
                nearest=classes[nearest],
                mean=found.mean[own, tested[best]],
                nearest_mean=found.mean[nearest, tested[best]],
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
    for omic, readable, compared in _by_subtype(model, state):
        for pair, (own, other) in enumerate(combinations(range(len(model.classes)), 2)):
            tested = np.flatnonzero(compared.may_differ(own, other, FDR))
            separation, p = compared.between(own, other, tested)
            rate = fdr(p, len(readable))
            _, best = largest(np.abs(separation * (rate <= FDR))[None], top)
            table = described(model, state, omic, readable[tested[best]], separation[best] > 0).assign(
                subtype=model.classes[own],
                other=model.classes[other],
                mean=compared.found.mean[own, tested[best]],
                other_mean=compared.found.mean[other, tested[best]],
                separation=np.abs(separation[best]),
                p=p[best],
                fdr=rate[best],
            )
            tables.append(table.assign(pair=pair))
    every = pd.concat(tables).sort_values(["pair", "separation"], ascending=[True, False], ignore_index=True)
    return every.assign(test="valid" if state.subtypes is None else "descriptive")[CONTRAST_COLUMNS]


def _by_subtype(model: Model, state: State) -> Iterator[tuple[str, np.ndarray, Contrasts]]:
    """Each omic that the classifier reads, the columns that it could read, and the subtypes' contrasts."""
    classify, codes = model.get("classify"), pd.Index(model.classes).get_indexer(subtypes_of(state))
    for omic in classify.panel(state).columns:
        inputs, labels = state.inputs[omic], labels_once(state, omic, codes)
        columns = np.flatnonzero(inputs.kept)
        if classify.limit_to is not None:
            columns = columns[feature_key(inputs.features[columns]).isin(feature_key(classify.limit_to))]
        found, counts = class_moments(inputs, labels), counts_by_batch(state, omic, labels)
        if counts is not None:
            counts = np.pad(counts, ((0, 0), (0, len(model.classes) - counts.shape[1])))
        yield omic, columns, Contrasts(found.of(columns, len(model.classes)), counts)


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
