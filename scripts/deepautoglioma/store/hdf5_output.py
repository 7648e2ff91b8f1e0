"""Writing an HDF5 file on a disk that may fill up."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import h5py


@contextmanager
def new_hdf5(path: Path, **settings: Any) -> Iterator[h5py.File]:
    """Create an HDF5 file.

    HDF5 crashes after a failed write, so such an error is raised only once the file is closed.

    Parameters
    ----------
    path : Path
        Where to write it.
    **settings
        For `h5py.File`.

    Raises
    ------
    OSError
        The first that a write met.
    """
    with Path(path).open("w+b", buffering=0) as disk:
        stream = _DeferredErrorFile(disk)
        with h5py.File(stream, "w", **settings) as file:
            yield file
    if stream.error:
        raise stream.error


class _DeferredErrorFile:
    """A file that keeps its first error, and goes on in memory, since HDF5 reads back what it wrote."""

    def __init__(self, disk: io.FileIO) -> None:
        self._file: io.FileIO | io.BytesIO = disk
        self.error: OSError | None = None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, content: Any) -> None:
        rest = memoryview(content).cast("B")
        while rest:  # the system may take a part of it
            rest = rest[self._attempt("write", rest) :]

    def truncate(self, size: int) -> None:
        self._attempt("truncate", size)

    def _attempt(self, method: str, argument: Any) -> int:
        try:
            return getattr(self._file, method)(argument)
        except OSError as error:
            self.error, position = error, self._file.tell()
            self._file.seek(0)
            self._file = io.BytesIO(self._file.read())
            self._file.seek(position)
            return getattr(self._file, method)(argument)
