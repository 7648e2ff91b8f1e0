"""What a command costs, from start to exit. Needs GNU time."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from tempfile import NamedTemporaryFile

import psutil

from dev.layout import CACHES, ROOT

STAGE_MARK = "== "
SECONDS_BETWEEN_LOOKS = 0.25


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float | None = None
    gigabytes: float | None = None
    stages: dict[str, float] = field(default_factory=dict)
    """A workflow's wall time by stage."""
    last_line: str = ""

    def times(self, count: float) -> "Cost":
        return Cost(self.wall * count, self.cpu and self.cpu * count, self.gigabytes)

    def stage(self, name: str) -> "Cost":
        return Cost(self.stages[name])


def environment_of(checkout: Path) -> dict[str, str]:
    """What makes a command use a checkout's code, and the caches of compiled code that its Galaxy uses."""
    caches = {name: str(checkout / folder.relative_to(ROOT)) for name, folder in CACHES.items()}
    # Numba keeps a cache for each path to the code, so this is the one that the tools use.
    return os.environ | caches | {"PYTHONPATH": str(checkout / "tools/scripts")}


def measure(*command: object, checkout: Path = ROOT) -> Cost:
    # A direct child would report this process's memory as its own peak.
    with NamedTemporaryFile("r") as usage, ThreadPoolExecutor(1) as watcher:
        timed = ["time", "--format=%U %S %M", f"--output={usage.name}", *map(str, command)]
        began = time.monotonic()
        with subprocess.Popen(
            timed, env=environment_of(checkout), stdout=subprocess.PIPE, text=True
        ) as process:
            together = watcher.submit(_peak_together, process)
            lines = [(line.strip(), time.monotonic()) for line in process.stdout or ()]
        ended = time.monotonic()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, timed)
        user, system, kibibytes = map(float, usage.read().split())
    marks = [(line.removeprefix(STAGE_MARK), at) for line, at in lines if line.startswith(STAGE_MARK)]
    stages = {name: stop - start for (name, start), (_, stop) in pairwise([*marks, ("", ended)])}
    gigabytes = max(kibibytes, together.result()) * 1024 / 1e9
    return Cost(ended - began, user + system, gigabytes, stages, lines[-1][0] if lines else "")


def _peak_together(timer: subprocess.Popen) -> int:
    """The peaks of the processes that are alive at one time, added up, in KiB. GNU time gives the largest."""
    peak = 0
    while timer.returncode is None:
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            family = psutil.Process(timer.pid).children(recursive=True)
            status = "".join(Path(f"/proc/{member.pid}/status").read_text() for member in family)
            peak = max(peak, sum(map(int, re.findall(r"VmHWM:\s+(\d+)", status))))
        time.sleep(SECONDS_BETWEEN_LOOKS)
    return peak


def covered(spans: Iterable[tuple[float, float]]) -> float:
    """The time inside at least one of these spans, each a start and an end."""
    total = until = 0.0
    for start, end in sorted(spans):
        total += max(0, end - max(start, until))
        until = max(until, end)
    return total


def python(*arguments: object) -> Cost:
    return measure(sys.executable, *arguments)


def suite(*command: object, checkout: Path = ROOT, **options: object) -> Cost:
    return measure(sys.executable, "-m", "deepautoglioma", *command, *flags(options), checkout=checkout)


def time_within(
    function: str, *command: object, epoch_share: float = 1, **options: object
) -> tuple[Cost, Cost]:
    """What a command costs, and the wall time in one of its functions, which is given as 'module:name'."""
    whole = python("-m", "benchmarks.speed.timed", function, epoch_share, *command, *flags(options))
    return whole, Cost(float(whole.last_line))


def flags(options: dict[str, object]) -> list[str]:
    return [f"--{name.replace('_', '-')}={value}" for name, value in options.items() if value is not None]
