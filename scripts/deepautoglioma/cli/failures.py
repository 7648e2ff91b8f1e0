"""One line and an exit status for each failure that is not a fault of the program."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from deepautoglioma.cli import memory_limit
from deepautoglioma.errors import InputError

EXIT_BAD_INPUT = 2
EXIT_OUT_OF_MEMORY = 3
EXIT_SYSTEM = 4
EXIT_CLOSED_PIPE = 141
STATUSES = (0, EXIT_BAD_INPUT, EXIT_OUT_OF_MEMORY, EXIT_SYSTEM, EXIT_CLOSED_PIPE)
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
OUT_OF_MEMORY = "Out of memory: give the job more memory, or less data."


def explain(error: BaseException, out: Path) -> tuple[int, str] | None:
    """The exit status and the message for an error; None for a bug, which deserves its traceback.

    Parameters
    ----------
    error : BaseException
        What the command raised. Its causes count too: a reader may have blamed its file for them.
    out : Path
        The output folder.
    """
    for cause in _with_causes(error):
        if isinstance(cause, MemoryError) or _reports(cause, errno.ENOMEM):
            return EXIT_OUT_OF_MEMORY, f"{OUT_OF_MEMORY} {cause}".strip()
        for code in NO_ROOM:
            if _reports(cause, code):
                return EXIT_SYSTEM, (
                    f"Error: {os.strerror(code)}. No result was saved. Make room for the folder '{out}' and "
                    "for temporary files, or work on another disk."
                )
    if isinstance(error, InputError):
        return EXIT_BAD_INPUT, f"Error: {error}"
    if isinstance(error, BrokenPipeError):
        return EXIT_CLOSED_PIPE, "Stopped: the log's pipe was closed. Unfinished work was removed."
    if memory_limit.is_short():
        return EXIT_OUT_OF_MEMORY, f"{OUT_OF_MEMORY} {memory_limit.ADVICE}"
    if isinstance(error, OSError) and error.strerror:
        where = f"{error.filename}: " if error.filename else ""
        return EXIT_SYSTEM, f"Error: {where}{error.strerror}. Check the disk and its permissions."
    return None


def _with_causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__


def _reports(error: BaseException, code: int) -> bool:
    """Polars and HDF5 give the system's error only as text. An InputError's text may be the user's."""
    if isinstance(error, InputError):
        return False
    return getattr(error, "errno", None) == code or os.strerror(code) in str(error)
