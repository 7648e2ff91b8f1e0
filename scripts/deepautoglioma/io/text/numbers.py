"""Numbers and missing values, as people and portals write them."""

import re
from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd
import polars as pl

from deepautoglioma.errors import InputError

MISSING_TEXT = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "--", "---", "'--", "unknown", "missing"}
    | {"not available", "not applicable", "not reported", "not evaluated", "#value!", "#div/0!", "#num!"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[not reported]", "[unknown]"}
    | {"[discrepancy]", "[completed]", "[pending]", "#ref!", ".", "?"}
)
MISSING_NUMBER = MISSING_TEXT | {"none", "-", "–", "—", "nd", "n.d."}
"""Among words, 'none' and '-' may be real answers."""

CORRECT_IT = "Correct it, or leave the cell empty if the value is unknown."
_NUMBER = re.compile(r"[-+−]?(\d[\d.,' \u00a0\u202f]*|[.,]\d+)([eE][-+]?\d+)?")
_GROUPED = r"[-+−]?[1-9]\d{{0,2}}(?:[{}]\d{{3}})+"
_SPACES = "' \u00a0\u202f"


def is_number(cell: str) -> bool:
    """Whether a cell looks like a number, with either decimal mark and any thousands separators.

    Parameters
    ----------
    cell : str
    """
    return _NUMBER.fullmatch(cell) is not None


def is_text(cell: str) -> bool:
    """Whether a cell is neither a number, an infinity nor a spelling of a missing value.

    Parameters
    ----------
    cell : str
    """
    return not is_number(cell) and cell.lower().lstrip("+-") != "inf" and cell.lower() not in MISSING_NUMBER


def decimal_mark(cells: Iterable[str], where: str) -> str:
    """Infer whether a file's decimal mark is '.' or ','.

    Parameters
    ----------
    cells : iterable of str
        Some of its cells. Those that are not numbers are ignored.
    where : str
        Names the file in messages.

    Raises
    ------
    InputError
        If numbers such as 1,234 or 1.234 could be either fractions or thousands.
    """
    numbers = [cell for cell in cells if is_number(cell)]
    votes = {".": 0, ",": 0}
    unclear: dict[str, str] = {}
    for mark, other in (".,", ",."):
        grouped = re.compile(_GROUPED.format(mark))
        for cell in numbers:
            if mark not in cell or cell.rfind(other) > cell.rfind(mark):
                continue
            if not grouped.fullmatch(cell):
                votes[mark] += 1
            elif cell.count(mark) > 1:
                votes[other] += 1
            else:
                unclear[mark] = cell
    if any(votes.values()) or not unclear:
        return max(votes, key=lambda mark: votes[mark])
    whole = [cell for cell in numbers if cell.isdigit() and cell != "0"]
    may_be_thousands = len(whole) > len(numbers) / 5 and max(map(len, whole)) <= 3
    if "," not in unclear and not may_be_thousands:
        return "."
    # A fraction that keeps its last zero would not stand beside numbers that have no decimals at all.
    if "." not in unclear and may_be_thousands and any("," in cell and cell[-1] == "0" for cell in numbers):
        return "."
    raise InputError(
        f"{where}: '{unclear.get(',') or unclear['.']}' could be a fraction or a number in the thousands. "
        "Save the numbers without thousands separators, with a decimal point and one more decimal place."
    )


def parse_numbers(cells: list[str], mark: str, place: Callable[[int], str]) -> np.ndarray:
    """Convert cells of text to numbers, allowing thousands separators.

    Parameters
    ----------
    cells : list of str
    mark : {'.', ','}
        The decimal mark.
    place : callable
        Takes a position in `cells`, and describes where that cell is in the file, for messages.

    Returns
    -------
    numpy.ndarray of shape (len(cells),)
        Float64, with NaN for missing.

    Raises
    ------
    InputError
        If a cell is neither a number nor missing.
    """
    text = pl.Series(cells, dtype=pl.String)
    numbers = _floats(text, mark)
    odd = numbers.is_null().arg_true()
    if len(odd):
        rest = text.gather(odd)
        missing = rest.str.to_lowercase().is_in(list(MISSING_NUMBER))
        second = _floats(_without_grouping(rest, mark), mark)
        if len(wrong := (second.is_null() & ~missing).arg_true()):
            at = odd[wrong[0]]
            hint = f" (the decimal mark elsewhere is '{mark}')" if is_number(cells[at]) else ""
            raise InputError(f"{place(at)}: '{cells[at][:80]}' is not a number{hint}. {CORRECT_IT}")
        numbers = numbers.scatter(odd, second)
    return numbers.to_numpy(writable=True)


def parse_column(cells: pd.Series, where: str) -> pd.Series:
    """Convert a column of text to floats, inferring its decimal mark. Missing values become NaN.

    Parameters
    ----------
    cells : pandas.Series
        Its index names each cell in messages, as 'line 7' does.
    where : str
        Names the file and the column in messages.
    """
    text = cells.to_numpy(dtype=object, na_value="").tolist()
    numbers = parse_numbers(text, decimal_mark(text, where), lambda at: f"{where}, {cells.index[at]}")
    return pd.Series(numbers, cells.index, name=cells.name)


def _floats(text: pl.Series, mark: str) -> pl.Series:
    """Null for anything but a plain number. Where the decimal mark is a comma, a point is an error."""
    pointed = text if mark == "." else text.str.replace_many([",", "."], [".", "?"])
    return pointed.cast(pl.Float64, strict=False)


def _without_grouping(text: pl.Series, mark: str) -> pl.Series:
    thousands = ("," if mark == "." else ".") + _SPACES
    text = text.str.normalize("NFKC").str.replace_all("−", "-")
    grouped = text.str.contains(f"^{_GROUPED.format(thousands)}(?:[{mark}]\\d*)?$")
    return text.str.replace_all(f"[{thousands}]", "").zip_with(grouped, text)


def with_decimal_points(cells: pd.Series) -> pd.Series:
    """Change decimal commas to points, if a column holds only numbers and the commas are clearly decimal.

    Parameters
    ----------
    cells : pandas.Series
        Text, with NaN for missing.

    Returns
    -------
    pandas.Series
        Still text. Any other column is returned unchanged.
    """
    known = cells.dropna()
    plainly = any("," in cell and not re.fullmatch(_GROUPED.format(","), cell) for cell in known)
    if plainly and all(re.fullmatch(r"-?\d+(,\d+)?", cell) for cell in known):
        return cells.str.replace(",", ".")
    return cells
