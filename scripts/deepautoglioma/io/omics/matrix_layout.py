"""Which columns of a matrix hold names, and which hold values."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from itertools import takewhile

import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_ids import TRANSCRIPT, are_cpgs, share
from deepautoglioma.io.omics.measures import MEASURES, Choice, choose_columns
from deepautoglioma.io.omics.orientation import FEATURE_NAME, SAMPLE_CORNER, SAMPLE_NAME
from deepautoglioma.io.text.cells import filled
from deepautoglioma.io.text.limits import MAX_SAMPLES
from deepautoglioma.io.text.numbers import MISSING_NUMBER, decimal_mark, is_number, is_text
from deepautoglioma.io.text.sample_ids import sample_keys
from deepautoglioma.io.text.sheet import Sheet
from deepautoglioma.names import column_key, listed

SYMBOL_COLUMNS = (
    *("hugosymbol", "genesymbol", "hgncsymbol", "symbol", "genename", "externalgenename", "gene"),
    *("geneshortname", "prgenesymbol", "peptidetarget"),
)
MOST_MEASURES = 8
"""GenomeStudio writes up to this many columns for each sample."""
MOST_TITLES_OF_A_LIST = 200
STAR_TITLES = ["gene_id", "unstranded", "stranded_first", "stranded_second"]
"""The columns of STAR's ReadsPerGene.out.tab, which has no header. TCGA's counts are the unstranded ones."""
_DESCRIBES_FEATURE = re.compile(
    r"(entrez|ensembl|ncbi)?(gene|transcript|probe)?(ids?|name|type|biotype|title)?|entrezgene|idref|feature"
    r"|chr|chrom|chromosome|start|end|stop|strand|mapinfo|position|genomiccoordinate|description"
    r"|(eff|effective|gene|median)?length(normalized)?|reference|seqnames?|locus|width"
    r"|chromosomename|(gene|transcript|chrom|tx)(start|end)(bp)?|(start|end)position|cpg(chrm|beg|end)"
    r"|(percentage)?(gene)?gc(content|percent)"
    r"|locusid|cytoband|agid|labid|catalognumber|setid"
    r"|classcode|nearestrefid|tssid|tname|numexons|targetid|probeid[ab]|" + "|".join(SYMBOL_COLUMNS)
)
_VARIANTS = (
    "a list of mutations (such as a MAF or VCF)",
    "1 where the gene has a non-silent mutation, and 0 elsewhere",
)
_SEGMENTS = ("a list of copy-number segments", "GISTIC's calls or log ratios, as in all_data_by_genes.txt")
_NOT_A_MATRIX = {
    **dict.fromkeys(("tumorsamplebarcode", "variantclassification", "referenceallele", "alt"), _VARIANTS),
    **dict.fromkeys(("segmentmean", "segmean"), _SEGMENTS),
}
"""By a column that gives it away: what a file is, and what to give instead."""
_STATISTIC = re.compile(r"basemean|log2?(fc|foldchange)|lfcse|padj|adjpval|fdr|qvalue|aveexpr|gweight")
_CALLS = {"p", "a", "m", "present", "absent", "marginal"}
_FILE = re.compile(
    r"(?:.*[/\\])?(.+?)(?:[._-]?(?:Aligned|sortedByCoord|out|sorted|dedup))*\.(?:bam|sam|cram|cel)(?:\.gz)?",
    re.IGNORECASE,
)


@dataclass
class Layout:
    """How to read a matrix's rows. `names` and `values` are positions of columns, from 0."""

    names: list[int]
    """The columns that name a row; the first that is not empty counts."""
    values: list[int]
    decimal_mark: str
    missing: list[str]
    """How the file is likely to spell a missing value."""
    notes: list[str]
    titles: list[str]
    """The name of each column of `values`, less those in `signals` that hold unmethylated signal."""
    signals: tuple[list[int], list[int]] | None
    """Where betas must be computed: the places in `values` of the methylated and unmethylated signals."""
    transcripts: bool
    """Whether the rows are transcripts, which add up to a gene."""


def find_layout(sheet: Sheet, known: Collection[str] = ()) -> Layout:
    """Find a matrix's columns of names and of values.

    Parameters
    ----------
    sheet : Sheet
        It is moved past further header rows, or back over a first row that is data.
    known : collection of str
        The keys of the clinical table's ids, which tell whether 'S1_TPM' or 'S1.bam' means the sample S1.

    Returns
    -------
    Layout
    """
    _refuse_lists(sheet)
    if sheet.gct:
        sheet.skip_rows(sheet.gct.sample_fields)
    if len(sheet.header) < 2 or not (sheet.head or _is_headless(sheet)):
        raise InputError(
            f"{sheet.source}: there are no values under or beside '{sheet.header[0][:80]}'. "
            "Give a matrix with a column of gene or CpG names and a column for each sample."
        )
    star = sheet.header[0] == "N_unmapped" and filled(sheet.header) == len(STAR_TITLES)
    if star or _is_headless(sheet):
        sheet.drop_header()
    for number, cells in sheet.head:
        sheet.check_width(number, cells)
    titles = sheet.padded(STAR_TITLES) if star else _second_header(sheet) or sheet.header
    kinds = [column_key(title) for title in titles]
    rows = [sheet.padded(cells) for _, cells in sheet.head]
    described = _describing_columns(sheet, kinds, rows)
    choice = _value_columns(sheet, titles, kinds, rows, described)
    values = sorted(choice.columns + choice.unmethylated)
    if not values:
        raise InputError(
            f"{sheet.source}: no column holds numbers. Give a matrix of numbers here. Its columns are "
            f"{listed(sheet.header)}."
        )
    some = [row[at] for row in rows for at in values[:50]]
    missing = sorted({"NA"} | {cell for cell in some if cell and cell.lower() in MISSING_NUMBER})
    if choice.measure:  # GenomeStudio and Cufflinks put symbols among the other columns
        described += [at for at, kind in enumerate(kinds) if kind in SYMBOL_COLUMNS and at not in described]
    names = _name_columns(kinds, rows, described)
    notes = [f"Its '{choice.measure}' values were read."] if choice.measure else []
    signals = None
    if choice.unmethylated:
        place = {column: at for at, column in enumerate(values)}
        signals = [place[at] for at in choice.columns], [place[at] for at in choice.unmethylated]
        notes = ["Betas were computed from its methylated and unmethylated signals, as M / (M + U + 100)."]
    used = {*values, *names}
    if unused := sorted({title for at, title in enumerate(titles) if at not in used and title}):
        notes.append(f"Columns that were not read: {listed(unused, 10)}.")
    mark, samples = decimal_mark(some, str(sheet.source)), _sample_names(sheet, choice, known)
    return Layout(
        names, values, mark, missing, notes, samples, signals, _has_transcripts(kinds, rows, choice)
    )


def _refuse_lists(sheet: Sheet) -> None:
    """Such a list leaves out the genes and samples with no finding, so no matrix follows from it alone."""
    for at, title in enumerate(sheet.header[:MOST_TITLES_OF_A_LIST]):
        if found := _NOT_A_MATRIX.get(column_key(title)):
            bases = any(is_text(sheet.padded(cells)[at]) for _, cells in sheet.head)
            if found is _SEGMENTS or bases:  # ALT with numbers is an enzyme
                raise InputError(
                    f"{sheet.source}: by its column '{title}', this is {found[0]} and not a matrix. "
                    f"Give a table with a row for each gene and a column for each sample: {found[1]}."
                )


def _sample_names(sheet: Sheet, choice: Choice, known: Collection[str]) -> list[str]:
    """The titles without their measure or their file's ending, unless the clinical table keeps those."""
    written = [sheet.header[at] for at in choice.columns]
    bare = [sample or title for sample, title in zip(choice.samples, written, strict=True)]
    spellings = [written, bare] if choice.optional else [bare, written]
    stems = [match[1] if (match := _FILE.fullmatch(name)) else name for name in bare]
    if len(set(stems)) == len(set(bare)):
        spellings.append(stems)
    if all(names == written for names in spellings):
        return written
    return max(spellings, key=lambda names: sum(key in known for key in sample_keys(names)))


def _has_transcripts(kinds: list[str], rows: list[list[str]], choice: Choice) -> bool:
    """An array's probes may be named by RefSeq ids too, so those count only beside a measure such as TPM."""
    ids = pl.Series([row[0] for row in rows], dtype=pl.String)
    quantified = column_key(choice.measure) in ("tpm", "fpkm")
    return share(ids, TRANSCRIPT) > 0.5 or (
        quantified and (kinds[0] in ("transcriptid", "tid") or share(ids, r"^[NX][MR]_\d") > 0.5)
    )


def _is_headless(sheet: Sheet) -> bool:
    """GDC's betas and htseq's counts start with a feature. A header may have numbers for sample ids."""
    corner, *cells = sheet.header
    if share(pl.Series([corner]), FEATURE_NAME) > 0 and not any(map(is_text, cells[1:])):
        return len(cells) > 1 or not is_text(cells[0])  # htseq-count can put a symbol before the count
    if corner == "" or any(map(is_text, cells)):
        return False
    fractions = sum("." in cell for cell in cells) > len(cells) / 2
    gene = re.fullmatch(r"[A-Z]+\d[A-Z\d-]*", corner) and len(cells) <= len(STAR_TITLES)
    return not _names_rows(column_key(corner)) and bool(len(cells) == 1 or fractions or gene)


def _names_rows(kind: str) -> bool:
    return bool(kind and (_DESCRIBES_FEATURE.fullmatch(kind) or SAMPLE_CORNER.fullmatch(kind)))


def _second_header(sheet: Sheet) -> list[str] | None:
    """Firehose and TCGA level 3 say under each sample's name what its column measures."""
    (number, cells), *below = sheet.head
    words = [cell for cell in cells[1:] if cell]
    if not below or not words or not all(map(is_text, words)) or all(map(is_text, below[0][1][1:])):
        return None
    measures = any(column_key(word) in MEASURES for word in words)
    if not measures and len(words) < len(cells) - 1:
        return None
    if not measures and len(set(words)) > len(words) / 2:
        if not _names_rows(column_key(cells[0])):
            return None
        sheet.header = cells  # the row above it only grouped the samples
    sheet.header_line, sheet.head = number, below
    return cells if measures else None


def _describing_columns(sheet: Sheet, kinds: list[str], rows: list[list[str]]) -> list[int]:
    """The columns before and after the values that hold names, remarks or classes."""

    def describes(at: int) -> bool:
        cells = [row[at] for row in rows]
        return _names_rows(kinds[at]) or sum(map(is_text, cells)) > sum(map(is_number, cells))

    def is_remark(at: int) -> bool:
        cells = [row[at] for row in rows if row[at]]
        return len(rows) > 2 and bool(cells) and all(map(is_text, cells))

    sizes = sheet.gct
    if (
        sizes
        and sizes.feature_fields + sizes.samples + 1 == len(kinds)
        and not _starts_with_values(sheet.header, rows)
    ):
        return list(range(sizes.feature_fields + 1))
    leading = list(takewhile(describes, range(1, len(kinds))))
    trailing = list(takewhile(is_remark, range(len(kinds) - 1, len(leading), -1)))
    if describes(0):
        return [0, *leading, *trailing]
    if kinds[0] and _names_rows(kinds[-1]):  # the names come last, and the first column is a sample
        return leading + trailing or [len(kinds) - 1]
    if _starts_with_values(sheet.header, rows):
        raise InputError(
            f"{sheet.source}: the first column holds values such as '{rows[0][0][:80]}', not names. "
            "Put the names of the genes or CpGs, or of the samples, in the first column."
        )
    return [0, *leading, *trailing]


def _starts_with_values(header: list[str], rows: list[list[str]]) -> bool:
    """Whole numbers may be Entrez or sample ids, unless they are titled like the columns beside them."""
    if any(re.fullmatch(r"-?\d+[.,]\d*[1-9]\d*", row[0]) for row in rows):
        return True
    pattern = re.sub(r"\d+", "0", header[0])
    alike = pattern == re.sub(r"\d+", "0", header[1]) or share(pl.Series(header[:2]), SAMPLE_NAME) == 1
    return bool(pattern) and alike


def _value_columns(
    sheet: Sheet, titles: list[str], kinds: list[str], rows: list[list[str]], described: list[int]
) -> Choice:
    def holds_calls(at: int) -> bool:
        return len(rows) > 2 and all(row[at].lower() in _CALLS for row in rows)

    columns = [
        at
        for at, kind in enumerate(kinds)
        if at not in described
        and (not _DESCRIBES_FEATURE.fullmatch(kind) if kind else any(row[at] for row in rows))
        and not (_STATISTIC.fullmatch(kind) or holds_calls(at))
    ]
    if len(columns) > MOST_MEASURES * MAX_SAMPLES:  # they can only be features
        choice = Choice(columns, [titles[at] for at in columns])
    else:
        choice = choose_columns({at: titles[at] for at in columns})
    unnamed = [at for at in choice.columns if not sheet.header[at]]
    if len(choice.columns) > 1 and unnamed:
        raise InputError(
            f"{sheet.source}, column {unnamed[0] + 1}: it has values but no name. "
            "Give the matrix a header row that names every sample."
        )
    return choice


def _name_columns(kinds: list[str], rows: list[list[str]], described: list[int]) -> list[int]:
    """CpG ids if there are any, else symbols, else the first column that is more than a row count."""
    held = {at: pl.Series([row[at] for row in rows]) for at in described}
    if cpgs := [at for at in described if are_cpgs(held[at])]:
        return cpgs[:1]
    if 1 in held and kinds[0] in ("", "x", "index") and share(held.get(0, held[1]), r"^\d+$") == 1:
        described = described[1:] or described
    symbols = [at for name in SYMBOL_COLUMNS for at in described if kinds[at] == name]
    ids = [at for at in described if kinds[at].endswith("id")]
    if kinds[described[0]] == "index" and ids:  # GenomeStudio's row count
        described = ids
    return list(dict.fromkeys([*symbols[:1], described[0], *ids]))
