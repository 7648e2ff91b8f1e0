"""The prognosis chain as an estimator like those of scikit-survival."""

from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_consistent_length

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.errors import InputError
from deepautoglioma.estimators.chain import ChainEstimator, Settings
from deepautoglioma.io.rows import survival_columns
from deepautoglioma.names import suggested
from deepautoglioma.stats.survival import c_index


class SurvivalModel(ChainEstimator):
    """Learn a risk score and survival subtypes: Prepare, Pair, Encode, Survival, Cluster, Risk and Classify.

    X is as for `SubtypeClassifier`. y is a structured array of event and time, as in scikit-survival, or a
    DataFrame with the columns `time` and `event`.

    Parameters
    ----------
    k : int, optional
        The number of subtypes; see `Cluster`. By default it is chosen from the data.
    time_unit : {"days", "months", "years"}, default "days"
        Of y, and of the times given to `predict_survival`.
    latent, budget, omic, annotation, preset, settings, random_state
        As for `SubtypeClassifier`.

    Attributes
    ----------
    subtypes_ : list of str
        From the lowest risk to the highest.
    model_ : Model
    """

    def __init__(
        self,
        k: int | None = None,
        *,
        time_unit: str = "days",
        latent: int | None = None,
        budget: int | None = None,
        omic: str = "expression",
        annotation: Any = None,
        preset: str = "default",
        settings: Settings | None = None,
        random_state: int = 0,
    ) -> None:
        self.k, self.time_unit, self.latent, self.budget, self.omic = k, time_unit, latent, budget, omic
        self.annotation, self.preset, self.settings = annotation, preset, settings
        self.random_state = random_state

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Fit every step.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        y : structured array or DataFrame of length samples
            In the order of X's rows. A sample with unknown survival is left out.
        groups : array of shape (samples,), optional
            Each sample's patient, if a patient can have several.
        """
        if self.time_unit not in DAYS_PER_UNIT:
            raise InputError(
                f"time_unit cannot be '{self.time_unit}'. {suggested(str(self.time_unit), DAYS_PER_UNIT)}"
            )
        cohort = self._read(X, survival_columns(y), groups, time_unit=self.time_unit)
        roles = ("prepare", "pair", "encode", "survival", "cluster", "risk", "classify")
        encode = {"latent": self.latent, "budget": self.budget}
        self._fit(cohort, roles, {"encode": encode, "cluster": {"k": self.k}})
        self.subtypes_ = self.model_.classes
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Give each sample's risk score. Higher is worse.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        """
        return np.asarray(self._scores(X).state.risk, float)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Give probabilities of shape (samples, subtypes), in the order of `subtypes_`.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        """
        return self._scores(X).probabilities.to_numpy(float)

    def predict_survival(self, X: Any, times: Any) -> np.ndarray:
        """Give the probability of being alive, of shape (samples, times), on the training platform.

        Parameters
        ----------
        X : DataFrame, AnnData, MuData or array of shape (samples, features)
        times : array of shape (times,)
            In `time_unit`.
        """
        return self._scores(X).survival(np.asarray(times, float) * DAYS_PER_UNIT[self.time_unit])

    def score(self, X: Any, y: Any) -> float:
        """Give Harrell's C-index, among the samples whose survival is known.

        Parameters
        ----------
        X, y
            As in `fit`.
        """
        risk, (time, event) = self.predict(X), survival_columns(y).values()
        check_consistent_length(risk, time)
        known = (time >= 0) & ~np.isnan(event)
        return c_index(risk[known], time[known], event[known])
