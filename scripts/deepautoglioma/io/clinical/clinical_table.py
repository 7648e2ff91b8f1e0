"""A clinical file as a row of text for each sample or patient, whatever its portal's layout."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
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
    source: Source
    frame: pd.DataFrame
    """Indexed by where each row is in the file, such as 'line 7'."""
    ids: pd.Series = field(default_factory=lambda: pd.Series(dtype=object))
    """The sample that each row describes, once the table is keyed. A patient's row may serve several."""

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
        return set(sample_keys(self.frame[column].dropna()))

    def id_column(self, wanted: Collection[str]) -> str:
        """The column that holds most of the `wanted` keys; failing that, the likeliest to hold ids."""
        found = {name: len(self.keys(name).intersection(wanted)) for name in self.id_candidates()}
        if not found:
            raise InputError(f"{self.source}: no column holds ids. Add a column of sample or patient ids.")

        def merit(name: str) -> tuple[bool, bool, int, bool, int]:
            cells = self.frame[name].dropna()
            barcodes = any(map(BARCODE.match, cells[:20]))
            named = barcodes or _ID_NAME.fullmatch(column_key(name)) is not None
            # A column of row numbers can match numeric ids by chance, so a named column goes first.
            return found[name] >= max(found.values()) / 2, named, found[name], barcodes, cells.nunique()

        return max(found, key=merit)

    def key_by(self, column: str, tissue: str) -> None:
        """Rows without an id, and rows about a TCGA patient's other tissues, are dropped."""
        names = self.frame[column].dropna()
        names = names[[tissue_of(name) in (None, tissue) for name in names]]
        self.frame, self.ids = self.frame.loc[names.index], names.map(sample_id).astype(object)

    def by_sample(self, cells: pd.Series) -> pd.Series:
        """A column that is relied on, for each sample. Repeated rows must agree where both are filled."""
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


def link(main: ClinicalTable, other: ClinicalTable) -> None:
    """Key `other` by `main`'s samples, through the patient column if that is all the two share."""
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
    """`wanted` names the columns that the user asked for."""
    with open_sheet(source, wanted) as sheet:
        header, rows = _geo_characteristics(sheet) or (sheet.header, table_rows(sheet))
    unit = "line"
    if _is_transposed(header, rows, wanted):
        header, *columns = map(list, zip(header, *(cells for _, cells in rows), strict=True))
        rows, unit = list(enumerate(columns, 2)), "column"
    if len(rows) > 1 and rows[1][1][0].startswith("CDE_ID"):  # TCGA's biotab has three header rows
        synonyms = {
            name: other for name, other in zip(header, rows[0][1], strict=True) if other not in header
        }
        asked = {other for name in wanted for other in matching_columns(synonyms.values(), name)}
        header = [synonyms[name] if synonyms.get(name) in asked else name for name in header]
        rows = rows[2:]
    frame = as_frame(header, rows, unit).dropna(how="all")
    if frame.empty:
        raise InputError(f"{source}: the table has a header but no rows. Give a row for each patient.")
    return ClinicalTable(source, frame.apply(lambda cells: as_typed(cells) if cells.notna().any() else cells))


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
