"""Failing cleanly under `ulimit -v` or `-d`, as some schedulers set them.

At such a limit native libraries raise no MemoryError: they abort, or, like OpenBLAS, retry for ever.
So the command goes on in a child process, and its parent watches.
"""

import ctypes
import math
import os
import platform
import re
import signal
import sys
import time
from collections.abc import Callable
from pathlib import Path

from deepautoglioma.cli import interrupts

STUCK_WITHIN = 136 * 2**20
"""OpenBLAS asks for up to 128 MiB at once."""
STUCK_SECONDS = 10
SHORT_WITHIN = 2**30
"""TensorFlow's library takes nearly this much to load."""
M_ARENA_MAX = -8
"""From glibc's malloc.h."""
POLL_SECONDS = 0.05
ADVICE = "The job is at its limit of virtual memory (ulimit -v or -d)."


def headroom(process: int) -> float:
    """The bytes that a process may still map; infinite without a limit.

    Parameters
    ----------
    process : int
        The id of this process, or of a child with the same limits.
    """
    if sys.platform != "linux":
        return math.inf
    import resource

    room = math.inf
    for kind, field in ((resource.RLIMIT_AS, "VmSize"), (resource.RLIMIT_DATA, "VmData")):
        if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
            status = Path(f"/proc/{process}/status").read_text()
            if used := re.search(rf"{field}:\s*(\d+) kB", status):  # absent once it has ended
                room = min(room, limit - 1024 * int(used[1]))
    return room


def is_short() -> bool:
    """Whether this process is so near a limit that the limit is the likeliest cause of any failure."""
    return headroom(os.getpid()) < SHORT_WITHIN


def watch(statuses: tuple[int, ...], clean_up: Callable[[int], None]) -> None:
    """Under a limit, fork. The child returns, and the parent exits with the child's status.

    Parameters
    ----------
    statuses : tuple of int
        The exit statuses with which the command ends of its own accord.
    clean_up : callable
        Removes what a child left, given its process id.

    Raises
    ------
    MemoryError
        In the parent, if the child crashed or was stuck at the limit.
    """
    # A program that has loaded NumPy is calling the command as a function, and is not ours to fork.
    if "numpy" in sys.modules or headroom(os.getpid()) == math.inf:
        return
    if not (child := os.fork()):
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)  # or each thread reserves 64 MiB of the limit
        return
    with interrupts.handled(lambda number: os.kill(child, number)):
        status, was_short = _wait(child)
    if -status in interrupts.SIGNALS:
        interrupts.end_by(-status)
    if status in statuses:
        os._exit(status)
    clean_up(child)
    if status > 0 and not was_short:
        os._exit(status)
    raise MemoryError(ADVICE)


def _wait(child: int) -> tuple[int, bool]:
    """The child's exit status (minus the signal, if one ended it), and whether it came near the limit."""
    least, faults, last_busy = math.inf, 0, time.monotonic()
    while not (ended := os.waitpid(child, os.WNOHANG))[0]:
        least = min(least, room := headroom(child))
        before, faults = faults, _page_faults(child)
        if room > STUCK_WITHIN or faults != before:  # work touches new memory, and retrying does not
            last_busy = time.monotonic()
        elif time.monotonic() - last_busy > STUCK_SECONDS:
            os.kill(child, signal.SIGKILL)
        time.sleep(POLL_SECONDS)
    return os.waitstatus_to_exitcode(ended[1]), least < SHORT_WITHIN


def _page_faults(process: int) -> int:
    """Fields 10 and 12 of proc_pid_stat(5), which follow a name that may hold spaces."""
    fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    return int(fields[7]) + int(fields[9])
