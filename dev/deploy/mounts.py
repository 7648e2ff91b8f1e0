"""Hiding folders and making them read-only. Unlike permission bits, mounts bind root too."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path


@contextmanager
def _mounted(folder: Path, *arguments: str | Path) -> Iterator[None]:
    subprocess.run(["mount", *arguments, folder], check=True)
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def hidden(*folders: Path) -> Iterator[None]:
    with ExitStack() as mounts:
        for folder in folders:
            mounts.enter_context(_mounted(folder, "--types=tmpfs", "--read-only", "hidden"))
        yield


@contextmanager
def read_only(folder: Path) -> Iterator[None]:
    with _mounted(folder, "--bind", "--read-only", folder):
        yield
