"""What the steps of a model have made of some samples so far."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort, core_omics
from deepautoglioma.steps.memo import Memo

Blocks = dict[str, np.ndarray]
"""By omic, samples × features: scaled, centred, and NaN where missing."""
Digest = dict[str, Any]
"""A one-way record of one omic's training samples; see `digests`."""


class Verdict(Enum):
    """How a sample's whole profile compares with the training samples'; see `ProfileCheck`."""

    FAMILIAR = auto()
    OTHER_PLATFORM = auto()
    OTHER_TISSUE = auto()
    UNRECOGNISABLE = auto()


@dataclass(frozen=True)
class Inputs:
    """One omic on the model's scale. Column numbers always refer to the model's `features`."""

    values: np.ndarray
    rows: np.ndarray
    """Each sample's row in `values`; -1 if it lacks the omic."""
    features: pd.Index
    kept: np.ndarray
    """Which features passed the filters."""
    mean: np.ndarray
    spread: np.ndarray
    """Mean and standard deviation in the training samples."""
    columns: np.ndarray | None = None
    """Each feature's column in `values` (-1 if absent), where they are not laid out as in training."""
    correct: Callable[[np.ndarray, np.ndarray, np.ndarray], None] | None = None
    """Changes what `take` gives, in place. It gets the values, their `rows` and the columns asked for."""
    alterations: bool = False
    """Whether the values are departures from a normal genome, such as mutations or copy number. Most are 0,
    so their features share one scale, and a sample need not resemble the others."""

    @cached_property
    def computed(self) -> dict[Any, Any]:
        """What several steps work out from these same values. A changed copy starts with none of it."""
        return {}

    @property
    def present(self) -> np.ndarray:
        """A mask of the samples that have this omic."""
        return self.rows >= 0

    def take(self, columns: np.ndarray) -> np.ndarray:
        """Copy some features for every sample, with NaN for whatever is missing.

        Parameters
        ----------
        columns : int array
            Positions among `features`.

        Returns
        -------
        float32 array of shape (samples, columns)
        """
        asked, columns = columns, columns if self.columns is None else self.columns[columns]
        taken = np.full((len(self.rows), len(columns)), np.nan, np.float32)
        if self.values.shape[1]:
            for sample in np.flatnonzero(self.present):
                self.values[self.rows[sample]].take(columns, out=taken[sample], mode="clip")
        taken[:, columns < 0] = np.nan
        if self.correct:
            self.correct(taken, self.rows, asked)
        return taken


@dataclass(frozen=True)
class Screen:
    """One step's test of one omic's features. It drops none: `selection.choose` makes the choice."""

    passed: np.ndarray
    """A mask of the features that strict selection may keep."""
    rankings: list[np.ndarray]
    """Lists of columns, best first, holding only features that survive FDR control."""


@dataclass(frozen=True)
class State:
    """Some samples of a cohort, with what the steps so far have computed for them.

    Each step returns a copy with more fields filled in.
    """

    cohort: Cohort
    rows: np.ndarray
    """The cohort's samples that this state is about. Every array below follows their order."""
    training: bool = False
    """Whether these are the samples that the model is being fitted on."""
    in_fold: bool = False
    """Whether the model is one fold's, which is scored and never saved."""
    preparer: "_Preparer | None" = None
    inputs: dict[str, Inputs] = field(default_factory=dict)
    scaling: str = "standard"
    scale_by_cohort: bool = False
    tumour_fraction: dict[str, np.ndarray] = field(default_factory=dict)
    share_kept: dict[str, np.ndarray] = field(default_factory=dict)
    """By omic, how much of each sample is left once its excess of normal tissue is taken out."""
    screens: dict[str, dict[str, Screen]] = field(default_factory=dict)
    """By role, then by omic or "latent"."""
    pairs: np.ndarray | None = None
    """Rows of (expression column, methylation column)."""
    encoder: "_Encoder | None" = None
    latent: np.ndarray | None = None
    classes: list[str] = field(default_factory=list)
    subtypes: np.ndarray | None = None
    """The nearest discovered subtype, by name."""
    risk: np.ndarray | None = None
    probabilities: np.ndarray | None = None
    place: np.ndarray | None = None
    """Two coordinates on the classifier's map of the subtypes."""
    coverage: dict[str, np.ndarray] = field(default_factory=dict)
    """By omic, the share of the model's features that each sample has."""
    memo: Memo = field(default_factory=Memo, repr=False)
    """Shared by every copy of this state."""

    @property
    def samples(self) -> pd.DataFrame:
        """These samples' rows of the cohort's sample table."""
        return self.cohort.samples.iloc[self.rows]

    @cached_property
    def core_omics(self) -> list[str]:
        """The model's omics that most of these samples share. It has a meaning for training samples only."""
        return core_omics({name: inputs.present for name, inputs in self.inputs.items()}, self.samples)

    @property
    def core(self) -> np.ndarray:
        """A mask of the samples that have all of the core omics."""
        return np.all([self.inputs[name].present for name in self.core_omics], axis=0)

    @property
    def pattern(self) -> np.ndarray:
        """A number for each combination of the core omics that a sample can have."""
        return np.sum([self.inputs[name].present * 2**i for i, name in enumerate(self.core_omics)], axis=0)

    @property
    def patients(self) -> np.ndarray:
        """A number for each sample's patient."""
        return pd.factorize(self.samples["patient"])[0]

    def once(self, among: np.ndarray, labels: np.ndarray | None = None) -> np.ndarray:
        """One sample for each patient, since a patient's samples are not independent evidence.

        It is their first sample with the core omics or, failing that, their first.

        Parameters
        ----------
        among : ndarray
            A mask of the samples to choose from.
        labels : ndarray, optional
            If given, a patient counts once in each class that they have a sample of.
        """
        order = np.flatnonzero(among)[np.argsort(~self.core[among], kind="stable")]
        keys = pd.DataFrame({"patient": self.patients, "label": 0 if labels is None else labels})
        chosen = np.zeros(len(among), bool)
        chosen[keys.iloc[order].drop_duplicates().index] = True
        return chosen

    def labels(self) -> tuple[list[str], np.ndarray]:
        """The known classes, and each sample's number among them (-1 if unknown)."""
        codes, classes = pd.factorize(self._outcome("label").astype(object), sort=True)
        return [str(name) for name in classes], codes

    def survival(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Time, event, and whether they are known."""
        time, event = (self._outcome(name).to_numpy(float) for name in ("time", "event"))
        return time, event, ~np.isnan(time + event)

    def _outcome(self, column: str) -> pd.Series:
        return self.samples.reindex(columns=[column])[column]


class _Preparer(Protocol):
    """What later steps need of the fitted `Prepare`."""

    def transform(self, state: State) -> State: ...
    def recognise(self, state: State) -> dict[str, list[Verdict]]: ...
    def as_measured(self, state: State, omic: str) -> Inputs: ...


class _Encoder(Protocol):
    """What later steps need of the fitted `Encode`."""

    panel_: Any
    omic_weights_: dict[str, float]

    def encode(self, blocks: Blocks) -> np.ndarray: ...
    def backpropagate(self, blocks: Blocks, gradient: np.ndarray) -> Blocks: ...
