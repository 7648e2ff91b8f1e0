"""Choosing rows of a table by text of the form COLUMN=VALUE,VALUE."""

from collections.abc import Collection

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.outcomes import code
from deepautoglioma.names import matching_columns, suggested


def split_choice(choice: str, columns: Collection[str]) -> tuple[str, list[str]]:
    """Split COLUMN=VALUE,VALUE into the column's name, as typed, and the values.

    Parameters
    ----------
    choice : str
        The user's text.
    columns : collection of str
        The table's columns, since a name may itself hold '='.
    """
    splits = [(choice[:at].strip(), choice[at + 1 :]) for at, letter in enumerate(choice) if letter == "="]
    if not splits or not splits[0][1].strip(", "):
        raise InputError(
            f"The choice of samples '{choice}' must have the form COLUMN=VALUE,VALUE, as in grade=G2,G3."
        )
    name, values = next((pair for pair in splits if matching_columns(columns, pair[0])), splits[0])
    return name, values.split(",")


def among(cells: pd.Series, values: list[str], where: str) -> pd.Series:
    """Which cells hold one of the user's values. A value that no cell holds is refused.

    Parameters
    ----------
    cells : pandas.Series
        A column of text.
    values : list of str
        As split at commas. A value may itself hold commas, and so come in pieces.
    where : str
        Names the file and the column, for messages.
    """
    codes = cells.map(code, na_action="ignore")
    present, wanted, pending = set(codes.dropna()), set(), [value for value in values if value.strip()]
    while pending:
        spans = (end for end in range(len(pending), 0, -1) if code(",".join(pending[:end])) in present)
        if (end := next(spans, None)) is None:
            absent = pending[0].strip()
            remedy = suggested(absent, sorted(set(cells.dropna())))
            raise InputError(f"{where}: no row has the value '{absent}'. {remedy}")
        wanted.add(code(",".join(pending[:end])))
        pending = pending[end:]
    return codes.isin(wanted)
