"""Tables that say which sample a file or a matrix's column belongs to."""

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.sample_ids import name_from_file
from deepautoglioma.io.text.sheet import open_sheet
from deepautoglioma.io.text.table import table_rows
from deepautoglioma.names import column_key, listed
from deepautoglioma.source import Source

GDC_COLUMNS = ("filename", "sampleid")


def read_sample_sheet(source: Source) -> dict[str, str]:
    """Read a table that gives sample ids to files or to a matrix's columns.

    Parameters
    ----------
    source : Source
        GDC's sample sheet, or two columns: the present name and the sample's id.

    Returns
    -------
    dict of str to str
        The id for each name, both with and without its file extensions.
    """
    with open_sheet(source, GDC_COLUMNS) as sheet:
        keys = [column_key(name) for name in sheet.header]
        rows = [(sheet.header_line, sheet.header), *table_rows(sheet)]  # a true header names no sample
    if set(GDC_COLUMNS) <= set(keys):
        old, new = map(keys.index, GDC_COLUMNS)
    elif len(keys) == 2:
        old, new = 0, 1
    else:
        raise InputError(
            f"{source}: a sample sheet needs the columns 'File Name' and 'Sample ID', or just two columns: "
            f"the name of the file or column, and the sample's id. It has {listed(sheet.header, 10)}."
        )
    names: dict[str, str] = {}
    for line, cells in rows:
        for name in {cells[old], name_from_file(cells[old])} if cells[old] and cells[new] else ():
            if names.setdefault(name, cells[new]) != cells[new]:
                raise InputError(f"{source}, line {line}: '{name}' is given two sample ids. Remove one.")
    return names
