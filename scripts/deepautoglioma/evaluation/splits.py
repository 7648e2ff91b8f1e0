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
    subset : array of int
        The rows of held-out patients who lack an omic. They are scored apart from `test`.
    """

    name: str
    repeat: int
    fold: int
    train: np.ndarray
    test: np.ndarray
    subset: np.ndarray


def strata_of(samples: pd.DataFrame, among: np.ndarray, task: str) -> pd.Series:
    """Return the label, or the event, of each sample that can be scored; NaN for the others.

    Parameters
    ----------
    samples : pandas.DataFrame
        A cohort's samples.
    among : array of bool, shape (samples,)
        The samples to score, such as the complete ones.
    task : {"classification", "prognosis"}
    """
    if task == "classification":
        return samples["label"].astype(object).where(among)
    return samples["event"].where(among & (samples["time"] >= 0))


def make_splits(
    patients: pd.Series,
    strata: pd.Series,
    protocol: str,
    folds: int,
    repeats: int,
    seed: int,
    subset_strata: pd.Series | None = None,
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
    subset_strata : pandas.Series, optional
        The same for the samples that lack an omic. Their patients, if never tested otherwise, are spread over
        the splits too, which moves no other patient. By default they always train.
    """
    patient = pd.Index(patients.astype(str).str.upper())
    scored = strata.notna().to_numpy()
    subset_strata = (strata if subset_strata is None else subset_strata).mask(patient.isin(patient[scored]))
    apart = subset_strata.notna().to_numpy()
    by_patient = [
        own[known].astype(str).groupby(patient[known]).min()
        for own, known in ((strata, scored), (subset_strata, apart))
    ]

    def split(name: str, repeat: int, fold: int, test: list[pd.Index], unseen: list[pd.Index]) -> Split:
        tested, hidden = (patient.isin(np.concatenate(groups)) for groups in (test, unseen))
        rows = (np.flatnonzero(mask) for mask in (~tested & ~hidden, tested & scored, tested & apart))
        return Split(name, repeat, fold, *rows)

    if protocol == "splits":
        repeats *= folds
    splits = []
    for repeat in range(1, repeats + 1):
        random = np.random.default_rng([seed, repeat])
        orders = [_shuffled_in_strata(stratum, random) for stratum in by_patient]
        set_aside = [order[_evenly_spaced(len(order), TEST_SHARE.get(protocol, 0.0))] for order in orders]
        if protocol != "splits":
            rest = [order[~order.isin(np.concatenate(set_aside))] for order in orders]
            splits += [
                split("cv", repeat, fold + 1, [order[fold::folds] for order in rest], set_aside)
                for fold in range(folds)
            ]
        if protocol != "cv":
            splits.append(split(protocol, repeat, int(protocol == "splits"), set_aside, set_aside))
    return splits


def _shuffled_in_strata(stratum: pd.Series, random: np.random.Generator) -> pd.Index:
    """Patients shuffled within strata, so that every n-th of them is a stratified sample."""
    return stratum.iloc[random.permutation(len(stratum))].sort_values(kind="stable").index


def _evenly_spaced(count: int, share: float) -> np.ndarray:
    return np.diff(np.floor(np.arange(count + 1) * share + 0.5)) > 0
