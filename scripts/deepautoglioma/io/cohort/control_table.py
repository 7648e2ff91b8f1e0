"""The table that says what kind of tissue each control is."""

from collections.abc import Collection

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.clinical.tissue_names import is_tissue_column
from deepautoglioma.io.text.sample_ids import nothing_in_common, specimen_id
from deepautoglioma.io.text.sheet import open_sheet
from deepautoglioma.io.text.table import as_frame, table_rows
from deepautoglioma.names import column_key, feature_key, listed
from deepautoglioma.source import Source

KIND_COLUMNS = ("kind", "tissue", "class", "group", "label")
PATIENT_COLUMNS = ("patient", "patientid")


def read_control_table(source: Source, ids: Collection[str]) -> pd.DataFrame:
    """Read each control's kind, and its patient if the table has that too.

    Parameters
    ----------
    source : Source
        Two columns, the id and the kind; or more, with the kind's named `kind`, `tissue` or the like.
    ids : collection of str
        The samples in the files. Rows about others are passed over.

    Returns
    -------
    pandas.DataFrame
        `kind` and `patient` (NaN if not given), indexed by those of the `ids` that have a kind.
    """
    known = dict(zip(feature_key(sorted(ids)), sorted(ids), strict=True))

    def matched(cells: pd.Series) -> pd.Series:
        names = cells.fillna("").map(specimen_id)
        return names.where(names.isin(ids), list(map(known.get, feature_key(names))))

    with open_sheet(source) as sheet:
        header, rows = sheet.header, table_rows(sheet)
        if len(header) == 2 and matched(pd.Series(header)).notna().any():
            header, rows = ["column 1", "column 2"], [(sheet.header_line, header), *rows]
    frame = as_frame(header, rows)
    id_column = max(frame, key=lambda name: matched(frame[name]).nunique())
    others = {column_key(name): name for name in frame if name != id_column}
    named = [others[key] for key in KIND_COLUMNS if key in others] or [
        *filter(is_tissue_column, others.values())
    ]
    if not named and len(others) != 1:
        raise InputError(
            f"{source}: no column says what each control is. Give the ids, and a column named 'kind' with "
            f"values such as 'normal brain'. Its columns are {listed(frame.columns, 10)}."
        )
    kind = (named or list(others.values()))[0]
    patient = next((frame[others[key]] for key in PATIENT_COLUMNS if key in others), None)
    table = pd.DataFrame({"sample": matched(frame[id_column]), "kind": frame[kind], "patient": patient})
    table = table.dropna(subset=["sample", "kind"]).drop_duplicates(["sample", "kind"])
    if table.empty:
        raise nothing_in_common(source, frame[id_column].dropna(), "the matrices", ids)
    if len(twice := table[table["sample"].duplicated()]):
        raise InputError(
            f"{source}, {twice.index[0]}: '{twice['sample'].iloc[0]}' is given a second kind. Remove one."
        )
    return table.set_index("sample")
