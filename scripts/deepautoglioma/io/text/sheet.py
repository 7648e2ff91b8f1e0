"""Finding the table in a file: its separator, its header and its rows, among titles and comments."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from statistics import median_low

import polars as pl

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.cells import Row, filled, records, split
from deepautoglioma.io.text.decoding import NOT_TEXT, Text, open_text
from deepautoglioma.io.text.gct import gct_sizes
from deepautoglioma.io.text.limits import MAX_FEATURES, MAX_TABLE_ROWS
from deepautoglioma.io.text.numbers import is_number
from deepautoglioma.source import Source

SEPARATORS = "\t;, "
HEAD_ROWS = 100
HEAD_CHARACTERS = 1_000_000
_COMMENT = re.compile(r'"?(?:[#!^]|sep=.?"?\s*$)')
_RULE = re.compile(r"[-=_*`]{3,}")
_ROW_ID = re.compile(r"cg\d{8}|ENSG\d+|TCGA[-.]|\d+(_\w)?_at$", re.IGNORECASE)


class Sheet:
    """An open table. Its first rows can be inspected, and then all rows can be read, once.

    Parameters
    ----------
    text : Text
        The open file, not yet read.

    Attributes
    ----------
    separator : str
    header : list of str
        The titles of the columns; '' where there is none.
    header_line : int
        The number of the header's last line.
    head : list of Row
        The first rows of data.
    comments : list of (int, str)
        The comment lines that have been read so far, with their numbers.
    gct : GctSizes or None
        The stated sizes, if it is a GCT file.
    """

    def __init__(self, text: Text) -> None:
        self.text, self.source = text, text.source
        self._start = _read_start(text)
        lines = [(number, line) for number, line in records(self._start) if line.strip()]
        self.gct = gct_sizes([line for _, line in lines])
        content = [(number, line) for number, line in lines[2 if self.gct else 0 :] if not is_comment(line)]
        if not content:
            raise InputError(f"{self.source}: the file is empty. Check that it was saved and uploaded whole.")
        if re.match(r"\s*<(!doctype|html|\?xml)", content[0][1], re.IGNORECASE):
            raise InputError(f"{self.source}: this is a web page or XML, not a table. {NOT_TEXT}")
        self.separator = _separator([line for _, line in content])
        rows = [(number, split(line, self.separator)) for number, line in content]
        rows = [row for row in rows if any(row[1])] or rows
        at = 0 if self.gct else _header_position(rows)
        self.header_line, self.header = rows[at]
        self.comments = [row for row in lines if row[0] < self.header_line and is_comment(row[1])]
        self._take_commented_header([cells for _, cells in rows[at + 1 :]])
        self.head = list(self.rows_of(self._start[self.first_line - 1 :], self.first_line))
        self._widen_short_header()
        # A row may stop after the last column that has a name.
        self._least_width = max((at for at, name in enumerate(self.header, 1) if name), default=0)

    @property
    def first_line(self) -> int:
        """The number of the line after the header."""
        later = (number for number, _ in records(self._start) if number > self.header_line)
        return next(later, len(self._start) + 1)

    def _take_commented_header(self, later: list[list[str]]) -> None:
        """Xena starts its header with #, while cBioPortal puts # rows above a plain header."""
        if not self.comments:
            return
        number, line = self.comments[-1]
        cells = split(line, self.separator)
        whole = cells[0].startswith("#") and filled(cells) == len(self.header) > 1
        if whole and _is_data(self.header, later):
            self.header_line, self.header = number, [cells[0].lstrip("# "), *cells[1:]]

    def _widen_short_header(self) -> None:
        widths = Counter(len(cells) for _, cells in self.head)
        ends_filled = any(cells[-1] for _, cells in self.head) or "" in self.header[1:]
        if widths and widths.most_common(1)[0][0] == len(self.header) + 1:
            # R leaves out the cell above its row names; otherwise the rows end in a spare separator.
            self.header = ["", *self.header] if ends_filled else [*self.header, ""]

    def header_is_data(self) -> bool:
        """Whether the row that was taken for the header looks like a row of data."""
        return _is_data(self.header, [cells for _, cells in self.head])

    def drop_header(self) -> None:
        """Take what seemed to be the header as the first row of data."""
        self.head.insert(0, (self.header_line, self.header))
        self.header_line, self.header = self.header_line - 1, [""] * len(self.header)

    def skip_rows(self, count: int) -> None:
        """Take the first rows of data as part of the header.

        Parameters
        ----------
        count : int
            How many; they may be more than were inspected.
        """
        self._start += islice(self.text.lines(), count)
        rows = list(self.rows_of(self._start[self.first_line - 1 :], self.first_line))
        if skipped := rows[:count]:
            self.header_line, self.head = skipped[-1][0], rows[count:]

    def rows_of(self, lines: Iterable[str], first: int) -> Iterator[Row]:
        """Yield the rows of data in some lines, skipping blanks, comments, rules and repeats of the header.

        Parameters
        ----------
        lines : iterable of str
            Consecutive lines of the file. Comments among them are added to `comments`.
        first : int
            The number of the first of them.
        """
        for number, line in records(lines, first):
            cells = split(line, self.separator)
            if not any(cells) or cells == self.header or _RULE.fullmatch(cells[0]):
                continue
            if cells[0].startswith(("#", "!")) and (filled(cells) < 2 or len(cells) != len(self.header)):
                self.comments.append((number, line))
                continue
            yield number, cells

    def rows(self) -> Iterator[Row]:
        """Iterate over every row of data, including those in `head`."""
        first = self.first_line
        return self.rows_of(chain(self._start[first - 1 :], self.text.lines()), first)

    def blocks(self, size: int) -> Iterator[bytes]:
        """Yield the text after the header as UTF-8, in blocks of whole lines.

        Parameters
        ----------
        size : int
            Roughly the characters in each block. The first block is only the lines already inspected.
        """
        yield "".join(self._start[self.first_line - 1 :]).encode()
        yield from self.text.blocks(size)

    def plain_cells(self, text: str) -> pl.Series | None:
        """Split lines quickly, if all are full rows of unquoted ASCII data.

        Parameters
        ----------
        text : str
            Whole lines.

        Returns
        -------
        polars.Series or None
            A list of untrimmed cells for each line; None if the lines need `rows_of`.
        """
        if self.separator == " " or '"' in text or not text.isascii():
            return None
        lines = pl.Series(text.removesuffix("\n").split("\n"))
        cells = lines.str.split(self.separator)
        data = lines.str.contains("^[[:alnum:]]") & (cells.list.first().str.strip_chars() != self.header[0])
        return cells if (data & (cells.list.len() == len(self.header))).all() else None

    def padded(self, cells: list[str]) -> list[str]:
        """Extend a row to the header's width, since some programs leave off trailing empty cells.

        Parameters
        ----------
        cells : list of str
        """
        return cells + [""] * (len(self.header) - len(cells))

    def check_width(self, number: int, cells: list[str]) -> None:
        """Raise an InputError if a row stops before the last titled column, or has values beyond the header.

        Parameters
        ----------
        number : int
            The row's line, for the message.
        cells : list of str
        """
        width = len(self.header)
        if len(cells) >= self._least_width and not any(cells[width:]):
            return
        remedy = (
            "The row or the file is cut short: complete it, or download or upload the file again."
            if len(cells) < width
            else "Remove the extra cells, or put quotes around cells that hold the separator."
        )
        raise InputError(
            f"{self.source}, line {number}: the row of '{cells[0][:80]}' has {len(cells):,} cells, "
            f"but the table has {width:,} columns. {remedy}"
        )


@contextmanager
def open_sheet(source: Source, wanted: tuple[str, ...] = ()) -> Iterator[Sheet]:
    """Open a user's table as a `Sheet`, for use in a `with` block.

    Parameters
    ----------
    source : Source
    wanted : tuple of str, default ()
        Names of columns, which pick the sheet if the file is a workbook.
    """
    with open_text(source, wanted) as text:
        yield Sheet(text)


def is_comment(line: str) -> bool:
    """Whether a line starts with #, ! or ^ (as in GEO's files), or is Excel's 'sep=' line.

    Parameters
    ----------
    line : str
    """
    return _COMMENT.match(line) is not None


def _is_data(cells: list[str], later: list[list[str]]) -> bool:
    """Whether a row is like the rows below it, and so not a header."""
    if _ROW_ID.match(cells[0]) or any(map(is_number, cells[1:50])):
        return True
    return any(cell and cell == other for row in later for cell, other in zip(cells[:50], row, strict=False))


def _read_start(text: Text) -> list[str]:
    """Every leading comment, and enough rows to see the layout."""
    start, rows, characters = [], 0, 0
    for line in islice(text.lines(), MAX_TABLE_ROWS):
        start.append(line)
        if len(line) > MAX_FEATURES and max(map(line.count, SEPARATORS[:3])) > MAX_FEATURES + 100:
            raise InputError(
                f"{text.source}, line {len(start)}: the row is past the limit of {MAX_FEATURES:,} columns. "
                "Give fewer features or samples."
            )
        if line.strip() and not is_comment(line):
            rows, characters = rows + 1, characters + len(line)
            if rows >= HEAD_ROWS or (rows >= 6 and characters > HEAD_CHARACTERS):
                break
    return start


def _separator(lines: list[str]) -> str:
    """The first separator that splits most lines. The comma is tried late: it may be a decimal mark."""
    later = lines[len(lines) // 2 :]
    for separator in SEPARATORS:
        widths = [len(split(line[:5000], separator)) for line in later]
        cut = sum(width > 1 for width in widths) > len(later) / 2
        # Cells may hold lists such as A;B, so the semicolon must make the more regular table.
        if cut and (separator != ";" or _regular_lines(lines, ";") >= _regular_lines(lines, ",")):
            return separator
    return "\t"


def _regular_lines(lines: list[str], separator: str) -> int:
    widths = [len(split(line, separator)) for line in lines]
    return widths.count(median_low(widths)) if median_low(widths) > 1 else 0


def _header_position(rows: list[Row]) -> int:
    """The first row that is about as full as the table; titles and notes above it fill few cells."""
    typical = median_low(filled(cells) for _, cells in rows[len(rows) // 2 :])
    width = median_low(len(cells) for _, cells in rows[len(rows) // 2 :])
    if width == 1:
        return 0
    for at, (_, cells) in enumerate(rows):
        if filled(cells) >= max(2, typical) or filled(cells) >= max(3, 0.6 * typical):
            return at
        below = rows[at + 1][1] if at + 1 < len(rows) else []
        lacks_corner = len(cells) == width - 1 or cells[0] == ""
        if not (lacks_corner and filled(cells) >= typical - 1 and len(below) == width):
            continue
        if cells[0] == "" or "NA" in below or _is_data(below, [row for _, row in rows[at + 2 :]]):
            return at
    return 0
