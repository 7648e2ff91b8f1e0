"""Calls for samples: a subtype, or the reason for giving none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.recognition.review import Reason, Review
from deepautoglioma.recognition.survival_level import SurvivalLevel
from deepautoglioma.steps.risk import Risk
from deepautoglioma.steps.state import State

NO_LEVEL = "no chance of survival is given until the model is recalibrated on outcomes from that platform"


@dataclass(frozen=True)
class Prediction:
    """What a model makes of samples. One that it does not recognise has no subtype, probability or risk."""

    state: State
    review: Review
    classes: list[str]
    threshold: float
    risk_step: Risk | None
    withholding: bool = True

    def for_scoring(self) -> Self:
        """The same calls, with every sample's likeliest subtype, risk and survival filled in.

        Cross-validation scores these, so that declining a patient can never raise a score.
        """
        return replace(self, withholding=False)

    @cached_property
    def recognised(self) -> np.ndarray:
        """Whether each sample passed every check. It may still be too uncertain for a call."""
        return ~np.isin(np.arange(len(self.state.rows)), list(self.review.objections))

    @cached_property
    def probabilities(self) -> pd.DataFrame:
        """Samples × classes; no columns without a classifier."""
        if self.state.probabilities is None:
            return pd.DataFrame(index=self.state.samples.index)
        values = np.where(self._shown[:, None], self.state.probabilities, np.nan)
        return pd.DataFrame(values, self.state.samples.index, self.classes)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row for each sample, with the columns that docs/formats.md lists for predictions.tsv.

        A model without a classifier has the nearest subtype, if any, and no probability.
        """
        state, samples = self.state, range(len(self.state.rows))
        table = pd.DataFrame({"sample": state.samples.index, "subtype": "", "probability": np.nan})
        if state.probabilities is not None:
            table["subtype"] = np.array(self.classes, object)[state.probabilities.argmax(1)]
            table["probability"] = state.probabilities.max(1)
        elif state.subtypes is not None:
            table["subtype"] = state.subtypes.astype(object)
        unsure = f"{Reason.LOW_CONFIDENCE}: the probability is under {self.threshold:g}"
        reasons = [
            self.review.explanation(sample) or (unsure if probability < self.threshold else "")
            for sample, probability in enumerate(table["probability"])
        ]
        table["called"] = ["no" if reason else "yes" for reason in reasons]
        table["reason"] = reasons
        table.loc[~self._shown, ["subtype", "probability"]] = "", np.nan
        if state.risk is not None:
            table["risk"] = np.where(self._shown, state.risk.astype(float), np.nan)
        table["note"] = [self._note(sample) for sample in samples]
        for omic, share in state.coverage.items():
            table[f"coverage_{omic}"] = share.astype(float)
        table["tumour_fraction"] = self._tumour_fraction()
        table["resembles"] = [
            self.review.resembles[sample] if self.review.reason(sample) is Reason.CONTROL else ""
            for sample in samples
        ]
        return table

    @cached_property
    def levels(self) -> list[SurvivalLevel | None]:
        """The survival level of each sample's platform; None if it has none, or was not recognised."""
        assert self.risk_step
        if not self.withholding:
            return [self.risk_step.level] * len(self.state.rows)
        found = self.risk_step.levels(self.state, self.review)
        return [level if shown else None for level, shown in zip(found, self._shown, strict=True)]

    def survival(self, days: np.ndarray) -> np.ndarray:
        """Samples × days: the probability of being alive; NaN for a sample without a survival level.

        Parameters
        ----------
        days : array of shape (times,)
        """
        days = np.atleast_1d(days)
        alive = np.full((len(self.levels), len(days)), np.nan)
        for level, samples, risk in self._by_level():
            alive[samples] = level.survival(risk, days)
        return alive

    def survival_table(self, years: Sequence[float] | None = None) -> pd.DataFrame:
        """The columns survival_1y and so on. They are empty at times when too few patients were followed.

        Parameters
        ----------
        years : sequence of float, default the model's times
        """
        assert self.risk_step
        years = years or self.risk_step.times
        table = self.risk_step.level.table(np.full(len(self.levels), np.nan), years)
        for level, samples, risk in self._by_level():
            table.loc[samples] = level.table(risk, years).to_numpy()
        return table

    def _by_level(self) -> Iterator[tuple[SurvivalLevel, np.ndarray, np.ndarray]]:
        """Each level in use, a mask of its samples, and their risks."""
        assert self.state.risk is not None
        for level in {id(level): level for level in self.levels if level}.values():
            samples = np.array([other is level for other in self.levels])
            yield level, samples, self.state.risk[samples]

    @property
    def _shown(self) -> np.ndarray:
        return self.recognised | (not self.withholding)

    def _note(self, sample: int) -> str:
        if not self._shown[sample]:
            return ""
        notes = self.review.notes.get(sample, [])
        return "; ".join([*notes, NO_LEVEL] if self.risk_step and not self.levels[sample] else notes)

    def _tumour_fraction(self) -> np.ndarray:
        """The mean of the omics' estimates. It means nothing for a sample declined for another reason."""
        estimates = pd.DataFrame(self.state.tumour_fraction, range(len(self.state.rows)), dtype=float)
        estimates = estimates.where(pd.DataFrame(self.review.usable).reindex(columns=estimates.columns) == 1)
        meaningful = [self.review.reason(sample) in (None, Reason.IMPURE) for sample in estimates.index]
        return estimates.mean(axis=1).where(meaningful).round(2).to_numpy()
