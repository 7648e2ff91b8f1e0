"""Opening a user's file as lines of text, by its content and never by its name."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Any, TextIO

import charset_normalizer
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.io.text.limits import MAX_LINE_LENGTH
from deepautoglioma.io.text.workbook import workbook_text
from deepautoglioma.source import Source

ENCODINGS = {"utf_8": "utf-8-sig", "utf_16": "utf-16", "cp1252": "cp1252"}
"""In order of preference, with the codec that drops a byte-order mark. Nearly any bytes pass for the last."""
SNIFFED_BYTES = 1 << 20
NON_ASCII = bytes(range(128, 256))
NOT_TABLES = {b"%PDF-": "a PDF", b"\x89PNG": "a picture", b"MuData (": "a cohort or another MuData file"}
"""By their first bytes: the suite's own outputs, which are easily chosen by mistake."""
OTHER_FILE = "Choose the file that holds your data, as text or as an .xlsx workbook."
NOT_TEXT = "Give a table as tab- or comma-separated text (plain or gzip) or as an .xlsx workbook."


@dataclass
class Text:
    """A user's file, unpacked and decoded, to be read once from start to end.

    Attributes
    ----------
    source : Source
    stream : TextIO
        Every kind of line end reads as a line feed.
    share_read : callable
        Returns the fraction of the file on disk that has been read so far.
    """

    source: Source
    stream: TextIO
    share_read: Callable[[], float]

    def line(self) -> str:
        """Read the next line, with its line end; '' at the end. A line that is too long is an InputError."""
        line = self.stream.readline(MAX_LINE_LENGTH)
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(
                f"{self.source}: a line is past the limit of {MAX_LINE_LENGTH:,} characters. {NOT_TEXT}"
            )
        return line

    def lines(self) -> Iterator[str]:
        """Iterate over the remaining lines."""
        return iter(self.line, "")

    def blocks(self, size: int) -> Iterator[bytes]:
        """Yield the remaining text as UTF-8, in blocks of whole lines.

        Parameters
        ----------
        size : int
            The characters to read for each block, which then runs on to the end of the line.
        """
        while block := (self.stream.read(size) + self.line()).encode():
            yield block


@contextmanager
def open_text(source: Source, wanted: tuple[str, ...] = ()) -> Iterator[Text]:
    """Open a plain, gzipped or zipped text file, an Excel workbook or a DataFrame, as a `Text`.

    Parameters
    ----------
    source : Source
    wanted : tuple of str, default ()
        Names of columns, which pick the sheet if the file is a workbook.

    Raises
    ------
    InputError
        If the file is unreadable, damaged or not text. This covers reading inside the `with` block too.
    """
    if source.content is not None:
        text = _as_text(source)
        stream = io.StringIO(text)
        yield Text(source, stream, lambda: stream.tell() / max(1, len(text)))
        return
    try:
        with source.path.open("rb") as raw, _unpacked(raw, source, wanted) as content:
            encoding = _encoding(content.read(SNIFFED_BYTES), source)
            content.seek(0)
            size = max(1, source.path.stat().st_size)
            yield Text(source, io.TextIOWrapper(content, encoding), lambda: raw.tell() / size)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source}: the file is cut short or damaged. Download or upload it again."
        ) from error
    except UnicodeError as error:
        raise InputError(f"{source}: it has a character that cannot be decoded. Save it as UTF-8.") from error
    except (PermissionError, FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"{source}: {error.strerror}. Give a file that you can read.") from error


def _as_text(source: Source) -> str:
    """A table in memory as its file would be, so that one reader checks both. Row numbers are not ids."""
    if not isinstance(table := source.content, pd.DataFrame | pd.Series):
        raise InputError(f"{source} is not a table of names and values. Give a DataFrame or a file.")
    numbered = isinstance(table.index, pd.RangeIndex) and table.index.name is None
    return table.to_csv(sep="\t", index=not numbered, lineterminator="\n")


def _unpacked(raw: IO[bytes], source: Source, wanted: tuple[str, ...]) -> Any:
    magic = raw.read(max(map(len, NOT_TABLES)))
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=raw)
    for start, kind in NOT_TABLES.items():
        if magic.startswith(start):
            raise InputError(f"{source}: this is {kind}, not a table. {OTHER_FILE}")
    if not magic.startswith(b"PK\x03\x04"):
        return raw
    archive = zipfile.ZipFile(raw)
    if "xl/workbook.xml" in archive.namelist():
        text = workbook_text(raw, source, wanted)
        raw.seek(0, io.SEEK_END)  # for `share_read`
        return io.BytesIO(text.encode())
    if "manifest.json" in archive.namelist():
        raise InputError(f"{source}: this is a model or a report section, not a table. {OTHER_FILE}")
    members = [name for name in archive.namelist() if not name.startswith("__MACOSX") and name[-1] != "/"]
    if len(members) != 1:
        raise InputError(f"{source}: this is an archive of {len(members)} files, not a table. {NOT_TEXT}")
    try:
        return archive.open(members[0])
    except RuntimeError as error:  # a password, or Deflate64, which Windows uses for large files
        raise InputError(
            f"{source}: the archive has a password or an unusual compression. Unpack it, and give the table."
        ) from error


def _encoding(start: bytes, source: Source) -> str:
    if len(start) == SNIFFED_BYTES:  # it may end within a character of UTF-8 or UTF-16
        start = start[: len(start.rstrip(NON_ASCII)) // 2 * 2]
    # Every encoding that fits. The library's own `best` judges by prose, and takes a table's β for Î².
    matches = charset_normalizer.from_bytes(start, cp_isolation=list(ENCODINGS), threshold=100)
    fitting = {match.encoding for match in matches if "\0" not in str(match)}
    if not fitting:
        raise InputError(f"{source}: this is not a text file. {NOT_TEXT}")
    return next(codec for name, codec in ENCODINGS.items() if name in fitting)
