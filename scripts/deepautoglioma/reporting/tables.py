"""A result's table as a reader sees it: plain headers, rounded numbers, and no cell left unexplained."""

import math
import re
from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.figures.style import SMALLEST_P
from deepautoglioma.names import joined
from deepautoglioma.reporting.vocabulary import cell_of, header_of, meaning_of_blank
from deepautoglioma.result import Table

DASH = "\N{EN DASH}"
LONGEST_CELL = 200


def readable(table: Table, name: str, blank: str = DASH) -> Table:
    """Put every cell of a table into words, with each interval beside its estimate.

    Parameters
    ----------
    table : Table
        All of its rows and columns are kept, but for columns that are wholly empty.
    name : str
        Its key in the result, which says what its columns mean.
    blank : str, default a dash
        What an empty cell shows. The caption says what that means.
    """
    frame = table.frame.set_axis(list(map(str, table.frame.columns)), axis=1)
    intervals = _intervals(list(frame.columns))
    bounds = [bound for pair in intervals.values() for bound in pair]
    headers, columns, blanks = [], [], dict[str, list[str]]()
    for column, values in frame.drop(columns=bounds).items():
        header, cells = header_of(column, name), [cell_of(text, column, name) for text in _texts(values)]
        if len(cells) and not any(cells):
            continue
        if not all(cells):
            blanks.setdefault(meaning_of_blank(column, name), []).append(header)
        if column in intervals:
            header, cells = f"{header} (95% interval)", _with_intervals(frame[[column, *intervals[column]]])
        headers.append(header)
        columns.append([cell or blank for cell in cells])
    places = {why: f" under {joined(under, 'or')}" * (len(blanks) > 1) for why, under in blanks.items()}
    notes = (f"A dash{place} means that {why}." for why, place in places.items())
    text = pd.DataFrame(list(zip(*columns, strict=True)), columns=headers)
    return Table(text, " ".join([table.caption, *notes]).strip())


def _intervals(columns: list[str]) -> dict[str, tuple[str, str]]:
    """By estimate, its bounds: the two columns that follow it, if they are named as such."""
    return {
        estimate: (low, high)
        for estimate, low, high in zip(columns, columns[1:], columns[2:], strict=False)
        if (low, high) in (("low", "high"), (f"{estimate}_low", f"{estimate}_high"))
    }


def _with_intervals(rows: pd.DataFrame) -> list[str]:
    numbers = rows.to_numpy(float, na_value=np.nan)
    is_ratio = str(rows.columns[0]).startswith("hazard_ratio")
    cells = []
    for value, low, high in numbers:
        if np.isnan([low, high]).any():
            cells.append(_number(value))
            continue
        estimate, *ends = (_number(x) if is_ratio else f"{x:z.3f}" for x in (value, low, high))
        cells.append(f"{estimate} ({' to '.join(ends)})")
    return cells


def _texts(values: pd.Series) -> list[str]:
    counts = pd.api.types.is_float_dtype(values) and values.max() > 1 and not (values.dropna() % 1).any()
    is_p = re.search(r"(^|_)(p|fdr)(_|$)", str(values.name))  # one that underflowed is not really zero
    return [f"<{SMALLEST_P}" if is_p and value == 0 else _text(value, counts) for value in values]


def _text(value: Any, is_count: bool) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value):
        return ""
    if isinstance(value, int | np.integer | float | np.floating):
        return f"{value:,.0f}" if is_count or isinstance(value, int | np.integer) else _number(float(value))
    text = " ".join(str(value).split())
    half = LONGEST_CELL // 2
    return text if len(text) <= LONGEST_CELL else f"{text[:half]}…{text[1 - half :]}"


def _number(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:,.0f}" if 99.95 <= abs(value) < 1e9 else f"{value:#.3g}"
