"""One omic's tumour fraction, and its values with the excess of normal tissue taken out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort, Omic
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.recognition.dilution import LEAST_FRACTION, Dilution, unmixed
from deepautoglioma.stats.axes import damped
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.state import Inputs, State

FEATURES = 2000
LEAST_PLATFORM_CORRELATION = 0.8
"""Normal tissue that correlates less with the tumours' expression was measured on another platform."""
COMPLETION_PENALTY = 0.02


@dataclass
class Purity:
    """Normal tissue's profile on the model's scale, and the estimate of how much of it a sample holds."""

    normal: np.ndarray
    columns: np.ndarray
    """The features that the estimate reads."""
    dilution: Dilution
    logged: bool

    @classmethod
    def fit(cls, state: State, omic: str, profile: pd.Series) -> Self | None:
        """Learn to estimate purity; None if the normal profile is not comparable, or too like the tumours.

        Parameters
        ----------
        state : State
            The training samples, after Prepare.
        omic : str
        profile : Series
            The mean of normal tissue, by feature, as it was measured.
        """
        inputs, logged = state.inputs[omic], kind_of(omic).scale is Scale.LOG2
        normal = _on_model_scale(state, omic, profile)
        known = np.flatnonzero(inputs.kept & ~np.isnan(normal))
        if len(known) < 2 or (
            logged and not np.corrcoef(normal[known], inputs.mean[known])[0, 1] >= LEAST_PLATFORM_CORRELATION
        ):
            return None
        # Half for where normal tissue differs, and half for how the tumours differ from each other.
        gap = np.abs(normal - inputs.mean)[known] / damped(inputs.spread[known])
        best = [
            known[np.argsort(-score, kind="stable")[: FEATURES // 2]] for score in (gap, inputs.spread[known])
        ]
        columns = np.union1d(*best)
        values, pools = inputs.take(columns)[inputs.present], pools_of(inputs, state.patients)
        once = first_samples(inputs, state.patients)[inputs.present]
        dilution = Dilution.fit(values, once, pools, normal[columns], logged)
        if dilution is None:
            return None
        if len(known) < inputs.kept.sum():
            standard = np.nan_to_num((values - dilution.centre) / dilution.scale)
            pooling = pools.members @ pools.averaging
            weights = pooling.T @ _ridge_weights(pooling @ standard, dilution.contrast[:, 0])
            normal = np.where(np.isnan(normal), _extrapolated(inputs, weights, once, logged), normal)
        return cls(np.where(inputs.kept, normal, 0).astype(np.float32), columns, dilution, logged)

    def undilute(self, inputs: Inputs, comparable: np.ndarray) -> tuple[Inputs, np.ndarray]:
        """The omic with impure samples brought back to a usual purity, and each sample's tumour fraction.

        Parameters
        ----------
        inputs : Inputs
            New samples, after Prepare.
        comparable : bool array of shape (samples,)
            The others are left as they are, and their fraction is NaN.
        """
        fraction = np.where(comparable, self.dilution.fraction(inputs.take(self.columns)), np.nan)
        by_row = np.ones(len(inputs.values), np.float32)
        by_row[inputs.rows[inputs.present]] = self.share_kept(fraction)[inputs.present]

        def correct(values: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> None:
            impure = np.flatnonzero(rows >= 0)[by_row[rows[rows >= 0]] < 1]
            share = by_row[rows[impure], None]
            values[impure] = unmixed(values[impure], self.normal[columns], share, self.logged)

        return replace(inputs, correct=correct), fraction

    def share_kept(self, fraction: np.ndarray) -> np.ndarray:
        """How much of each sample is left when the excess is taken out; 1 for one of usual purity.

        Parameters
        ----------
        fraction : array of shape (samples,)
        """
        return np.fmin(np.maximum(fraction, LEAST_FRACTION) / max(self.dilution.usual, LEAST_FRACTION), 1)


def _on_model_scale(state: State, omic: str, profile: pd.Series) -> np.ndarray:
    measured = Omic(profile.to_numpy(np.float32)[None], profile.index, np.zeros(1, int))
    cohort = Cohort(pd.DataFrame({"patient": ["normal"]}), {omic: measured})
    assert state.preparer
    inputs = state.preparer.transform(State(cohort, np.zeros(1, int))).inputs[omic]
    return inputs.take(np.arange(len(inputs.features)))[0]


def _ridge_weights(rows: np.ndarray, target: np.ndarray) -> np.ndarray:
    """The combination of the rows that comes closest to the target."""
    gram = (rows @ rows.T).astype(float)
    return np.linalg.solve(
        gram + COMPLETION_PENALTY * np.trace(gram) / len(gram) * np.eye(len(gram)), rows @ target
    )


def _extrapolated(inputs: Inputs, weights: np.ndarray, once: np.ndarray, logged: bool) -> np.ndarray:
    """Normal tissue on features that the controls lack, such as most of a 450K array's.

    Tumours differ in purity, so a combination of them matches it on the shared features, and so on the rest.
    """
    total = np.zeros(len(inputs.features), np.float32)
    rows = inputs.rows[inputs.present]
    level = np.zeros_like(total)
    for row, weight, first in zip(rows, weights.astype(np.float32), once, strict=True):
        values = np.where(np.isnan(inputs.values[row]), inputs.mean, inputs.values[row])
        total += weight * values
        level += first * values
    normal = total + (1 - weights.sum()) * level / int(once.sum())
    return normal if logged else normal.clip(0, 1)
