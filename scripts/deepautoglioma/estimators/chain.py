"""A chain of steps behind scikit-learn's interface."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.io.cohort.assemble import read_cohort
from deepautoglioma.io.omics.annotation import read_annotation
from deepautoglioma.io.rows import Rows
from deepautoglioma.io.tables import Tables
from deepautoglioma.model import Model
from deepautoglioma.names import listed, suggested
from deepautoglioma.prediction import Prediction
from deepautoglioma.presets import SETTINGS
from deepautoglioma.source import Source
from deepautoglioma.steps.pair import promoter_links

Settings = dict[str, dict[str, Any]]


class ChainEstimator(BaseEstimator):
    """What both estimators share: reading X and y as any tables are read, and fitting a `Model` on them."""

    omic: str
    annotation: Any
    preset: str
    settings: Settings | None
    random_state: int

    def calls(self, X: Any) -> pd.DataFrame:
        """Give each sample a call, or the reason against one, as `deepautoglioma predict` does.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)

        Returns
        -------
        pandas.DataFrame
            Indexed as X is, with the columns of predictions.tsv.
        """
        rows = Rows(X, self.omic)
        return self._predict(rows).table.drop(columns="sample").set_axis(rows.names)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags

    def _read(self, X: Any, outcomes: dict[str, Any], groups: Any, **reading: Any) -> Cohort:
        rows = Rows(X, self.omic)
        columns = outcomes | ({} if groups is None else {"patient": np.asarray(groups)})
        check_consistent_length(rows.names, *columns.values())
        clinical = Source(Path(), "y", pd.DataFrame(columns, rows.ids))
        named: dict[str, Any] = {name: name for name in columns}
        return read_cohort(Tables(omics=rows.omics, clinical=clinical, **named, **reading), True).cohort

    def _fit(self, cohort: Cohort, roles: Sequence[str], main: Settings) -> None:
        """The `main` settings are parameters of their own, which None leaves to `settings` or the preset."""
        settings = self.settings or {}
        if unknown := sorted(set(settings) - set(roles)):
            raise InputError(f"This chain has no step '{unknown[0]}' to set. {suggested(unknown[0], roles)}")
        if self.preset not in SETTINGS:
            raise InputError(f"There is no preset '{self.preset}'. {suggested(self.preset, SETTINGS)}")
        if self.annotation is not None:
            main = main | {"pair": {"links": promoter_links(read_annotation(self.annotation), cohort)}}
        model = Model.start(self.preset, self.random_state)
        for role in roles:
            given = {name: value for name, value in main.get(role, {}).items() if value is not None}
            if twice := sorted(set(given) & set(settings.get(role, {}))):
                raise InputError(f"{twice[0]} is given both by itself and in settings. Give it once.")
            model.steps.append(model.step_from_preset(role, **given, **settings.get(role, {})))
        self.model_ = model.fit(cohort)

    def _predict(self, rows: Rows) -> Prediction:
        check_is_fitted(self)
        cohort = read_cohort(Tables(omics=rows.omics), False).cohort
        return self.model_.predict(cohort, rows.positions_in(cohort))

    def _scores(self, X: Any) -> Prediction:
        prediction = self._predict(Rows(X, self.omic))
        if not any(share.any() for share in prediction.state.coverage.values()):
            raise InputError(
                f"X has none of the model's features, which are of {listed(prediction.state.coverage)}. Name "
                "its omics and features as in fit."
            )
        return prediction.for_scoring()
