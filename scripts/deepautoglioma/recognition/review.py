"""What the checks found in a set of samples."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np


class Reason(StrEnum):
    """Why a sample gets no call. Where several apply, the first is given."""

    TOO_FEW_FEATURES = "too few features"
    UNRECOGNISABLE = "unrecognisable"
    CONTROL = "not the tumour"
    IMPURE = "too little tumour"
    OTHER_TISSUE = "unrecognisable, as another tissue"
    DISCORDANT = "the omics disagree"
    ATYPICAL = "atypical"
    CONTINUUM = "no distinct subtypes"
    LOW_CONFIDENCE = "low confidence"


@dataclass
class Review:
    """Filled in by each step of a model. Every array has an entry for each sample."""

    usable: dict[str, np.ndarray]
    """By omic, whether the sample has enough of the model's features."""
    other_platform: dict[str, np.ndarray] = field(default_factory=dict)
    objections: dict[int, dict[Reason, list[str]]] = field(default_factory=dict)
    notes: dict[int, list[str]] = field(default_factory=dict)
    resembles: dict[int, str] = field(default_factory=dict)
    """The kind of control, for the samples that are nearer to one than to the tumours."""

    def decline(self, samples: np.ndarray, reason: Reason, detail: Callable[[int], str] | str) -> None:
        """Record a reason to give some samples no call.

        Parameters
        ----------
        samples : bool array
        reason : Reason
        detail : str, or function of a sample's number
            What the user reads after the reason.
        """
        for sample in np.flatnonzero(samples).tolist():
            text = detail if isinstance(detail, str) else detail(sample)
            self.objections.setdefault(sample, {}).setdefault(reason, []).append(text)

    def note(self, samples: np.ndarray, text: str) -> None:
        """Add a remark to some samples, which does not prevent their call.

        Parameters
        ----------
        samples : bool array
        text : str
        """
        for sample in np.flatnonzero(samples).tolist():
            self.notes.setdefault(sample, []).append(text)

    def mark_other_platform(self, samples: np.ndarray, omic: str) -> None:
        """Record that some samples' omic was not measured as the training samples' was.

        Parameters
        ----------
        samples : bool array
        omic : str
        """
        before = self.other_platform.get(omic, np.zeros(len(samples), bool))
        self.other_platform[omic] = before | samples
        text = f"its {omic} seems to come from another platform, so the probability is less certain"
        self.note(samples & ~before, text)

    def reason(self, sample: int) -> Reason | None:
        """The foremost reason against calling a sample; None if there is none.

        Parameters
        ----------
        sample : int
            The sample's position.
        """
        return next((reason for reason in Reason if reason in self.objections.get(sample, ())), None)

    def explanation(self, sample: int) -> str:
        """The foremost reason against calling a sample, as text with its details; empty if there is none.

        Parameters
        ----------
        sample : int
            The sample's position.
        """
        reason = self.reason(sample)
        return f"{reason}: {'; '.join(self.objections[sample][reason])}" if reason else ""

    @property
    def pairs(self) -> np.ndarray:
        """How many pairs of omics each sample has, and so how many chances of a false alarm; at least 1."""
        omics = np.sum(list(self.usable.values()), axis=0)
        return (omics * (omics - 1) // 2).clip(1)

    @property
    def on_other_platform(self) -> np.ndarray:
        """Whether any omic that is used comes from another platform than the training samples' did."""
        flags = [usable & self.other_platform.get(omic, False) for omic, usable in self.usable.items()]
        return np.any(flags, axis=0)
