"""Small tables of text: clinical data, gene lists and the suite's own results."""

from collections import Counter

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.cells import Row
from deepautoglioma.io.text.limits import MAX_TABLE_CELLS
from deepautoglioma.io.text.numbers import MISSING_TEXT
from deepautoglioma.io.text.sheet import Sheet, open_sheet
from deepautoglioma.source import Source


def read_table(source: Source) -> pd.DataFrame:
    """Read a small table as a data frame of text; see `as_frame`.

    Parameters
    ----------
    source : Source
    """
    with open_sheet(source) as sheet:
        return as_frame(sheet.header, table_rows(sheet))


def table_rows(sheet: Sheet) -> list[Row]:
    """Read all the rows of a small table, each as wide as the header.

    Parameters
    ----------
    sheet : Sheet

    Raises
    ------
    InputError
        If the table is too large, or a row has the wrong number of cells.
    """
    width, rows = len(sheet.header), []
    for row in sheet.rows():
        rows.append(row)
        if len(rows) * width > MAX_TABLE_CELLS:
            raise InputError(
                f"{sheet.source}: the table is past the limit of {MAX_TABLE_CELLS:,} cells. "
                "Check that this is the right file, and not an omic's matrix."
            )
    # Some programs drop every trailing empty cell. One short row among full ones is damage.
    trimmed = sum(len(cells) < width for _, cells in rows) > 1 and all(cells[-1] for _, cells in rows)
    for number, cells in rows:
        if len(cells) > width or not trimmed:
            sheet.check_width(number, cells)
    return [(number, sheet.padded(cells)[:width]) for number, cells in rows]


def as_frame(header: list[str], rows: list[Row], unit: str = "line") -> pd.DataFrame:
    """Put rows into a data frame of text, dropping columns that have no name and no content.

    Parameters
    ----------
    header : list of str
    rows : list of Row
        Each as wide as the header.
    unit : str, default 'line'
        What the rows' numbers count: 'column' for a table that was transposed.

    Returns
    -------
    pandas.DataFrame
        NaN for missing. Indexed by where each row is in the file, such as 'line 7'.
    """
    cells = [[np.nan if cell.lower() in MISSING_TEXT else cell for cell in row] for _, row in rows]
    frame = pd.DataFrame(cells, [f"{unit} {number}" for number, _ in rows], _distinct(header), dtype=object)
    return frame.loc[:, [bool(name) for name in header] | frame.notna().any().to_numpy()]


def _distinct(header: list[str]) -> list[str]:
    """Make names unique by adding spaces to duplicates, so that asking for one is reported as ambiguous."""
    names = [name or f"column {at}" for at, name in enumerate(header, 1)]
    totals, seen = Counter(names), Counter[str]()
    for at, name in enumerate(names):
        if totals[name] > 1:
            seen[name] += 1
            names[at] = name + " " * seen[name]
    return names
