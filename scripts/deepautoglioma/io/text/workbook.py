"""The table in an Excel workbook, as tab-separated text."""

import csv
import io
import warnings
import zipfile
from itertools import islice
from typing import IO, Any

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.limits import MAX_WORKBOOK_BYTES
from deepautoglioma.names import column_key
from deepautoglioma.source import Source

ROWS_COMPARED = 200


def workbook_text(file: IO[bytes], source: Source, wanted: tuple[str, ...]) -> str:
    """Convert one sheet of an .xlsx workbook to tab-separated text.

    Parameters
    ----------
    file : binary file
        The open workbook.
    source : Source
        Names it in messages.
    wanted : tuple of str
        Names of columns. The visible sheet that has most of them is read. A tie goes to the first sheet that
        is at least half as full as the fullest, so that a cover sheet is skipped.
    """
    import openpyxl

    if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MAX_WORKBOOK_BYTES:
        raise InputError(f"{source}: the workbook is too large to read. Save it as tab-separated text.")
    text = io.StringIO()
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which are not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheet = _chosen([sheet for sheet in book.worksheets if sheet.sheet_state == "visible"], wanted)
            rows = [[_text(cell) for cell in row] for row in sheet.iter_rows()]
    except (KeyError, ValueError, SyntaxError, OSError) as error:
        raise InputError(f"{source}: the workbook is damaged. Save it again, or as text.") from error
    width = max(map(len, rows), default=0)
    csv.writer(text, delimiter="\t").writerows(row + [""] * (width - len(row)) for row in rows)
    return text.getvalue()


def _chosen(sheets: list[Any], wanted: tuple[str, ...]) -> Any:
    found, sizes = [], []
    for sheet in sheets:
        sheet.reset_dimensions()  # some programs state them wrongly, which would cut the table short
        rows = islice(sheet.iter_rows(values_only=True), ROWS_COMPARED)
        cells = [str(cell) for row in rows for cell in row if cell is not None]
        found.append(len(set(map(column_key, wanted)) & set(map(column_key, cells))))
        sizes.append(len(cells))
    return sheets[max(range(len(sheets)), key=lambda at: (found[at], sizes[at] >= max(sizes) / 2))]


def _text(cell: Any) -> str:
    if cell.value is None:
        return ""
    if isinstance(cell.value, int) and set(cell.number_format or "") == {"0"}:
        return str(cell.value).zfill(len(cell.number_format))  # 007, shown so by its format
    return str(cell.value)
