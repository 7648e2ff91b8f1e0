"""Servers that are stopped again, with everything that they started and nothing else."""

import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
import requests

SECONDS_TO_START = 600
SECONDS_TO_STOP = 10


def free_port(wanted: int = 0) -> int:
    """The wanted port, or any if that is 0. Raises OSError if it is taken."""
    with socket.create_server(("127.0.0.1", wanted)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running(command: Sequence[str | Path], log: Path, **popen: Any) -> Iterator[psutil.Popen]:
    # The server has a session of its own, so these signals reach only us: treat them like Ctrl-C.
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with log.open("w") as output:
        process = psutil.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, start_new_session=True, **popen
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            _stop([process, *process.children(recursive=True)])


def wait_for(url: str, server: psutil.Popen, log: Path) -> None:
    wait_until(lambda: requests.get(url, timeout=10).ok, server, log)


def wait_until(ready: Callable[[], bool], server: psutil.Popen, log: Path) -> None:
    deadline = time.monotonic() + SECONDS_TO_START
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(requests.RequestException):
            if ready():
                return
        time.sleep(0.5)
    raise RuntimeError(f"A server did not come up. The end of {log}:\n{log.read_text()[-3000:]}")


def _stop(family: list[psutil.Process]) -> None:
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for member in family:
            with suppress(psutil.NoSuchProcess):
                end(member)
        _, family = psutil.wait_procs(family, timeout=SECONDS_TO_STOP)
