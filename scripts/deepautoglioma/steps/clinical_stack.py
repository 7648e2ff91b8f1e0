"""Adding clinical features to what the omics predict.

A small, barely penalised regression reads the clinical features and the omics' prediction. It is fitted on
predictions from the inner folds, so that the omics get only the weight that they earn on unseen patients.
There is one regression for each set of features that a sample may have, so a missing value is never guessed.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import softmax

from deepautoglioma.recognition.review import Review
from deepautoglioma.stats.cox import fit_cox
from deepautoglioma.steps.clinical_features import ClinicalFeature, fit_features
from deepautoglioma.steps.state import State

PENALTY = 1.0
BEND_PENALTY = 4.0
FEW = 2
"""Regressions are kept for the sets that have or lack this few features. Up to five features, that is all."""
LEAST_PROBABILITY = 1e-4


@dataclass
class ClinicalStack:
    """The regressions that combine clinical features with a risk or with class probabilities."""

    features: list[ClinicalFeature]
    sets: np.ndarray
    """Regressions × features: those that each reads, largest set first."""
    coef: np.ndarray
    """Regressions × inputs × outputs. The inputs are the omics' terms, the coded features and a constant."""
    bend: float = 0.0
    """The omics' risk may have another slope above this, since it tells less among the worst tumours."""

    @classmethod
    def for_risk(cls, state: State, names: Sequence[str], patients: np.ndarray, risk: np.ndarray) -> Self:
        """Fit Cox models.

        Parameters
        ----------
        state : State
            The training samples.
        names : sequence of str
            The clinical columns.
        patients : bool array of shape (samples,)
            One sample of each patient to learn from.
        risk : ndarray of shape (patients,)
            Their held-out risks by the omics.
        """
        time, event, _ = (part[patients] for part in state.survival())
        bend = float(np.median(risk[event > 0]))

        def fit(x: np.ndarray) -> np.ndarray:
            coef = fit_cox(x, time, event, np.where(np.arange(x.shape[1]) == 1, BEND_PENALTY, PENALTY)).coef
            coef[0] = max(coef[0], 0)
            coef[1] = max(coef[1], -coef[0])  # a higher risk by the omics must never lower the sum
            return np.append(coef, -(x @ coef).mean())[:, None]

        features = fit_features(state, names, patients, state.cohort.selection.get("end_point", ""))
        return cls(features, *_regressions(state, features, patients, _risk_terms(risk, bend), fit), bend)

    @classmethod
    def for_classes(
        cls, state: State, names: Sequence[str], labels: np.ndarray, probabilities: np.ndarray
    ) -> Self:
        """Fit logistic regressions.

        Parameters
        ----------
        state, names
            As for `for_risk`.
        labels : int array of shape (samples,)
            The class numbers of one sample of each patient to learn from, and otherwise -1.
        probabilities : ndarray of shape (patients, classes)
            Their held-out probabilities by the omics.
        """
        from sklearn.linear_model import LogisticRegression

        def fit(x: np.ndarray) -> np.ndarray:
            regression = LogisticRegression(C=1 / PENALTY, max_iter=1000).fit(x, labels[labels >= 0])
            coef = np.vstack([regression.coef_.T, regression.intercept_])
            return coef if coef.shape[1] > 1 else np.hstack([0 * coef, coef])

        features = fit_features(state, names, labels >= 0, state.cohort.selection.get("label", ""))
        return cls(features, *_regressions(state, features, labels >= 0, _class_terms(probabilities), fit))

    def review(self, state: State, review: Review) -> None:
        """Review each feature's values.

        Parameters
        ----------
        state, review
            As for `Step.review`.
        """
        for feature in self.features:
            feature.review(state, review)

    def risk(self, state: State, risk: np.ndarray) -> np.ndarray:
        """Add the samples' clinical features to their risks. One with none keeps its risk.

        Parameters
        ----------
        state : State
        risk : ndarray of shape (samples,)
        """
        combined, any_known = self._apply(state, _risk_terms(risk, self.bend))
        return np.where(any_known, combined[:, 0], risk)

    def probabilities(self, state: State, probabilities: np.ndarray) -> np.ndarray:
        """Add the samples' clinical features to their probabilities. One with none keeps them.

        Parameters
        ----------
        state : State
        probabilities : ndarray of shape (samples, classes)
        """
        logits, any_known = self._apply(state, _class_terms(probabilities))
        return np.where(any_known[:, None], softmax(logits, axis=1), probabilities)

    def effects(self) -> list[np.ndarray]:
        """Give each feature's log hazard ratios, by coded column, in the regression that has them all."""
        widths = [len(feature.centre) for feature in self.features]
        return np.split(self.coef[0, -1 - sum(widths) : -1, 0], np.cumsum(widths)[:-1])

    def _apply(self, state: State, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each sample's outputs by the largest set of features that it has, and whether it has any."""
        coded = [feature.read(state) for feature in self.features]
        known = np.column_stack([~np.isnan(values[:, 0]) for values in coded])
        chosen = (known[:, None] | ~self.sets).all(2).argmax(1)
        x = np.nan_to_num(np.hstack([terms, *coded, np.ones((len(terms), 1))]))
        return np.einsum("si,sio->so", x, self.coef[chosen]), known.any(1)


def _risk_terms(risk: np.ndarray, bend: float) -> np.ndarray:
    return np.column_stack([risk, (risk - bend).clip(0)])


def _class_terms(probabilities: np.ndarray) -> np.ndarray:
    logs = np.log(probabilities.clip(LEAST_PROBABILITY))
    return logs - logs.mean(1, keepdims=True)


def _regressions(
    state: State,
    features: list[ClinicalFeature],
    patients: np.ndarray,
    terms: np.ndarray,
    fit: Callable[[np.ndarray], np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """A stack's sets and coefficients. In training, an unknown value counts as the average."""
    coded, count = [np.nan_to_num(feature.read(state)[patients]) for feature in features], len(features)
    sizes = [size for size in range(count, 0, -1) if min(size, count - size) <= FEW]
    sets = np.array(
        [np.isin(range(count), own) for size in sizes for own in combinations(range(count), size)]
    )
    coef = [
        fit(np.hstack([terms, *(values * used for values, used in zip(coded, own, strict=True))]))
        for own in sets
    ]
    return sets, np.array(coef)
