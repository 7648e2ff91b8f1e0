"""Which patients each fit may see, and which it is scored on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

TEST_SHARE = {"holdout": 0.3, "splits": 0.4}


@dataclass(frozen=True)
class Split:
    name: str
    """`cv`, `holdout` or `splits`: the `split` column of metrics.tsv."""
    repeat: int
    fold: int
    """Both count from 1; the hold-out set is fold 0."""
    train: np.ndarray
    test: np.ndarray
    """Row numbers in the cohort. Training rows may lack an omic or the outcome; test rows never do."""


def strata_of(samples: pd.DataFrame, paired: np.ndarray, task: str) -> pd.Series:
    """The label or the event of each sample that can be scored; NaN for the others."""
    if task == "classification":
        return samples["label"].astype(object).where(paired)
    return samples["event"].where(paired & (samples["time"] >= 0))


def make_splits(
    patients: pd.Series, strata: pd.Series, protocol: str, folds: int, repeats: int, seed: int
) -> list[Split]:
    """Stratified splits of the patients who have a stratum, whatever the order of the rows.

    All samples of a patient stay on one side. Samples without a stratum only ever join training.
    The protocol `splits` draws `folds` independent splits for each repeat, and numbers them as repeats.
    """
    patient = patients.astype(str).str.upper().to_numpy()
    scored = strata.notna().to_numpy()
    stratum = strata[scored].astype(str).groupby(patient[scored]).min()

    def split(name: str, repeat: int, fold: int, test: pd.Index, unseen: pd.Index) -> Split:
        tested, hidden = pd.Index(patient).isin(test), pd.Index(patient).isin(unseen)
        return Split(name, repeat, fold, np.flatnonzero(~tested & ~hidden), np.flatnonzero(tested & scored))

    if protocol == "splits":
        repeats *= folds
    splits = []
    for repeat in range(1, repeats + 1):
        line = _lined_up(stratum, np.random.default_rng([seed, repeat]))
        aside = line[_evenly_spaced(len(line), TEST_SHARE.get(protocol, 0.0))]
        if protocol != "splits":
            rest = line[~line.isin(aside)]
            splits += [split("cv", repeat, fold + 1, rest[fold::folds], aside) for fold in range(folds)]
        if protocol != "cv":
            splits.append(split(protocol, repeat, int(protocol == "splits"), aside, aside))
    return splits


def _lined_up(stratum: pd.Series, random: np.random.Generator) -> pd.Index:
    """Patients shuffled within strata, so that every n-th of them is a stratified sample."""
    return stratum.iloc[random.permutation(len(stratum))].sort_values(kind="stable").index


def _evenly_spaced(count: int, share: float) -> np.ndarray:
    return np.diff(np.floor(np.arange(count + 1) * share + 0.5)) > 0
