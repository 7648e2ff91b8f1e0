"""Cutting lines into cells."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

Row = tuple[int, list[str]]
"""A line number, from 1, and the cells on that line."""

MOST_LINES_IN_A_CELL = 30
_INVISIBLE = str.maketrans("\u00a0", " ", "\ufeff\u200b")
_OPEN_QUOTE = re.compile(r'(?:^|[\t,;])"(?:[^"]|"")*+\Z')
_CLOSING_QUOTE = re.compile(r'(?:[^"]|"")*+"(?:[\t,;]|$)')


def split(line: str, separator: str) -> list[str]:
    """Split a line into trimmed cells. Quotes that do not follow the CSV rules are kept as text.

    Parameters
    ----------
    line : str
    separator : str
        One character. A space stands for any run of white space.
    """
    line = line.rstrip("\n") if separator != " " else line.strip()
    if not line.isascii():
        line = unicodedata.normalize("NFC", line).translate(_INVISIBLE)
    if '"' not in line:
        return line.split() if separator == " " else [cell.strip() for cell in line.split(separator)]
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        cells = [_unquoted(cell.strip()) for cell in line.split(separator)]
    return [cell.strip().replace("\n", " ") for cell in cells]


def _unquoted(cell: str) -> str:
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('\\"', '"') if quoted else cell  # R escapes quotes with a backslash


def records(lines: Iterable[str], first: int = 1) -> Iterator[tuple[int, str]]:
    """Number the lines of a file, joining those where a quoted cell runs over several.

    Parameters
    ----------
    lines : iterable of str
        With their line ends.
    first : int, default 1
        The number of the first line.

    Returns
    -------
    iterator of (int, str)
        The line on which each record starts, and its text.
    """
    numbered = enumerate(lines, first)
    ahead: deque[tuple[int, str]] = deque()
    while record := (ahead.popleft() if ahead else next(numbered, None)):
        number, line = record
        while '"' in line and line.count('"') % 2 and _OPEN_QUOTE.search(line):
            ahead.extend(islice(numbered, MOST_LINES_IN_A_CELL - len(ahead)))
            end = next((at for at, (_, later) in enumerate(ahead) if '"' in later.replace('""', "")), None)
            if end is None or not _CLOSING_QUOTE.match(ahead[end][1]):
                break
            line += "".join(ahead.popleft()[1] for _ in range(end + 1))
        yield number, line


def filled(cells: list[str]) -> int:
    """Count the cells that are not empty.

    Parameters
    ----------
    cells : list of str
    """
    return len(cells) - cells.count("")
