"""Clinical columns as a model's inputs: their coding, and which of them a sample can be read for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.covariates import group_key, measurements, typed_covariates
from deepautoglioma.names import column_key, listed, matching_columns
from deepautoglioma.option_names import option_label
from deepautoglioma.recognition.review import Review
from deepautoglioma.stats.disclosure import MIN_GROUP, to_standard_error
from deepautoglioma.steps.state import State

MOST_FEATURES = 12
CLIP, IMPLAUSIBLE = 4.0, 10.0
"""In training SDs. A value past the second is taken to be in another unit, as an age in days would be."""
UNUSUAL = 2.0
"""In training SDs. A value past this gets a note. If 0 is past it, negatives are codes for unknown."""
QUALIFIERS = re.compile(
    r"who|cns|tumou?r|neoplasm|histologic(al)?|patient|in(?=years)|years?|yrs|(?<=age)y$"
    r"|at(initialpathologic)?diagnosis"
)
"""Words that leave a column's meaning as it is, as in 'WHO grade' and 'Age at diagnosis (years)'."""


@dataclass
class ClinicalFeature:
    """One clinical column, coded as a standardised measurement or as a centred indicator for each group."""

    name: str
    groups: list[str]
    """The `group_key` of each group; empty for a measurement."""
    centre: np.ndarray
    scale: float

    @classmethod
    def fit(cls, column: pd.Series) -> Self:
        """Learn the coding. Groups of very few patients are left out, and later count as unknown.

        Parameters
        ----------
        column : Series
            The training patients' values, from `typed_covariates`.
        """
        known, name = column.dropna(), str(column.name)
        if column.dtype == float:
            values, groups, scale = known.to_numpy()[:, None], [], float(known.std())
        else:
            sizes = (keys := known.map(group_key)).value_counts()
            groups, scale = sorted(sizes.index[sizes >= MIN_GROUP]), 1.0
            if len(groups) < 2:
                raise InputError(
                    f"The clinical feature '{name}' does not have two values of {MIN_GROUP} or more training "
                    "patients each, so nothing can be learnt from it. Leave it out of "
                    f"{option_label('clinical_features')}."
                )
            values = (keys[keys.isin(groups)].to_numpy()[:, None] == groups).astype(float)
        return cls(name, groups, to_standard_error(values.mean(0), values), scale)

    def cells(self, state: State) -> pd.Series:
        """Give the samples' values as they were written; NaN if unknown or if there is no such column.

        Parameters
        ----------
        state : State
        """
        table = state.cohort.clinical
        found = matching_columns(table.columns, self.name) or [
            column for column in table if QUALIFIERS.sub("", column_key(column)) == column_key(self.name)
        ]
        cells = table[found[0]] if len(found) == 1 else pd.Series(dtype=object)
        return cells.reindex(state.samples.index).astype(object)

    def read(self, state: State) -> np.ndarray:
        """Code the samples' values, as samples × columns; NaN for one that is unknown or was never seen.

        Parameters
        ----------
        state : State
        """
        if self.groups:
            keys = self.cells(state).map(group_key, na_action="ignore").to_numpy()
            member = keys[:, None] == np.array(self.groups, object)
            return np.where(member.any(1, keepdims=True), member - self.centre, np.nan)
        values = measurements(self.cells(state)).to_numpy(float)[:, None]
        standard, is_code = (values - self.centre) / self.scale, (values < 0) & (self._usual()[0] > 0)
        return np.where((np.abs(standard) <= IMPLAUSIBLE) & ~is_code, standard.clip(-CLIP, CLIP), np.nan)

    def review(self, state: State, review: Review) -> None:
        """Note each sample whose value could not be used, and why, or is unusual.

        Parameters
        ----------
        state : State
        review : Review
        """
        coded, given = self.read(state)[:, 0], self.cells(state)
        unused = np.isnan(coded)
        if not self.groups:
            low, high = (
                np.format_float_positional(end, 2, fractional=False, trim="-") for end in self._usual()
            )
            for far, side in ((coded < -UNUSUAL, f"under {low}"), (coded > UNUSUAL, f"over {high}")):
                review.note(far, f"few training patients had {self.name} {side}, so the result is less sure")
        review.note(unused & given.isna().to_numpy(), f"its {self.name} is not known, and was not used")
        for value in given[unused].dropna().unique():
            why = (
                "was not seen in training" if self.groups else "is no number in the training patients’ range"
            )
            review.note(
                (given == value).to_numpy(), f"its {self.name}, {listed([value])}, {why}, and was not used"
            )

    def _usual(self) -> np.ndarray:
        return self.centre[0] + UNUSUAL * self.scale * np.array([-1, 1])


def fit_features(
    state: State, names: Sequence[str], patients: np.ndarray, outcome: str
) -> list[ClinicalFeature]:
    """Learn the coding of some clinical columns.

    Parameters
    ----------
    state : State
        The training samples.
    names : sequence of str
        The columns, in any case or spacing.
    patients : bool array of shape (samples,)
        Those to learn from.
    outcome : str
        The columns that the model predicts, as `Cohort.selection` names them. They are refused.
    """
    if len(names) > MOST_FEATURES:
        raise InputError(f"{len(names)} clinical features are too many. Choose at most {MOST_FEATURES}.")
    answers = {column_key(name) for name in (outcome, *re.split(",| and ", outcome))}
    if circular := [name for name in names if column_key(name) in answers]:
        raise InputError(
            f"'{circular[0]}' is what the model predicts, so it cannot be a clinical feature. Leave it out "
            f"of {option_label('clinical_features')}."
        )
    clinical = state.cohort.clinical.reindex(state.samples.index[patients])
    return [
        ClinicalFeature.fit(column)
        for _, column in typed_covariates(clinical, names, "The clinical table").items()
    ]
