"""How much input is accepted, and whether it fits in the job's memory."""

import os
import resource
from pathlib import Path

from deepautoglioma.errors import InputError

MAX_FEATURES = 2_000_000
MAX_SAMPLES = 20_000
MAX_VALUES = 4_000_000_000
MAX_TABLE_CELLS = 5_000_000
MAX_GENES_IN_SETS = 20_000_000
MAX_TABLE_ROWS = 5_000_000
MAX_LINE_LENGTH = 64_000_000
MAX_WORKBOOK_BYTES = 500_000_000
BYTES_PER_VALUE = 5
"""A float32, and room to work."""
CGROUP_LIMITS = (Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes"))


def memory_limit() -> int:
    """The least of what the machine, the container, the process limits and Galaxy allow, in bytes."""
    limits = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    limits += [resource.getrlimit(kind)[0] for kind in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    stated = [path.read_text().strip() for path in CGROUP_LIMITS if os.access(path, os.R_OK)]
    limits += [int(text) for text in stated if text.isdigit()]
    if (granted := os.environ.get("GALAXY_MEMORY_MB", "")).isdigit():
        limits.append(int(granted) << 20)
    return min(limit for limit in limits if limit > 0)


def check_matrix_size(where: object, rows: int, columns: int) -> None:
    """Refuse a matrix, in either orientation, that is past the limits or cannot fit in memory.

    Parameters
    ----------
    where : object
        Names the file in messages.
    rows, columns : int
        The matrix's size, or an estimate of it.

    Raises
    ------
    InputError
        If it is past the limits.
    MemoryError
        If it is within them, but this job has too little memory.
    """
    size = f"about {rows:,} rows by {columns:,} columns"
    if max(rows, columns) > MAX_FEATURES or min(rows, columns) > MAX_SAMPLES or rows * columns > MAX_VALUES:
        raise InputError(
            f"{where}: {size} is past the limit of {MAX_FEATURES:,} features, {MAX_SAMPLES:,} samples "
            f"and {MAX_VALUES:,} values. Give fewer features or samples."
        )
    needed, allowed = rows * columns * BYTES_PER_VALUE, memory_limit()
    if needed > allowed:
        # Not an InputError, so that Galaxy can send the job to a larger node.
        raise MemoryError(
            f"{where}: {size} need {needed / 2**30:.1f} GB, and this job has {allowed / 2**30:.1f} GB."
        )
