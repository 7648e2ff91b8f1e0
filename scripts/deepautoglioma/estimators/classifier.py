"""The classification chain as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import column_or_1d

from deepautoglioma.errors import InputError
from deepautoglioma.estimators.chain import ChainEstimator, Settings
from deepautoglioma.steps.classify import Classify


class SubtypeClassifier(ClassifierMixin, ChainEstimator):
    """Learn known subtypes: Prepare, Differential, Pair, Encode and Classify.

    X has a row for each sample. It is a MuData, or a DataFrame whose columns are (omic, feature), or one
    matrix. A sample that lacks an omic has NaN throughout it. `predict` and `predict_proba` answer for every
    sample, so that declining one can never raise a score. For patients, use `calls`, which also checks them.

    Parameters
    ----------
    method : str, optional
        The classifier; see `Classify`. This and the next two follow the preset by default.
    latent : int, optional
        The number of latent features; see `Encode`. A method that reads none is fitted without that step.
    budget : int, optional
        The features kept from each omic; see `Encode`.
    omic : str, default "expression"
        The omic of an X that does not name its own. Columns with CpG ids are then methylation.
    annotation : path or DataFrame, optional
        Links CpGs to genes; see `read_annotation`.
    preset : str, default "default"
        See `Model`.
    settings : dict, optional
        Any other settings, by step, such as {"encode": {"method": "pca"}}.
    random_state : int, default 0

    Attributes
    ----------
    classes_ : ndarray of shape (classes,)
    model_ : Model
        It can be saved with `save_model`, for the command line and Galaxy.
    """

    def __init__(
        self,
        method: str | None = None,
        *,
        latent: int | None = None,
        budget: int | None = None,
        omic: str = "expression",
        annotation: Any = None,
        preset: str = "default",
        settings: Settings | None = None,
        random_state: int = 0,
    ) -> None:
        self.method, self.latent, self.budget, self.omic = method, latent, budget, omic
        self.annotation, self.preset, self.settings = annotation, preset, settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit every step.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        y : array of shape (samples,)
            The subtypes, in the order of X's rows. A sample with none is left out.
        groups : array of shape (samples,), optional
            Each sample's patient, if a patient can have several.
        """
        labels = pd.Series(column_or_1d(y))
        classes = np.unique(labels.dropna())
        cohort = self._read(X, {"label": labels.to_numpy()}, groups)
        if lost := sorted(set(map(str, classes)) - set(cohort.samples["label"])):
            raise InputError(
                f"y: no sample is left of the class '{lost[0]}'. It has no values in X, or its name reads as "
                "missing or as another class. Rename it, or leave its samples out."
            )
        self._fit(cohort, *self._chain())
        self.classes_ = classes
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give calibrated probabilities of shape (samples, classes), in the order of `classes_`.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        """
        probabilities = self._scores(X).probabilities[list(map(str, self.classes_))].to_numpy(float)
        return probabilities / probabilities.sum(axis=1, keepdims=True)  # they were rounded to float32

    def predict(self, X: Any) -> np.ndarray:
        """Give each sample's likeliest subtype.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        """
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _chain(self) -> tuple[list[str], Settings]:
        """A classifier that reads the features themselves needs no encoder, and has a budget of its own."""
        roles = ["prepare", "differential", "pair", "encode", "classify"]
        method = self.method or (self.settings or {}).get("classify", {}).get("method")
        if method is None or "encode" in Classify(method=method).reads():
            encode = {"latent": self.latent, "budget": self.budget}
            return roles, {"encode": encode, "classify": {"method": self.method}}
        if self.latent is not None:
            raise InputError(f"The method {method} reads no latent features. Leave latent out.")
        roles.remove("encode")
        return roles, {"classify": {"method": self.method, "budget": self.budget}}
