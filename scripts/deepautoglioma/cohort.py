"""The data that models are fitted on and applied to."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.names import feature_key
from deepautoglioma.omic_kinds import in_order

OMICS = ("expression", "methylation")
DAYS_PER_UNIT = {"days": 1.0, "months": 365.25 / 12, "years": 365.25}
FEATURES_DIGESTED = 1000
SHARE_FOR_FIRST_TWO, SHARE_FOR_MORE = 0.25, 0.9
"""The least share of the samples so far that must have an omic, for it to join the core omics."""
SHARE_FOR_COMPLETE = 0.5
"""With less of any class left than this, the samples that have every omic would give a skewed score."""


@dataclass(frozen=True)
class Omic:
    """One read-only matrix: its values are on the scale of its kind (see `omic_kinds`)."""

    values: np.ndarray
    """Measured samples × features; float32, C order, NaN where missing. May be a memory map."""
    features: pd.Index
    rows: np.ndarray
    """For each sample of the cohort, its row in `values`, or -1 if it lacks this omic."""
    by_entrez: dict[str, str] = field(default_factory=dict)
    """The feature of each Entrez id, where the file named its rows SYMBOL|entrez. It is not saved."""

    @property
    def present(self) -> np.ndarray:
        """Whether each sample of the cohort has this omic, as booleans of shape (samples,)."""
        return self.rows >= 0

    def columns_of(self, wanted: pd.Index) -> np.ndarray:
        """Each wanted feature's column, however it is spelt; -1 if it is absent.

        Parameters
        ----------
        wanted : Index
            Feature names.
        """
        columns = self.features.get_indexer(wanted)
        if (columns < 0).any():
            columns[columns < 0] = self._by_key.reindex(feature_key(wanted[columns < 0]), fill_value=-1)
        return columns

    @cached_property
    def _by_key(self) -> pd.Series:
        places = pd.Series(np.arange(len(self.features)), feature_key(self.features))
        return places[~places.index.duplicated(keep=False)]


@dataclass(frozen=True)
class Cohort:
    """Samples with their omics and outcomes. Subsets are row indices; the matrices are never copied."""

    samples: pd.DataFrame
    """Indexed by sample id. `patient` always; `label` (text), `time` (days) and `event` (0.0 or 1.0)
    where given, with NaN for unknown values. Time and event are known or unknown together."""
    omics: dict[str, Omic]
    clinical: pd.DataFrame = field(default_factory=pd.DataFrame)
    """Every column of the clinical table as text (NaN for missing), indexed as `samples`."""
    controls: "Cohort | None" = None
    """Samples that are not the tumour, which a model learns to decline. Their `samples` have `patient`,
    `kind` (text) and `normal` (whether that kind is normal tissue, which tumours are diluted with).
    Their omics have features of their own, to be matched by name."""
    run: str = ""
    """Identifies what `prepare` read, so that files of two runs are not mixed. Empty if unknown."""
    selection: dict[str, Any] = field(default_factory=dict)
    """For a model's card: the columns of the `label` and the `end_point`, and the `filters` on patients."""
    batches: pd.DataFrame = field(default_factory=pd.DataFrame)
    """For each omic that has several batches, the name of each sample's (NaN if unknown), indexed as
    `samples`. Empty for new samples, which need none."""

    def __len__(self) -> int:
        return len(self.samples)

    @cached_property
    def scored_omics(self) -> list[str]:
        """The omics of a complete sample: all of them, unless that leaves too few. Then, the core omics."""
        present = {name: omic.present for name, omic in self.omics.items()}
        core = core_omics(present, self.samples)
        kept = _share_of_each_group(self._with(present), self._with(core), self.samples)
        return in_order(present) if kept >= SHARE_FOR_COMPLETE else core

    @property
    def complete(self) -> np.ndarray:
        """Whether each sample has all of `scored_omics`. The others are scored apart from these."""
        return self._with(self.scored_omics)

    @property
    def batch(self) -> pd.Series:
        """Each sample's batch, in the omic that gives most samples one; NaN if it has none."""
        if self.batches.empty:
            return pd.Series(np.nan, self.samples.index, object)
        return self.batches[self.batches.count().idxmax()]

    def _with(self, omics: Iterable[str]) -> np.ndarray:
        return np.all([self.omics[name].present for name in omics], axis=0)


def core_omics(present: dict[str, np.ndarray], samples: pd.DataFrame) -> list[str]:
    """Choose the omics that most samples share. Those samples set a model's mix of classes and its hazards.

    With many omics, the few samples that have all of them are seldom typical of the cohort.

    Parameters
    ----------
    present : dict
        By omic, a mask of the samples that have it.
    samples : DataFrame
        Their outcomes. An omic that nearly all of one class lack is never core.
    """
    core: list[str] = []
    among = np.any(list(present.values()), axis=0)
    for name in in_order(present):
        least = SHARE_FOR_FIRST_TWO if len(core) < 2 else SHARE_FOR_MORE
        share = present[name][among].mean()
        if share >= least and _share_of_each_group(present[name], among, samples) >= least / 2:
            core, among = [*core, name], among & present[name]
    return core or [max(present, key=lambda name: present[name].sum())]


def _share_of_each_group(has: np.ndarray, among: np.ndarray, samples: pd.DataFrame) -> float:
    """The least share that has something, in any class or else among the dead and the living."""
    outcomes = samples.filter(["label", "event"])
    groups = outcomes.iloc[:, 0].to_numpy(object) if len(outcomes.columns) else np.zeros(len(samples))
    return float(np.nan_to_num(pd.Series(has[among]).groupby(groups[among]).mean().min(), nan=1))


def content_digest(cohort: Cohort) -> str:
    """Hash a cohort's samples, outcomes, features, values and controls, to give its `run`.

    For speed, the values of only some evenly spaced features are hashed (see `FEATURES_DIGESTED`).

    Parameters
    ----------
    cohort : Cohort

    Returns
    -------
    str
        Twelve hexadecimal digits, which are equal for equal input.
    """
    digest = hashlib.sha256(cohort.samples.to_csv().encode())
    for name, omic in cohort.omics.items():
        digest.update("\t".join([name, *omic.features]).encode())
        digest.update(omic.values[:, :: max(1, len(omic.features) // FEATURES_DIGESTED)].tobytes())
    if not cohort.batches.empty:  # by number, since a file's name is no part of its content
        digest.update(cohort.batches.apply(lambda names: pd.factorize(names)[0]).to_csv().encode())
    if cohort.controls is not None:
        digest.update(content_digest(cohort.controls).encode())
    return digest.hexdigest()[:12]
