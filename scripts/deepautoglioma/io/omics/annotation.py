"""Tables that link probes to genes: Illumina's manifests, GEO's platforms and plain lists."""

import re
from collections.abc import Iterator
from io import StringIO
from itertools import chain
from pathlib import Path

import pandas as pd
import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_ids import (
    ENSEMBL_GENE,
    PLATFORM_ID,
    TRANSCRIPT,
    are_cpgs,
    canonical,
    share,
)
from deepautoglioma.io.omics.matrix_layout import SYMBOL_COLUMNS
from deepautoglioma.io.text.cells import Row
from deepautoglioma.io.text.limits import MAX_TABLE_ROWS
from deepautoglioma.io.text.numbers import MISSING_NUMBER, is_number
from deepautoglioma.io.text.sheet import Sheet, open_sheet
from deepautoglioma.names import column_key, listed
from deepautoglioma.source import Source

BLOCK_BYTES = 2_000_000
GENE_COLUMNS = (
    *("ucscrefgenename", *SYMBOL_COLUMNS, "genesymbols", "genenames", "genes", "genesuniq"),
    "geneassignment",
)
REGION_COLUMNS = ("ucscrefgenegroup", "region", "generegion")
DISTANCE_COLUMNS = ("distancetotss", "disttotss", "positiontotss")
PROBE_COLUMNS = ("ilmnid", "probe", "probeid", "probesetid", "id", "idref", "transcriptclusterid")
UNSTATED = "unstated"
"""The region of a CpG that the file puts somewhere in or near a gene. Most such CpGs are in no promoter."""
PROMOTER_BASES = 1500
REGIONS = {column_key(name): name for name in ("TSS1500", "TSS200", "5'UTR", "1stExon", "Body", "3'UTR")}
REGIONS |= {"exon1": "1stExon", "firstexon": "1stExon", "utr5": "5'UTR", "utr3": "3'UTR", "genebody": "Body"}


def read_annotation(source: Source | Path | str | pd.DataFrame) -> pd.DataFrame:
    """Read which genes, and which parts of them, the probes belong to.

    Parameters
    ----------
    source : Source, pathlib.Path, str or pandas.DataFrame
        An Illumina manifest, a GEO platform table, a probe map or a table of probe, gene and region.

    Returns
    -------
    pandas.DataFrame
        A row for each `probe`, `gene` and `region`. The region is 'unstated' where the file gives none.
        If it gives distances to the transcription start site instead, the region is 'TSS1500' within
        1,500 bases and 'distal' beyond.
    """
    source = Source.of(source, "annotation")
    if source.parsed is not None:
        return source.parsed
    links = _read_links(source)
    return pd.DataFrame({name: links[name].to_numpy() for name in links.columns}, dtype=object)


def read_feature_map(source: Source) -> dict[str, str]:
    """Read a table that maps probes or other ids to gene symbols.

    Parameters
    ----------
    source : Source
        Any file that `read_annotation` takes.

    Returns
    -------
    dict of str to str
        The symbol of each id that stands for exactly one gene.
    """
    links = _read_links(source).select("probe", "gene").unique()
    return dict(links.filter(pl.col("probe").is_unique()).iter_rows())


def _read_links(source: Source) -> pl.DataFrame:
    with open_sheet(source, GENE_COLUMNS) as sheet:
        columns = _find_columns(sheet)
        frame = pl.concat(_cells(sheet, columns)).filter(pl.col("gene") != "")
    if "transcript" in columns:
        frame = pl.concat([frame, frame.with_columns(probe="transcript")]).drop("transcript")
    by_distance = "region" in columns and column_key(sheet.header[columns["region"]]) in DISTANCE_COLUMNS
    if "region" not in columns:
        frame = frame.with_columns(region=pl.lit(""))
    if frame["gene"].str.contains(" // ", literal=True).any():
        frame = frame.with_columns(_affymetrix_symbols())
    links = _one_link_per_row(frame)
    read_region = _region_at if by_distance else _region
    spellings = {name: read_region(name) for name in links["region"].unique()}
    links = links.filter(
        ~pl.col("gene").str.to_lowercase().is_in(list(MISSING_NUMBER)), pl.col("probe") != ""
    )
    if links.is_empty():
        raise InputError(f"{source}: no probe has a gene. Give a table with a probe and a gene column.")
    links = links.with_columns(pl.col("region").replace(spellings), gene=canonical(links["gene"]))
    return links.unique().sort("probe", "gene", "region")


def _affymetrix_symbols() -> pl.Expr:
    """Affymetrix writes 'accession // symbol // title // ...' for each transcript, with /// between them."""
    symbol = pl.element().str.split("//").list.get(1, null_on_oob=True).str.strip_chars()
    return pl.col("gene").str.split("///").list.eval(symbol).list.join(";")


def _one_link_per_row(frame: pl.DataFrame) -> pl.DataFrame:
    """Expand the lists of genes and of regions in each probe's row."""
    lists = pl.col("gene", "region").str.replace_all(r"\s*(?:;|,|///)\s*", ";").str.split(";")
    frame = frame.with_columns(lists, probe=canonical(frame["probe"]))
    # Illumina's lists are parallel. Other lists do not tell which of several regions is which gene's.
    parallel = pl.col("gene").list.len() == pl.col("region").list.len()
    unclear = (pl.col("gene").list.n_unique() > 1) & (pl.col("region").list.n_unique() > 1)
    crossed = frame.filter(~parallel).with_columns(
        region=pl.when(unclear).then(pl.lit([""])).otherwise("region")
    )
    crossed = crossed.explode("gene", empty_as_null=True).explode("region", empty_as_null=True)
    return pl.concat([frame.filter(parallel).explode("gene", "region", empty_as_null=True), crossed])


def _region(name: str) -> str:
    key = column_key(name)
    if re.fullmatch(r"exon\d+", key) and key not in REGIONS:  # EPIC v2 numbers the exons
        return "Body"
    return UNSTATED if name.lower() in MISSING_NUMBER else REGIONS.get(key, name)


def _region_at(distance: str) -> str:
    if not re.fullmatch(r"[-+]?\d+(\.0*)?", distance):
        return UNSTATED
    return "TSS1500" if abs(float(distance)) <= PROMOTER_BASES else "distal"


def _cells(sheet: Sheet, columns: dict[str, int]) -> Iterator[pl.DataFrame]:
    """The chosen columns, a block at a time for as long as the lines are plain, and then row by row."""
    blocks, line = (block.decode() for block in sheet.blocks(BLOCK_BYTES)), sheet.first_line
    for text in blocks:
        if (cells := sheet.plain_cells(text)) is None:
            rest = sheet.rows_of(chain.from_iterable(map(StringIO, chain([text], blocks))), line)
            chosen = [[row[at] for at in columns.values()] for row in _whole_rows(sheet, rest)]
            yield pl.DataFrame(chosen, dict.fromkeys(columns, pl.String), orient="row")
            return
        yield pl.DataFrame({name: cells.list.get(at).str.strip_chars() for name, at in columns.items()})
        line += len(cells)
        _check_length(sheet, line)


def _whole_rows(sheet: Sheet, rows: Iterator[Row]) -> Iterator[list[str]]:
    width, last = len(sheet.header), None
    any_short = False
    for number, cells in rows:
        if cells[0] == "[Controls]":  # the manifest's last section has other columns
            return
        _check_length(sheet, number)
        any_short = any_short or (last is not None and len(last[1]) < width)
        last = number, cells
        if len(cells) > width:
            sheet.check_width(number, cells)
        yield sheet.padded(cells)
    if last and not any_short:  # rows may drop their empty ends, but if only the last does, it is cut short
        sheet.check_width(*last)


def _check_length(sheet: Sheet, line: int) -> None:
    if line > MAX_TABLE_ROWS + sheet.header_line + 1:
        raise InputError(
            f"{sheet.source}: it is past the limit of {MAX_TABLE_ROWS:,} rows. Give fewer probes."
        )


def _find_columns(sheet: Sheet) -> dict[str, int]:
    """By their names, or else by what they hold."""
    keys = [column_key(name) for name in sheet.header]
    gene = next((keys.index(name) for name in GENE_COLUMNS if name in keys), None)
    if gene is None and (sheet.header_is_data() or re.match(TRANSCRIPT, sheet.header[0])):
        sheet.drop_header()
    rows = [sheet.padded(cells) for _, cells in sheet.head]
    held = [pl.Series([row[at] for row in rows if row[at]], dtype=pl.String) for at in range(len(keys))]
    others = [at for at in range(len(keys)) if at != gene]
    transcripts, ensembl = (
        [at for at in others if share(held[at], ids) > 0.5] for ids in (TRANSCRIPT, ENSEMBL_GENE)
    )
    if gene is None and transcripts and ensembl:  # kallisto's t2g.txt has the symbols third, and no header
        named = (transcripts, ensembl) == ([0], [1]) and len(keys) > 2 and not sheet.header[2]
        return {"probe": 0, "gene": 2} if named else {"probe": transcripts[0], "gene": ensembl[0]}
    probes = [at for at in others if are_cpgs(held[at])]
    probes += [keys.index(name) for name in PROBE_COLUMNS if name in keys]
    probes += [at for at in others if share(held[at], PLATFORM_ID) > 0.5 and keys[at]]
    regions = [at for at in others if any(column_key(cell.split(";")[0]) in REGIONS for cell in held[at])]
    regions = [keys.index(name) for name in REGION_COLUMNS if name in keys] + regions
    regions += [keys.index(name) for name in DISTANCE_COLUMNS if name in keys]
    probes += [at for at in others if at not in regions]
    rest = [at for at in others if at != probes[0] and at not in regions] if probes else []
    if gene is None and len(rest) == 1 and not all(map(is_number, held[rest[0]])):
        gene = rest[0]
    if gene is None or not probes:
        raise InputError(
            f"{sheet.source}: its columns are not probes and genes. Give an Illumina manifest, a GEO "
            "platform table, or a table with the columns probe, gene and region. It has "
            f"{listed(sheet.header, 12)}."
        )
    found = {"probe": probes[0], "gene": gene} | ({"region": regions[0]} if regions else {})
    # BioMart lists genes before their transcripts, and its table may be meant for either.
    return found | ({"transcript": transcripts[0]} if transcripts and probes[0] in ensembl else {})
