"""The heat map of a classifier's markers, and the clinical columns that it shows as tracks."""

from contextlib import suppress

import numpy as np
import pandas as pd
from scipy.stats.contingency import chi2_contingency, crosstab

from deepautoglioma import explain
from deepautoglioma.errors import InputError
from deepautoglioma.figures import style
from deepautoglioma.figures.labels import feature_label
from deepautoglioma.figures.markers import heat_map
from deepautoglioma.io.clinical.covariates import typed_covariates
from deepautoglioma.names import joined
from deepautoglioma.omic_kinds import in_order
from deepautoglioma.result import Picture
from deepautoglioma.stages.clinical_comparison import survival_columns
from deepautoglioma.stats.cox_models import is_measurement
from deepautoglioma.steps.state import State

MOST_TRACKS, MOST_LEVELS, MOST_TRIED = 5, 6, 15
LEAST_KNOWN = 0.5
"""The least share of the samples for which a track's column is known."""


def marker_heat_map(markers: pd.DataFrame, state: State, classes: list[str]) -> Picture:
    """Draw markers in the training samples, under the clinical columns that go most with the subtypes.

    Parameters
    ----------
    markers : DataFrame
        With `omic`, `feature` and `gene`.
    state : State
        The training samples.
    classes : list of str
    """
    if markers.empty:
        return style.message_picture("No feature sets a subtype apart from every other.")
    subtypes = explain.subtypes_of(state).to_numpy()
    shown, scores = state.core & pd.Index(subtypes).isin(classes), {}
    for omic in in_order(markers["omic"].unique()):
        inputs, own = state.inputs[omic], markers[markers["omic"] == omic].drop_duplicates("feature")
        labels = list(map(feature_label, own["feature"], own["gene"]))
        values = pd.DataFrame(inputs.take(inputs.features.get_indexer(own["feature"]))[shown])
        scores[omic] = ((values - values.mean()) / values.std()).T.set_axis(labels)
    clinical = state.cohort.clinical.drop(columns=survival_columns(state))
    tracks = clinical_tracks(clinical.reindex(state.samples.index[shown]), subtypes[shown])
    caption = f"Each subtype’s leading markers, in the training samples with {joined(state.core_omics)}"
    if len(tracks.columns):
        caption += ", under the clinical columns that differ most between the subtypes"
    caption += ". They were chosen on these samples, so the pattern is descriptive."
    return style.picture(heat_map(scores, subtypes[shown], classes, tracks), caption)


def clinical_tracks(text: pd.DataFrame, subtypes: np.ndarray) -> pd.DataFrame:
    """Choose the columns that differ most between subtypes, of those that hold numbers or a few groups.

    Parameters
    ----------
    text : DataFrame
        Samples × clinical columns, as text. One that only repeats the subtypes' names is left out.
    subtypes : array of shape (samples,)

    Returns
    -------
    DataFrame
        Up to `MOST_TRACKS` columns, as `typed_covariates` reads them.
    """
    strengths = {
        name: _association(cells, subtypes)
        for name, cells in text.items()
        if cells.notna().mean() >= LEAST_KNOWN and not (cells == subtypes).all()
    }
    tracks: dict[str, pd.Series] = {}
    for name in pd.Series(strengths, dtype=float).dropna().nlargest(MOST_TRIED).index:
        with suppress(InputError):
            values = typed_covariates(text[[name]], [name], "")[name]
            if values.nunique() > 1 and (is_measurement(values) or values.nunique() <= MOST_LEVELS):
                tracks[name] = values
        if len(tracks) == MOST_TRACKS:
            break
    return pd.DataFrame(tracks, text.index)


def _association(cells: pd.Series, subtypes: np.ndarray) -> float:
    """Chi-squared above chance, with numbers cut into quarters; NaN for ids and free text."""
    if cells.nunique() > MOST_LEVELS:
        numbers = pd.to_numeric(cells, errors="coerce")
        if numbers.notna().mean() < LEAST_KNOWN:
            return np.nan
        cells = np.ceil(4 * numbers.rank(pct=True))
    known = cells.notna().to_numpy()
    counts = crosstab(pd.factorize(cells[known])[0], pd.factorize(subtypes[known])[0]).count
    test = chi2_contingency(counts, correction=False)
    return test.statistic - test.dof
