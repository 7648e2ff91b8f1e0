"""scikit-learn's X and y, whose rows go together by position, for the readers, which match them by id."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData
from mudata import MuData

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.io.containers import as_anndata
from deepautoglioma.io.omics.feature_ids import CPG
from deepautoglioma.io.tables import Tables
from deepautoglioma.omic_kinds import METHYLATION
from deepautoglioma.source import Source


class Rows:
    """The omics in an X, with an id for each row. Its own index may repeat, or hold barcodes of any tissue.

    Parameters
    ----------
    X : DataFrame, AnnData, MuData or array of shape (samples, features)
    omic : str
        The omic of an X that does not name its own. Columns with CpG ids are then methylation.

    Attributes
    ----------
    names : pandas.Index
        X's own names for its rows.
    ids : pandas.Index
        The ids that the readers see: 'row 00', 'row 01' and so on.
    omics : dict of str to list of Source
        As `Tables` has them. Each omic holds only the rows that have a value in it.
    """

    def __init__(self, X: Any, omic: str) -> None:
        self.names, frames = _frames(X, omic)
        width = len(str(len(self.names)))
        self.ids = pd.Index([f"row {at:0{width}}" for at in range(len(self.names))], name="sample id")
        given, measured = {}, np.zeros(len(self.names), bool)
        for name, frame in frames.items():
            source, has = Source(Path(), f"X ({name})"), frame.notna().to_numpy().any(axis=1)
            if has.any():
                given[name] = [Source(Path(), source.name, as_anndata(frame.set_axis(self.ids)[has], source))]
            measured |= has
        if not measured.all():
            raise InputError(f"X: the sample '{self.names[measured.argmin()]}' has no values. Leave it out.")
        self.omics = Tables.of({"omic": given}).omics

    def positions_in(self, cohort: Cohort) -> np.ndarray:
        """Find each row in the cohort that was read from `omics`.

        Parameters
        ----------
        cohort : Cohort
        """
        return np.array([cohort.samples.index.get_loc(sample) for sample in self.ids])


def _frames(X: Any, omic: str) -> tuple[pd.Index, dict[str, pd.DataFrame]]:
    """The names of the rows, and a frame of all of them for each omic."""
    if isinstance(X, MuData):
        return X.obs_names, {name: data.to_df().reindex(X.obs_names) for name, data in X.mod.items()}
    frame = X.to_df() if isinstance(X, AnnData) else X
    if not isinstance(frame, pd.DataFrame):
        if np.ndim(X) != 2:
            raise InputError("X must have a row for each sample and a column for each feature, and be dense.")
        frame = pd.DataFrame(X).add_prefix("feature ")
    if frame.columns.nlevels == 2:
        return frame.index, {str(name): frame[name] for name in frame.columns.unique(0)}
    omics = np.where(frame.columns.map(str).str.match(CPG), METHYLATION, omic)
    return frame.index, {str(name): frame.loc[:, omics == name] for name in np.unique(omics)}


def survival_columns(y: Any) -> dict[str, np.ndarray]:
    """Read `time` and `event`, as floats, from a survival estimator's y.

    Parameters
    ----------
    y : structured array or DataFrame
        With the fields `time` and `event`; or, as in scikit-survival, a boolean event and then a time.
    """
    table = pd.DataFrame(y)
    if table.shape[1] == 2 and pd.api.types.is_bool_dtype(table.dtypes.iloc[0]):
        table = table.set_axis(["event", "time"], axis=1)
    if not {"time", "event"} <= set(table) or not table["event"].dropna().isin([0, 1]).all():
        raise InputError(
            "y does not say who died and when. Give the columns 'time' and 'event' (1 for a death, and "
            "otherwise 0), or scikit-survival's structured array."
        )
    return {name: table[name].to_numpy(float, na_value=np.nan) for name in ("time", "event")}
