"""Lists of genes and CpGs."""

from itertools import islice

import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_ids import CPG, are_cpgs, canonical, share
from deepautoglioma.io.omics.matrix import read_matrix
from deepautoglioma.io.omics.matrix_layout import SYMBOL_COLUMNS
from deepautoglioma.io.text.cells import filled
from deepautoglioma.io.text.limits import MAX_FEATURES
from deepautoglioma.io.text.numbers import is_number
from deepautoglioma.io.text.sheet import Sheet, open_sheet
from deepautoglioma.names import column_key
from deepautoglioma.source import Source

HEADERS = {*SYMBOL_COLUMNS, "genes", "geneid", "feature", "features", "id", "name", "x"}
HEADERS |= {"probe", "probes", "probeid", "cpg", "cpgs", "targetid", "ilmnid"}
_SYMBOL = r"^[A-Z][A-Z0-9.-]+$|^C\d+orf\d+$"


def read_features(source: Source) -> list[str]:
    """Read the names of genes or CpGs from a list, a table's column or a matrix.

    Parameters
    ----------
    source : Source

    Returns
    -------
    list of str
        In `canonical` form and in the file's order, without repeats.
    """
    with open_sheet(source) as sheet:
        names = None if _is_matrix(sheet) else _listed(sheet)
    names = canonical(read_matrix(source).features if names is None else names)
    names = names.filter(names != "")
    if not 0 < len(names) <= MAX_FEATURES:
        raise InputError(f"{source}: give a list of 1 to {MAX_FEATURES:,} genes or CpGs, one on each line.")
    return names.unique(maintain_order=True).to_list()


def _is_matrix(sheet: Sheet) -> bool:
    cells = [cell for _, row in sheet.head[-50:] for cell in row[1:50] if cell]
    return sum(map(is_number, cells)) > 0.8 * len(cells) and len(sheet.header) > 3


def _is_wrapped(sheet: Sheet) -> bool:
    """Whether every cell, whatever its column, reads like a name of one kind."""
    rows = [sheet.header, *(cells for _, cells in sheet.head)]
    names = pl.Series([cell for row in rows for cell in row if cell], dtype=pl.String)
    return share(names, _SYMBOL) == 1 or share(names, CPG) == 1


def _listed(sheet: Sheet) -> pl.Series:
    keys = [column_key(name) for name in sheet.header]
    if not HEADERS.intersection(keys):
        if not sheet.head:
            return pl.Series(sheet.header)  # all on one line
        alone = sheet.header[0] != "" and filled(sheet.header) == 1
        if not alone and _is_wrapped(sheet):
            raise InputError(
                f"{sheet.source}: it could be a table or a list with several names on a line. "
                "Put one name on each line, or head the column of names 'gene' or 'probe'."
            )
        if alone or sheet.header_is_data():
            sheet.drop_header()
    held = [
        pl.Series([row[at] for _, row in sheet.head if at < len(row)], dtype=pl.String)
        for at in range(len(keys))
    ]
    cpgs = [at for at, cells in enumerate(held) if are_cpgs(cells)]
    named = [at for at, key in enumerate(keys) if key in HEADERS]
    column = (cpgs or named or [0])[0]
    rows = islice(sheet.rows(), MAX_FEATURES + 1)
    return pl.Series([cells[column] for _, cells in rows if column < len(cells)], dtype=pl.String)
