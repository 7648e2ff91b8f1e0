"""Writing an HDF5 file on a disk that may fill up."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def hdf5_output(path: Path) -> Iterator[Any]:
    """Create a file for h5py or mudata to write to.

    HDF5 crashes after a failed write, and neither library guards against that. So such an error is raised
    only at the end of the `with` block.

    Parameters
    ----------
    path : Path
        Where to write it.

    Raises
    ------
    OSError
        The first that a write met.
    """
    with Path(path).open("w+b", buffering=0) as disk:
        stream = _DeferredErrorFile(disk)
        yield stream
    if stream.error:
        raise stream.error


class _DeferredErrorFile:
    """A file that keeps its first error, and goes on in memory, since HDF5 reads back what it wrote."""

    def __init__(self, disk: io.FileIO) -> None:
        self._file: io.FileIO | io.BytesIO = disk
        self._path = str(disk.name)
        self.error: OSError | None = None

    def __fspath__(self) -> str:
        return self._path  # mudata opens the file again, to sign it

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
