"""Parsing a matrix's rows, a block at a time: with Polars where they are plain, and otherwise one by one."""

from collections.abc import Iterator, Sequence
from io import BytesIO, StringIO

import numpy as np
import polars as pl

from deepautoglioma.io.omics.matrix_layout import Layout
from deepautoglioma.io.text.limits import MAX_SAMPLES, check_matrix_size
from deepautoglioma.io.text.numbers import parse_numbers
from deepautoglioma.io.text.sheet import Sheet
from deepautoglioma.runtime import progress, streamed

PIECE_BYTES = 500_000
"""Small enough to stay in the processor's cache, and for its memory to be used again."""
BYTES_PER_COLUMN, LARGEST_BLOCK = 30_000, 32_000_000
"""The size of a block that is parsed by columns, each of which has a fixed cost."""
FEWEST_FOR_A_LIST = 100
"""With fewer columns than this, splitting off each line's names costs more than it saves."""
BYTES_FOR_AN_ESTIMATE = 64_000_000
_ROW_START = b"-3e38"
_UNUSUAL_NAME = r'^$|^[\s#!]|\s$|^[-=_*]{3}|[^ -~]|"|^(?i:na|nan|-)$'
_NO_NAME = ("", "NA", "NAN", "-")
Block = tuple[pl.Series, np.ndarray]
"""The names of some rows, and their values as columns × rows."""


def parse_rows(sheet: Sheet, layout: Layout) -> Iterator[Block]:
    """Yield all of a matrix's rows, in order.

    Parameters
    ----------
    sheet : Sheet
    layout : Layout
    """
    listed = _suits_a_list(sheet, layout)
    size = PIECE_BYTES
    if not listed and len(sheet.header) <= MAX_SAMPLES:
        size = min(max(size, BYTES_PER_COLUMN * len(sheet.header)), LARGEST_BLOCK)

    def quickly(text: bytes) -> list[Block | bytes]:
        if block := (listed and _parse_as_list(text, sheet, layout)) or _parse_columns(text, sheet, layout):
            return [block]
        if len(pieces := list(_pieces(text))) < 2:
            return [text]
        return [_parse_columns(piece, sheet, layout) or piece for piece in pieces]

    line, rows = sheet.first_line, 0
    for pieces in streamed(quickly, _texts(sheet, layout, size)):
        for piece in pieces:
            block = _parse_any(piece.decode(), line, sheet, layout) if isinstance(piece, bytes) else piece
            line += piece.count(b"\n") if isinstance(piece, bytes) else len(block[0])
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


def _texts(sheet: Sheet, layout: Layout, size: int) -> Iterator[bytes]:
    """Blocks of whole lines. A huge file is refused early, going by the share of it that has been read."""
    expected, lines = sheet.source.path.stat().st_size // size + 2, 0
    for at, text in enumerate(progress(sheet.blocks(size), f"Reading {sheet.source}", expected)):
        lines += _count("\n", text) if at <= BYTES_FOR_AN_ESTIMATE // size else 0
        if at == BYTES_FOR_AN_ESTIMATE // size:  # the margin allows for uneven lines
            check_matrix_size(sheet.source, int(0.9 * lines / sheet.text.share_read()), len(layout.values))
        yield text


def _pieces(text: bytes) -> Iterator[bytes]:
    """Runs of whole lines, so that one odd line slows only its neighbours."""
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + PIECE_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end


def _suits_a_list(sheet: Sheet, layout: Layout) -> bool:
    """Whether the lines are long, and hold nothing but values after their first few cells."""
    first, count = layout.values[0], len(layout.values)
    return (
        count >= FEWEST_FOR_A_LIST
        and first + count == len(sheet.header)
        and sheet.separator != " "
        and not any(sheet.separator in cell for _, cells in sheet.head for cell in cells[:first])
    )


def _parse_as_list(text: bytes, sheet: Sheet, layout: Layout) -> Block | None:
    """Parse all values as one column, whose cost does not depend on the width. None if a line is unusual."""
    separator, first = sheet.separator.encode(), layout.values[0]
    lines = [line.removesuffix(b"\n").split(separator, first) for line in BytesIO(text)]
    if not lines or any(len(cells) <= first for cells in lines):
        return None
    leading = b"".join([separator.join(cells[:first]) + b"\n" for cells in lines])
    numbers = separator.join([*(part for cells in lines for part in (_ROW_START, cells[first])), b""])
    if layout.decimal_mark == "," and b"." in numbers:  # Polars would take it for a decimal comma
        return None
    described = _read(leading, layout, [pl.String] * first, sheet.separator)
    column = _read(numbers, layout, [pl.Float32], "\n", line_end=sheet.separator)
    width = 1 + len(layout.values)
    if (
        described is None
        or column is None
        or (len(described), len(column)) != (len(lines), len(lines) * width)
    ):
        return None
    names, values = described.to_series(layout.names[0]), column.to_series().to_numpy().reshape(-1, width)
    # A short row could make up for a long one, but would move the marks between them.
    marks = values == np.float32(_ROW_START.decode())
    aligned = marks[:, 0].all() and np.count_nonzero(marks) == len(lines)
    return (names.alias(""), values[:, 1:].T) if aligned and _are_plain(names, sheet, layout) else None


def _parse_columns(text: bytes, sheet: Sheet, layout: Layout) -> Block | None:
    """Parse as a table, of any layout. None if a line is unusual."""
    width, values = len(sheet.header), set(layout.values)
    if width > MAX_SAMPLES or text.startswith(b"\n"):  # polars is slow for each column, and drops that line
        return None
    frame = _read(
        text, layout, [pl.Float32 if at in values else pl.String for at in range(width)], sheet.separator
    )
    if frame is None or not _are_plain(names := frame.to_series(layout.names[0]), sheet, layout):
        return None
    # Polars pads a short row with nulls, and takes a point for a decimal comma.
    if frame[:, -1].has_nulls() and _count(sheet.separator, text) != len(frame) * (width - 1):
        return None
    if layout.decimal_mark == "," and _count(".", text) > names.str.count_matches(".", literal=True).sum():
        return None
    return names.alias(""), frame[:, layout.values].to_numpy(order="fortran").T


def _read(
    text: bytes, layout: Layout, types: Sequence[type[pl.DataType]], separator: str, line_end: str = "\n"
) -> pl.DataFrame | None:
    try:
        return pl.read_csv(
            text,
            has_header=False,
            separator=separator,
            eol_char=line_end,
            schema={str(at): kind for at, kind in enumerate(types)},
            null_values=layout.missing,
            decimal_comma=layout.decimal_mark == ",",
        )
    except pl.exceptions.PolarsError:
        return None


def _are_plain(names: pl.Series, sheet: Sheet, layout: Layout) -> bool:
    """Whether these can only be the names of rows of data, as they are to be read."""
    return not (
        names.has_nulls() or names.str.contains(_UNUSUAL_NAME).any() or sheet.header[layout.names[0]] in names
    )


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
