"""A clinical file as a row of text for each sample or patient, whatever its portal's layout."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import count

import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.cells import Row, split
from deepautoglioma.io.text.numbers import is_number, with_decimal_points
from deepautoglioma.io.text.sample_ids import (
    BARCODE,
    nothing_in_common,
    respelled,
    sample_id,
    sample_keys,
    tissue_of,
)
from deepautoglioma.io.text.sheet import Sheet, open_sheet
from deepautoglioma.io.text.table import as_frame, table_rows
from deepautoglioma.io.text.tsv import as_typed
from deepautoglioma.names import column_key, listed, matching_columns
from deepautoglioma.source import Source

_ID_NAME = re.compile(r".*(sample|patient|case|subject|barcode|submitter|participant|accession|cgga).*|.*id")


@dataclass
class ClinicalTable:
    """One clinical file as text, with the sample that each row describes."""

    source: Source
    frame: pd.DataFrame
    """Indexed by where each row is in the file, such as 'line 7'."""
    ids: pd.Series = field(default_factory=lambda: pd.Series(dtype=object))
    """The sample that each row describes, once the table is keyed. A patient's row may serve several."""
    parts: list["ClinicalTable"] = field(default_factory=list)
    """The tables of several cohorts, if this one is `stacked` from them."""

    def id_candidates(self) -> list[str]:
        """The first column, columns named like ids, and columns of text that never repeats."""
        return [
            name
            for at, (name, cells) in enumerate(self.frame.items())
            if cells.notna().any()
            and (
                at == 0
                or _ID_NAME.fullmatch(column_key(name))
                or (cells.dropna().is_unique and not cells.dropna().map(is_number).all())
            )
        ]

    def keys(self, column: str) -> set[str]:
        """The `sample_keys` of the values in a column.

        Parameters
        ----------
        column : str
        """
        return set(sample_keys(self.frame[column].dropna()))

    def id_column(self, wanted: Collection[str]) -> str:
        """Choose the column of ids: one that matches the samples well, and preferably is named like ids.

        Parameters
        ----------
        wanted : collection of str
            The `sample_keys` of the samples that have data. May be empty.
        """
        found = {name: len(self.keys(name).intersection(wanted)) for name in self.id_candidates()}
        if not found:
            raise InputError(f"{self.source}: no column holds ids. Add a column of sample or patient ids.")

        def rank(name: str) -> tuple[bool, bool, int, bool, int]:
            cells = self.frame[name].dropna()
            barcodes = any(map(BARCODE.match, cells[:20]))
            named = barcodes or _ID_NAME.fullmatch(column_key(name)) is not None
            # A column of row numbers can match numeric ids by chance, so a named column goes first.
            return found[name] >= max(found.values()) / 2, named, found[name], barcodes, cells.nunique()

        return max(found, key=rank)

    def key_by(self, column: str, tissue: str) -> None:
        """Set `ids` from a column, dropping rows without an id and rows about other tissues.

        Parameters
        ----------
        column : str
            The column of ids.
        tissue : str
            The tissue to keep, such as 'primary'. It applies only to TCGA barcodes that state one.
        """
        names = self.frame[column].dropna()
        names = names[[tissue_of(name) in (None, tissue) for name in names]]
        self.frame, self.ids = self.frame.loc[names.index], names.map(sample_id).astype(object)

    def by_sample(self, cells: pd.Series) -> pd.Series:
        """Index a column's known values by sample.

        Parameters
        ----------
        cells : pandas.Series
            Named after a column of `frame`, and indexed like it. It may have been converted.

        Raises
        ------
        InputError
            If two rows give one sample different values.
        """
        rows = pd.DataFrame({"sample": self.ids, "value": cells[self.ids.index].to_numpy()})
        rows = rows.dropna().drop_duplicates()
        if len(clashes := rows[rows["sample"].duplicated(keep=False)]):
            sample = clashes["sample"].iloc[0]
            clash = clashes[clashes["sample"] == sample].index[:2]
            raise InputError(
                f"{self.source}, {' and '.join(clash)}: '{sample}' has two rows that conflict in column "
                f"'{cells.name}' ({listed(self.frame.loc[clash, cells.name])}). Remove or correct one."
            )
        return rows.set_index("sample")["value"].rename(cells.name)

    def text(self) -> pd.DataFrame:
        """Every column for each sample; unknown where its rows disagree."""
        rows = self.frame.loc[self.ids.index].set_axis(self.ids.to_numpy())
        if not rows.index.is_unique:
            groups = rows.groupby(level=0)
            rows = groups.first().where(groups.nunique() == 1)
        return rows.apply(with_decimal_points)


def stacked(tables: list[ClinicalTable]) -> ClinicalTable:
    """Put the tables of several cohorts one under another. A column that one lacks is unknown there.

    Parameters
    ----------
    tables : list of ClinicalTable
        Each after `key_by`. Columns that differ only in case or punctuation are one column.
    """
    if len(tables) == 1:
        return tables[0]
    parts, columns = [], list[str]()
    for number, table in enumerate(tables, 1):
        others = [name for name in columns if name not in table.frame]
        names = {
            own: same for own in table.frame if own not in columns for same in matching_columns(others, own)
        }
        row = f"{{}} of table {number}".format
        frame = table.frame.rename(index=row, columns=names)
        parts.append(
            ClinicalTable(table.source, frame.loc[:, ~frame.columns.duplicated()], table.ids.rename(row))
        )
        columns += list(frame.columns.difference(columns, sort=False))
    source = replace(tables[0].source, name=" and ".join(str(table.source) for table in tables))
    frame, ids = pd.concat(part.frame for part in parts), pd.concat(part.ids for part in parts)
    return ClinicalTable(source, frame, ids, parts)


def link(main: ClinicalTable, other: ClinicalTable) -> None:
    """Make a second clinical table use the sample ids of the first.

    If their ids do not overlap, they are joined on the columns that share most values, such as patient ids.

    Parameters
    ----------
    main, other : ClinicalTable
        Both after `key_by`. The `ids` of `other` are changed in place.

    Raises
    ------
    InputError
        If they have no id in common.
    """
    if not set(sample_keys(main.ids)).isdisjoint(sample_keys(other.ids)):
        other.ids[:] = respelled(other.ids, set(main.ids))
        return
    pairs = [(ours, theirs) for ours in main.id_candidates() for theirs in other.id_candidates()]
    shared = {(ours, theirs): len(main.keys(ours) & other.keys(theirs)) for ours, theirs in pairs}
    if not any(shared.values()):
        raise nothing_in_common(main.source, main.ids, other.source, other.ids)
    ours, theirs = max(shared, key=lambda pair: shared[pair])
    samples = pd.DataFrame({"key": main.frame[ours], "sample": main.ids}).dropna()
    rows = other.frame[theirs].dropna().rename("key").rename_axis("row").reset_index()
    for frame in (samples, rows):
        frame["key"] = sample_keys(frame["key"])
    other.ids = rows.merge(samples, on="key").set_index("row")["sample"]


def read_clinical_table(source: Source, wanted: tuple[str, ...]) -> ClinicalTable:
    """Read a clinical file: a plain or transposed table, a TCGA biotab file or a GEO series matrix.

    Parameters
    ----------
    source : Source
    wanted : tuple of str
        The columns that the user named. They help to find the sheet, the orientation and the header.

    Returns
    -------
    ClinicalTable
        Without `ids`, until `key_by` is called.
    """
    with open_sheet(source, wanted) as sheet:
        header, rows = _geo_characteristics(sheet) or (sheet.header, table_rows(sheet))
    unit = "line"
    if _is_transposed(header, rows, wanted):
        header, *columns = map(list, zip(header, *(cells for _, cells in rows), strict=True))
        rows, unit = list(enumerate(columns, 2)), "column"
    if len(rows) > 1 and rows[1][1][0].startswith("CDE_ID"):  # TCGA's biotab has three header rows
        header, rows = _biotab_header(header, rows[0][1], wanted), rows[2:]
    frame = as_frame(header, rows, unit).dropna(how="all")
    if frame.empty:
        raise InputError(f"{source}: the table has a header but no rows. Give a row for each patient.")
    return ClinicalTable(source, frame.apply(lambda cells: as_typed(cells) if cells.notna().any() else cells))


def _biotab_header(header: list[str], second: list[str], wanted: tuple[str, ...]) -> list[str]:
    """The second header row gives each column another name, which is used if the user asked for it."""
    synonyms = {name: other for name, other in zip(header, second, strict=True) if other not in header}
    asked = {other for name in wanted for other in matching_columns(synonyms.values(), name)}
    return [synonyms[name] if synonyms.get(name) in asked else name for name in header]


def _is_transposed(header: list[str], rows: list[Row], wanted: tuple[str, ...]) -> bool:
    first_column = [cells[0] for _, cells in rows]
    across, down = (
        sum(bool(matching_columns(names, name)) for name in wanted) for names in (header, first_column)
    )
    if across or down:
        return down > across
    return sum(bool(BARCODE.match(name)) for name in header) > len(header) / 2


def _geo_characteristics(sheet: Sheet) -> tuple[list[str], list[Row]] | None:
    """A series matrix describes its samples above the values, in cells such as 'age: 75'."""
    lines = [
        split(line, sheet.separator) for _, line in sheet.comments if line.lstrip('"').startswith("!Sample_")
    ]
    fields = {cells[0].removeprefix("!Sample_"): cells[1:] for cells in lines}
    if "geo_accession" not in fields:
        return None
    samples = [{"geo_accession": accession} for accession in fields["geo_accession"]]
    descriptions = (f"description {number}".removesuffix(" 1") for number in count(1))
    for name, *cells in lines:
        # A supplementary matrix often names its samples as one of the descriptions does.
        title = next(descriptions) if name == "!Sample_description" else name.removeprefix("!Sample_")
        for sample, cell in zip(samples, cells, strict=False):
            if name.startswith("!Sample_characteristics") and ":" in cell:
                trait, value = cell.split(":", 1)
                sample[trait.strip()] = value.strip()
            elif name.startswith(("!Sample_title", "!Sample_source_name", "!Sample_description")):
                sample[title] = cell
    header = list(dict.fromkeys(name for sample in samples for name in sample))
    return header, [(at, [sample.get(name, "") for name in header]) for at, sample in enumerate(samples, 2)]
