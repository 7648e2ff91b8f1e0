"""Reading one file of an omic's values, a block at a time."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from io import StringIO

import numpy as np
import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.omics.feature_ids import TRANSCRIPT, share
from deepautoglioma.io.omics.matrix_layout import Layout, find_layout
from deepautoglioma.io.omics.orientation import samples_are_rows
from deepautoglioma.io.text.limits import MAX_SAMPLES, check_matrix_size
from deepautoglioma.io.text.numbers import parse_numbers
from deepautoglioma.io.text.sheet import Sheet, open_sheet
from deepautoglioma.runtime import progress
from deepautoglioma.source import Source

BLOCK_BYTES = 64_000_000
PIECE_BYTES = 4_000_000
_UNUSUAL_NAME = r'^$|^[\s#!]|\s$|^[-=_*]{3}|[^ -~]|"|^(?i:na|nan|-)$'
_NO_NAME = ("", "NA", "NAN", "-")
Block = tuple[pl.Series, np.ndarray]
"""The names of some rows, and their values as columns × rows."""


@dataclass
class Matrix:
    """The values in one file, before any feature is renamed or any sample rescaled.

    Each of the `blocks` has the shape (the file's columns, some of its rows). `notes` tell the user how the
    file was read.
    """

    source: Source
    samples: list[str]
    """As the file names them; '' if it has no header."""
    features: pl.Series
    blocks: list[np.ndarray]
    """Float32, left in the pieces in which they were read so that nothing is copied twice."""
    samples_in_rows: bool
    notes: list[str]
    transcripts: bool = False
    """Whether the features are transcripts, which add up to a gene."""

    def __post_init__(self) -> None:
        if len(self.samples) > MAX_SAMPLES:
            raise InputError(
                f"{self.source}: {len(self.samples):,} samples are past the limit of {MAX_SAMPLES:,}. "
                "Give fewer."
            )

    def profile(self, sample: int) -> np.ndarray:
        """Copy one sample's values, in the order of `features`.

        Parameters
        ----------
        sample : int
            Its position in `samples`.
        """
        if not self.samples_in_rows:
            return np.concatenate([block[sample] for block in self.blocks])
        for block in self.blocks:
            if sample < block.shape[1]:
                break
            sample -= block.shape[1]
        return block[:, sample].copy()

    def excerpt(self, features: int) -> np.ndarray:
        """Take evenly spaced features of every sample, as an array of shape (samples, features).

        Parameters
        ----------
        features : int
            Roughly how many to take.
        """
        step = max(1, len(self.features) // features)
        if self.samples_in_rows:
            return np.hstack([block[::step] for block in self.blocks]).T
        return np.hstack([block[:, ::step] for block in self.blocks])


def read_matrix(source: Source, known: Collection[str] = ()) -> Matrix:
    """Read one file of an omic's values, with samples in columns or in rows.

    Parameters
    ----------
    source : Source
    known : collection of str, default ()
        The `sample_keys` of the clinical table's ids, which help to tell samples from features.

    Raises
    ------
    InputError
        If the file is not a matrix, is cut short or too large, or has a value that is not a number.
    """
    with open_sheet(source) as sheet:
        layout = find_layout(sheet, known)
        names, blocks = zip(*_blocks(sheet, layout), strict=True)
        _check_geo_ending(sheet)
    rows, columns = pl.concat(names), pl.Series(layout.titles)
    if sheet.gct and len(rows) < sheet.gct.features:
        raise InputError(
            f"{source}: it has {len(rows):,} rows, but its second line says {sheet.gct.features:,}. "
            "If it is cut short, download it again; if you removed rows, correct that line."
        )
    check_matrix_size(source, len(rows), len(columns))
    flipped = samples_are_rows(rows, columns, sheet.header[layout.names[0]], known)
    samples, features = (rows, columns) if flipped else (columns, rows)
    notes = [*layout.notes, "It has a row for each sample."] if flipped else layout.notes
    transcripts = layout.transcripts or share(features, TRANSCRIPT) > 0.5
    return Matrix(source, samples.to_list(), features, list(blocks), flipped, notes, transcripts)


def _blocks(sheet: Sheet, layout: Layout) -> Iterator[Block]:
    line, rows = sheet.first_line, 0
    expected = sheet.source.path.stat().st_size // BLOCK_BYTES + 2
    texts = progress(sheet.blocks(BLOCK_BYTES), f"Reading {sheet.source}", expected)
    for at, text in enumerate(texts):
        # Judging by the share read refuses a huge file at once. The margin allows for uneven lines.
        if at == 1:
            check_matrix_size(
                sheet.source, int(0.9 * text.count(b"\n") / sheet.text.share_read()), len(layout.values)
            )
        whole = _parse_plain(text, sheet, layout) if len(text) > PIECE_BYTES else None
        for piece in [text] if whole else _pieces(text):
            plain = whole or _parse_plain(piece, sheet, layout)
            block = plain or _parse_any(piece.decode(), line, sheet, layout)
            line += len(block[0]) if plain else piece.count(b"\n")
            rows += len(block[0])
            yield (block[0], betas_of(block[1], *layout.signals)) if layout.signals else block
        check_matrix_size(sheet.source, rows, len(layout.values))


def betas_of(signals: np.ndarray, methylated: list[int], unmethylated: list[int]) -> np.ndarray:
    """Compute betas as Illumina does. A probe with no signal at all has failed, and gets NaN.

    Parameters
    ----------
    signals : numpy.ndarray of shape (columns, probes)
    methylated, unmethylated : list of int
        Each sample's two columns.
    """
    m, u = signals[methylated].clip(0), signals[unmethylated].clip(0)
    return np.where(m + u > 0, m / (m + u + 100), np.nan)


def _pieces(text: bytes) -> Iterator[bytes]:
    """Runs of whole lines, so that one odd line slows only its neighbours."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + PIECE_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end


def _parse_plain(text: bytes, sheet: Sheet, layout: Layout) -> Block | None:
    """Parse with Polars, which is quick. Return None if a line is unusual and so needs `_parse_any`."""
    width = len(sheet.header)
    if width > MAX_SAMPLES or text.startswith(b"\n"):  # polars is slow for each column, and drops that line
        return None
    values = [str(at) for at in layout.values]
    try:
        frame = pl.read_csv(
            text,
            has_header=False,
            separator=sheet.separator,
            schema=dict.fromkeys(map(str, range(width)), pl.String) | dict.fromkeys(values, pl.Float32),
            null_values=layout.missing,
            decimal_comma=layout.decimal_mark == ",",
        )
    except pl.exceptions.PolarsError:
        return None
    names = frame[str(layout.names[0])]
    if (
        names.has_nulls()
        or (names.str.contains(_UNUSUAL_NAME) | (names == sheet.header[layout.names[0]])).any()
    ):
        return None
    # Polars pads a short row with nulls, and takes a point for a decimal comma.
    if frame[:, -1].has_nulls() and _count(sheet.separator, text) != len(frame) * (width - 1):
        return None
    if layout.decimal_mark == "," and _count(".", text) > names.str.count_matches(".", literal=True).sum():
        return None
    return names.alias(""), frame.select(values).to_numpy(order="fortran").T


def _count(character: str, text: bytes) -> int:
    """Quicker than `bytes.count` for a common character, in parts that stay in the processor's cache."""
    codes = np.frombuffer(text, np.uint8)
    return sum(
        np.count_nonzero(part == ord(character)) for part in np.array_split(codes, 1 + (len(text) >> 18))
    )


def _parse_any(text: str, first_line: int, sheet: Sheet, layout: Layout) -> Block:
    """Parse line by line. This is slow, but skips comments and reports where a mistake is."""
    lines, names, cells = [], [], []
    columns = layout.values
    adjacent = columns[-1] - columns[0] + 1 == len(columns)
    for number, row in sheet.rows_of(StringIO(text), first_line):
        sheet.check_width(number, row)
        if len(row) < len(sheet.header):
            row = sheet.padded(row)
        lines.append(number)
        names.append(next((row[at] for at in layout.names if row[at].upper() not in _NO_NAME), ""))
        cells += row[columns[0] : columns[-1] + 1] if adjacent else [row[at] for at in columns]

    def place(at: int) -> str:
        row, column = divmod(at, len(columns))
        name = sheet.header[columns[column]] or columns[column] + 1
        return f"{sheet.source}, line {lines[row]} ('{names[row]}'), column '{name}'"

    values = parse_numbers(cells, layout.decimal_mark, place).reshape(len(names), len(columns))
    with np.errstate(over="ignore"):  # too large a value becomes infinite, and is refused as such
        return pl.Series(names, dtype=pl.String), values.astype(np.float32).T


def _check_geo_ending(sheet: Sheet) -> None:
    marks = {line.strip('"')[:26].rstrip('"\n\t,; ') for _, line in sheet.comments}
    if "!series_matrix_table_begin" in marks and "!series_matrix_table_end" not in marks:
        raise InputError(
            f"{sheet.source}: the series matrix lacks its last line, '!series_matrix_table_end', "
            "so it is cut short. Download it again."
        )
