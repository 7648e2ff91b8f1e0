"""Clinical columns as variables for tests and Cox models."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.numbers import is_number, is_text, parse_column
from deepautoglioma.io.text.remarks import Remarks
from deepautoglioma.names import counted, find_column, listed, plain

MOST_CODES = 5
"""Numbers with so few values, such as grades 2, 3 and 4, are taken as groups."""
MOST_GROUPS = 30
_UNIT = re.compile(r"(?<=[\d+])\s*(?:years?(?: old)?|yrs?\.?|y|y/?o|%)(?!\w)", re.IGNORECASE)
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_GRADE = re.compile(r"(?:cns\W*)?(?:who\W*)?(?:grade\W*|g)?(\d|i{1,3}|iv)(?:\.0*)?")
_BOUND = re.compile(
    r"(?:[<>]=?|=[<>]|[≤≥]|over|above|under|below|(?:older|younger|more|greater|less) than)\s*([\d.,]+)"
    r"|([\d.,]+)\s*(?:\+|(?:or|and|&) (?:older|over|above|more|greater|younger|under|below|less))",
    re.IGNORECASE,
)


def typed_covariates(clinical: pd.DataFrame, names: Sequence[str], where: object) -> pd.DataFrame:
    """Read clinical columns as measurements or groups.

    Among measurements, a bound such as '>89', '90+' or '<1' is read as its number.

    Parameters
    ----------
    clinical : pandas.DataFrame
        Text, with a row for each sample.
    names : sequence of str
        The columns, in any case or spacing.
    where : object
        Names the table in messages.

    Returns
    -------
    pandas.DataFrame
        Floats for measurements, text for groups and NaN for unknown.

    Raises
    ------
    InputError
        If a column is absent, empty or unreadable.
    """
    return _typed_table(clinical, names, where, Remarks())


def check_covariates(clinical: pd.DataFrame, names: Sequence[str], where: object) -> list[str]:
    """Refuse unusable covariates before anything is trained, and say how the others are read.

    Parameters
    ----------
    clinical : pandas.DataFrame
        Text, with a row for each sample, such as `Cohort.clinical`.
    names : sequence of str
        The columns, in any case or spacing.
    where : object
        Names the user's clinical file in messages.

    Returns
    -------
    list of str
        Sentences for the report, on values that are not read as they are written.

    Raises
    ------
    InputError
        Naming the file, the column and the sample.
    """
    remarks = Remarks()
    _typed_table(clinical, names, where, remarks)
    return remarks.notes


def measurements(cells: pd.Series) -> pd.Series:
    """Read a column that is known to hold measurements, with NaN for any cell that does not.

    Parameters
    ----------
    cells : pandas.Series
        Text, with a row for each sample.
    """
    bare = _without_bounds(cells.dropna().astype(str).str.replace(_UNIT, "", regex=True), Remarks())
    numbers = bare[bare.map(is_number).astype(bool)]
    return parse_column(numbers, f"The clinical table, column '{cells.name}'").reindex(cells.index)


def group_key(cell: object) -> str:
    """Spell a group so that other tables' spellings match it: 'G4', 'WHO IV' and '4.0' all give '4'.

    Parameters
    ----------
    cell : object
    """
    text = plain(str(cell))
    number = _GRADE.fullmatch(text)
    return str(_ROMAN.get(number[1], number[1])) if number else text


def _typed_table(
    clinical: pd.DataFrame, names: Sequence[str], where: object, remarks: Remarks
) -> pd.DataFrame:
    columns = dict.fromkeys(find_column(clinical, name, where) for name in names)
    typed = {name: _typed(clinical[name], f"{where}, column '{name}'", remarks) for name in columns}
    return pd.DataFrame(typed, index=clinical.index)


def _typed(column: pd.Series, where: str, remarks: Remarks) -> pd.Series:
    text = column.astype(object).dropna().astype(str)
    if text.empty:
        raise InputError(f"{where}: no patient has a value. Leave that column out.")
    bare = text.str.replace(_UNIT, "", regex=True)
    spellings = bare.unique()
    n_numbers = sum(map(is_number, spellings))
    if n_numbers > max(MOST_CODES, len(spellings) / 2) or (n_numbers and not any(map(is_text, spellings))):
        values = parse_column(_without_bounds(bare, remarks), where).reindex(column.index)
        if np.isinf(values).any():
            raise InputError(f"{where}, {values.abs().idxmax()}: the value is infinite. Correct it.")
        if values.nunique() > MOST_CODES:
            return values
        return values.astype(object).map("{:.12g}".format, na_action="ignore")
    groups = text.groupby(text.map(plain)).transform(lambda alike: alike.mode()[0])
    if groups.nunique() > MOST_GROUPS:
        raise InputError(
            f"{where}: it has {groups.nunique()} different values, but a covariate must be a number or have "
            f"at most {MOST_GROUPS} groups. Leave it out, or merge some. They include "
            f"{listed(groups.unique(), 3)}."
        )
    return groups.reindex(column.index)


def _without_bounds(text: pd.Series, remarks: Remarks) -> pd.Series:
    """Registries hide the extremes of age, which could identify a patient."""
    numbers = {}
    for cell, count in text.value_counts().sort_index().items():
        if bound := _BOUND.fullmatch(cell):
            numbers[cell] = bound[1] or bound[2]
            remarks.note(
                f"In '{text.name}', '{cell}' was read as {numbers[cell]} ({counted(count, 'sample')})."
            )
    return text.replace(numbers)
