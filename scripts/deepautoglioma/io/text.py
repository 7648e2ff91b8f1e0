"""Opening a user's file as lines of text, by its content and never by its name."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import cycle
from typing import IO, Any, TextIO

import charset_normalizer

from deepautoglioma.errors import InputError
from deepautoglioma.io.limits import MAX_LINE_LENGTH
from deepautoglioma.io.workbook import workbook_text
from deepautoglioma.source import Source

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SNIFFED_BYTES = 1 << 20
SMALL_READ = 60_000
NOT_TEXT = "Give a table as tab- or comma-separated text (plain or gzip) or as an .xlsx workbook."


@dataclass
class Text:
    source: Source
    stream: TextIO
    """Every line end reads as a line feed."""
    share_read: Callable[[], float]

    def line(self) -> str:
        line = self.stream.readline(MAX_LINE_LENGTH)
        if len(line) == MAX_LINE_LENGTH:
            raise InputError(
                f"{self.source}: a line is past the limit of {MAX_LINE_LENGTH:,} characters. {NOT_TEXT}"
            )
        return line

    def lines(self) -> Iterator[str]:
        return iter(self.line, "")

    def blocks(self, size: int) -> Iterator[bytes]:
        """The rest as UTF-8, in whole lines."""
        # Fresh memory costs more than reading does, so buffers are refilled once their last block is let go.
        for buffer in cycle([io.BytesIO() for _ in range(3)]):
            buffer.seek(0)
            while buffer.tell() < size and buffer.write(self.stream.read(SMALL_READ).encode()):
                pass
            buffer.write(self.line().encode())
            if not buffer.truncate():
                return
            yield buffer.getvalue()


@contextmanager
def open_text(source: Source, wanted: tuple[str, ...] = ()) -> Iterator[Text]:
    """`wanted` names columns that pick the sheet, if the file is a workbook."""
    try:
        with ExitStack() as stack:
            raw = stack.enter_context(source.path.open("rb"))
            content = stack.enter_context(_unpacked(raw, source, wanted))
            encoding = _encoding(content.read(SNIFFED_BYTES), source)
            content.seek(0)
            size = max(1, source.path.stat().st_size)
            in_memory = isinstance(content, io.BytesIO)
            yield Text(source, io.TextIOWrapper(content, encoding), lambda: in_memory or raw.tell() / size)
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise InputError(
            f"{source}: the file is cut short or damaged. Download or upload it again."
        ) from error
    except UnicodeError as error:
        raise InputError(f"{source}: the file mixes text encodings. Save it as UTF-8.") from error
    except (PermissionError, FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"{source}: {error.strerror}. Give a file that you can read.") from error


def _unpacked(raw: IO[bytes], source: Source, wanted: tuple[str, ...]) -> Any:
    magic = raw.read(4)
    raw.seek(0)
    if magic.startswith(b"\x1f\x8b"):
        return gzip.GzipFile(fileobj=raw)
    if magic != b"PK\x03\x04":
        return raw
    archive = zipfile.ZipFile(raw)
    if "xl/workbook.xml" in archive.namelist():
        return io.BytesIO(workbook_text(raw, source, wanted).encode())
    members = [name for name in archive.namelist() if not name.startswith("__MACOSX") and name[-1] != "/"]
    if len(members) != 1:
        raise InputError(f"{source}: this is an archive of {len(members)} files, not a table. {NOT_TEXT}")
    return archive.open(members[0])


def _encoding(start: bytes, source: Source) -> str:
    if len(start) == SNIFFED_BYTES:
        start = start[: start.rfind(b"\n") // 2 * 2 or None].rstrip(bytes(range(128, 256)))
    match = charset_normalizer.from_bytes(start, cp_isolation=ENCODINGS, threshold=100).best()
    if match is None or "\0" in str(match):
        raise InputError(f"{source}: this is not a text file. {NOT_TEXT}")
    return "utf-8-sig" if match.encoding in ("utf_8", "ascii") else match.encoding
