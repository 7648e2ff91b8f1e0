"""Which patients each fit may see, and which it is scored on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

TEST_SHARE = {"holdout": 0.3, "splits": 0.4}


@dataclass(frozen=True)
class Split:
    """One training set with its test set.

    Attributes
    ----------
    name : {"cv", "holdout", "splits"}
        The `split` column of metrics.tsv.
    repeat, fold : int
        Both count from 1; the hold-out set is fold 0.
    train, test : arrays of int
        Rows of the cohort. Training rows may lack an omic or the outcome; test rows never do.
    """

    name: str
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray


def strata_of(samples: pd.DataFrame, paired: np.ndarray, task: str) -> pd.Series:
    """Return the label, or the event, of each sample that can be scored; NaN for the others.

    Parameters
    ----------
    samples : pandas.DataFrame
        A cohort's samples.
    paired : array of bool, shape (samples,)
        Whether each has every omic. Only those can be scored.
    task : {"classification", "prognosis"}
    """
    if task == "classification":
        return samples["label"].astype(object).where(paired)
    return samples["event"].where(paired & (samples["time"] >= 0))


def make_splits(
    patients: pd.Series, strata: pd.Series, protocol: str, folds: int, repeats: int, seed: int
) -> list[Split]:
    """Make stratified splits grouped by patient. The order of the rows does not affect them.

    Parameters
    ----------
    patients : pandas.Series
        Each sample's patient. All samples of a patient stay on one side.
    strata : pandas.Series
        From `strata_of`. A sample with NaN is never tested.
    protocol : {"cv", "holdout", "splits"}
        As for `Design`.
    folds, repeats : int
        "splits" draws `folds * repeats` independent splits, and numbers them as repeats.
    seed : int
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
        order = _shuffled_in_strata(stratum, np.random.default_rng([seed, repeat]))
        set_aside = order[_evenly_spaced(len(order), TEST_SHARE.get(protocol, 0.0))]
        if protocol != "splits":
            rest = order[~order.isin(set_aside)]
            splits += [split("cv", repeat, fold + 1, rest[fold::folds], set_aside) for fold in range(folds)]
        if protocol != "cv":
            splits.append(split(protocol, repeat, int(protocol == "splits"), set_aside, set_aside))
    return splits


def _shuffled_in_strata(stratum: pd.Series, random: np.random.Generator) -> pd.Index:
    """Patients shuffled within strata, so that every n-th of them is a stratified sample."""
    return stratum.iloc[random.permutation(len(stratum))].sort_values(kind="stable").index


def _evenly_spaced(count: int, share: float) -> np.ndarray:
    return np.diff(np.floor(np.arange(count + 1) * share + 0.5)) > 0
