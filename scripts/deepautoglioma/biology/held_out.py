"""Calls that were made without the patients' outcomes, joined to those outcomes and to covariates."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deepautoglioma.evaluation.records import first_tests, is_cross_validated, one_per_patient, rank_of
from deepautoglioma.evaluation.splits import make_splits

EXTERNAL_FOLDS, EXTERNAL_REPEATS = 5, 10


@dataclass(frozen=True)
class HeldOut:
    """Held-out calls with their patients' outcomes and covariates.

    Attributes
    ----------
    calls : pandas.DataFrame
        One row a patient: sample, patient, repeat, fold, subtype, risk, time and event.
    tested : pandas.DataFrame
        The rows that `evaluate` or `predict` scored: each patient once in every test set.
    folds : pandas.DataFrame
        The same for the training and test patients of every fold, with their role.
    clinical : pandas.DataFrame
        The covariates, by sample.
    external : bool
        Whether the calls are of new patients, and the folds therefore made here.
    """

    calls: pd.DataFrame
    tested: pd.DataFrame
    folds: pd.DataFrame
    clinical: pd.DataFrame
    external: bool

    @property
    def cross_validated(self) -> bool:
        """Whether the calls come from several folds, whose patients trained each other's models."""
        return is_cross_validated(self.tested)

    @property
    def ranked(self) -> bool:
        """Whether these are survival subtypes, which are numbered in order of risk."""
        return "risk" in self.omic_variables and bool(rank_of(self.calls["subtype"]).notna().all())

    @property
    def covariates(self) -> list[str]:
        """The names of the covariates."""
        return list(self.clinical)

    @property
    def omic_variables(self) -> dict[str, str]:
        """The column of `variables` for "subtype" and, if the model has a risk score, for "risk"."""
        names = ["subtype", "risk"] if self.calls["risk"].notna().all() else ["subtype"]
        return {name: f"{name} (model)" if name in self.clinical else name for name in names}

    def values(self, covariate: str, rows: pd.DataFrame) -> pd.Series:
        """Return one covariate's value for each row, with the rows' index.

        Parameters
        ----------
        covariate : str
        rows : pandas.DataFrame
            Rows of `calls`, `tested` or `folds`.
        """
        return self.clinical[covariate].loc[rows["sample"]].set_axis(rows.index)

    def variables(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the covariates and the `omic_variables` for each row, with the rows' index.

        Parameters
        ----------
        rows : pandas.DataFrame
            Rows of `calls`, `tested` or `folds`.
        """
        own = {column: rows[name] for name, column in self.omic_variables.items()}
        return self.clinical.loc[rows["sample"]].set_axis(rows.index).join(pd.DataFrame(own))

    def complete(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Keep the complete cases: the rows with survival and every variable.

        Parameters
        ----------
        rows : pandas.DataFrame
            Rows of `calls`, `tested` or `folds`.
        """
        return rows[rows["time"].notna() & self.variables(rows).notna().all(axis=1)]


def held_out(calls: pd.DataFrame, samples: pd.DataFrame, clinical: pd.DataFrame) -> HeldOut:
    """Join calls to their patients. A patient counts once, by their first sample in order of id.

    Parameters
    ----------
    calls : pandas.DataFrame
        From `read_calls`.
    samples : pandas.DataFrame
        A cohort's samples.
    clinical : pandas.DataFrame
        The covariates, by sample.
    """
    outcomes = samples.reindex(columns=["patient", "time", "event"]).astype({"time": float, "event": float})
    rows = calls.drop(columns=outcomes.columns, errors="ignore").join(outcomes, on="sample", how="inner")
    rows = one_per_patient(rows.sort_values("sample", kind="stable")).reset_index(drop=True)
    return _from_folds(rows, clinical) if "fold" in rows else _from_predictions(rows, clinical)


def _from_folds(rows: pd.DataFrame, clinical: pd.DataFrame) -> HeldOut:
    # Every fold's risk has a scale of its own: state it in standard deviations of that fold's training rows.
    trained = rows["risk"].where(rows["role"] == "train").groupby([rows["repeat"], rows["fold"]])
    rows = rows.assign(risk=_standardised(rows["risk"], trained.transform("mean"), trained.transform("std")))
    tested = rows[rows["role"] == "test"]
    first = first_tests(tested).sort_index()
    return HeldOut(first.assign(subtype=first["pooled_subtype"]), tested, rows, clinical, external=False)


def _from_predictions(rows: pd.DataFrame, clinical: pd.DataFrame) -> HeldOut:
    rows = rows.assign(
        repeat=0, fold=0, risk=_standardised(rows["risk"], rows["risk"].mean(), rows["risk"].std())
    )
    usable = clinical.loc[rows["sample"]].notna().all(axis=1).to_numpy()
    splits = make_splits(
        rows["patient"], rows["event"].where(usable), "cv", EXTERNAL_FOLDS, EXTERNAL_REPEATS, seed=0
    )
    folds = [
        rows.iloc[part].assign(repeat=split.repeat, fold=split.fold, role=role)
        for split in splits
        for role, part in (("train", split.train), ("test", split.test))
    ]
    return HeldOut(rows, rows, pd.concat(folds, ignore_index=True), clinical, external=True)


def _standardised(risk: pd.Series, mean: pd.Series | float, spread: pd.Series | float) -> pd.Series:
    return (risk - mean) / np.where(np.asarray(spread) > 0, spread, 1.0)
