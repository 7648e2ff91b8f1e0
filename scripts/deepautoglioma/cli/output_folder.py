"""The folder given to --out: results appear in it whole or not at all, and replace only the suite's own."""

import json
import os
import platform
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from tempfile import mkdtemp
from zlib import crc32

from deepautoglioma.cli import interrupts
from deepautoglioma.commands import WORKFLOWS
from deepautoglioma.errors import InputError
from deepautoglioma.source import Source

RECORD = ".deepautoglioma.json"
"""Lists each file that the suite wrote in the folder, with its command and a checksum."""
SCRATCH = f".unfinished-{crc32(platform.node().encode()):08x}-"
"""Names this computer. The id of the process follows."""
NEVER_REMOVED = ("model.zip", "cohort.h5mu")
SIGNS_OF_A_RUN = ("result.zip", "stages/*/result.zip", "truth.tsv", "part.zip", "plans/001.json")
"""These tell that a folder without a record, such as a copy of one, is the suite's."""
SUFFIXES = (".tsv", ".png", ".pdf", ".zip", ".h5mu", ".json", ".gmt")
UNKNOWN = "unknown"
BYTES_CHECKED = 2**20


class OutputFolder:
    """A command's output folder.

    Parameters
    ----------
    path : Path
        The folder, which need not exist.
    command : str
        The stage or workflow that writes to it.
    inputs : iterable of Source
        The command's input files, which are neither replaced nor removed.
    """

    def __init__(self, path: Path, command: str, inputs: Iterable[Source] = ()) -> None:
        self.path, self.command = path, command
        self._inputs = {_identity(source.path): source for source in inputs}
        self._superseded: set[str] = set()
        self._missing = list(takewhile(lambda folder: not os.path.lexists(folder), (path, *path.parents)))

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Give an empty folder, whose files are moved into place if the block ends without an error."""
        with interrupts.cleaning_up(self.discard):
            try:
                self.path.mkdir(parents=True, exist_ok=True)
                scratch = Path(mkdtemp(dir=self.path, prefix=f"{SCRATCH}{os.getpid()}-"))
            except (OSError, ValueError) as error:
                why = (
                    "this is a file"
                    if isinstance(error, FileExistsError)
                    else getattr(error, "strerror", error)
                )
                raise InputError(f"{self.path}: {why}. Give --out a folder that you can write to.") from error
            self._discard_abandoned()
            yield scratch
            self._publish(scratch)

    def discard(self, process: int | None = None) -> None:
        """Remove unfinished work, and the folders that were made only for it.

        Parameters
        ----------
        process : int, optional
            The id of the process that did the work; by default, this one.
        """
        with suppress(OSError, ValueError):
            for scratch in self.path.glob(f"{SCRATCH}{process or os.getpid()}-*"):
                shutil.rmtree(scratch, ignore_errors=True)
        for folder in self._missing:
            with suppress(OSError, ValueError):
                folder.rmdir()

    def supersede(self, name: str) -> None:
        """Allow an input to be replaced, since the new file holds all that it did.

        Parameters
        ----------
        name : str
            Its path in the folder.
        """
        if _identity(self.path / name) in self._inputs:
            self._superseded.add(name)

    def written_under(self, folder: str) -> list[str]:
        """The paths of the files that the suite wrote in a subfolder.

        Parameters
        ----------
        folder : str
            Its name.
        """
        return [name for name in self._record() if name.startswith(f"{folder}/")]

    def check(self, names: Collection[str]) -> None:
        """Refuse to go on if writing these files would lose an input or a file of the user's.

        Parameters
        ----------
        names : collection of str
            Paths in the folder.
        """
        record = self._record()
        remedy = "Give --out another folder, or move the file."
        for name in sorted(set(names) - self._superseded):
            target = self.path / name
            for folder in (self.path / parent for parent in Path(name).parents):
                if os.path.lexists(folder) and not folder.is_dir():
                    raise InputError(f"{folder} is a file, where the results need a folder. {remedy}")
            if target.is_dir():
                raise InputError(f"{target} is a folder, where the results need a file. {remedy}")
            if source := self._inputs.get(_identity(target)):
                raise InputError(f"{source} is an input, and the new {name} would replace it. {remedy}")
            if target.exists() and not self._is_as_written(name, record):
                why = "has been changed since it was written" if name in record else "is not a known result"
                raise InputError(f"{target} {why}, and the new {name} would replace it. {remedy}")

    def _discard_abandoned(self) -> None:
        """A process that was killed outright could not clean up, and its cohort may be gigabytes."""
        for scratch in self.path.glob(f"{SCRATCH}*") if sys.platform == "linux" else ():
            process = scratch.name.removeprefix(SCRATCH).partition("-")[0]
            if not Path("/proc", process).exists():
                shutil.rmtree(scratch, ignore_errors=True)

    def _publish(self, scratch: Path) -> None:
        files = {p.relative_to(scratch).as_posix(): p for p in sorted(scratch.rglob("*")) if p.is_file()}
        self.check(files)
        record = self._record()
        stale = [name for name in self._outdated(record) if name not in files]
        kept = {name: entry for name, entry in record.items() if name not in stale}
        new = {name: {"command": self.command, "checksum": _checksum(path)} for name, path in files.items()}
        files[RECORD] = scratch / RECORD
        files[RECORD].write_text(json.dumps(kept | new, indent=1, sort_keys=True))
        for name in files:
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
        with interrupts.postponed():
            for name, file in files.items():
                file.replace(self.path / name)
            for name in stale:
                (self.path / name).unlink()
                for folder in Path(name).parents[:-1]:
                    with suppress(OSError):  # it is not empty
                        (self.path / folder).rmdir()

    def _outdated(self, record: dict[str, dict[str, str]]) -> list[str]:
        """What this command wrote last time or, if it starts a new run, what any earlier run did.

        A command's files stay if one of them is an input, as when one plan of several is run.
        """
        commands = {name: entry["command"] for name, entry in record.items() if name not in NEVER_REMOVED}
        outdated = {self.command}
        if self.command in ("prepare", *WORKFLOWS):
            outdated = set(commands.values()) - {"simulate", UNKNOWN}
        elif any(_identity(self.path / n) in self._inputs for n in commands if commands[n] == self.command):
            return []
        return [
            name
            for name, command in commands.items()
            if command in outdated
            and self._is_as_written(name, record)
            and _identity(self.path / name) not in self._inputs
        ]

    def _is_as_written(self, name: str, record: dict[str, dict[str, str]]) -> bool:
        path = self.path / name
        return name in record and path.is_file() and _checksum(path) == record[name]["checksum"]

    def _record(self) -> dict[str, dict[str, str]]:
        if not (self.path / RECORD).exists():
            return self._presumed_record()
        try:
            return {
                name: {key: str(entry[key]) for key in ("command", "checksum")}
                for name, entry in json.loads((self.path / RECORD).read_bytes()).items()
                if (self.path / name).resolve().is_relative_to(self.path.resolve())
            }
        except (OSError, AttributeError, LookupError, TypeError, ValueError):
            return {}

    def _presumed_record(self) -> dict[str, dict[str, str]]:
        """Guess a missing record: files beside `SIGNS_OF_A_RUN` may be replaced, but are never removed."""
        folders = [path.parent for sign in SIGNS_OF_A_RUN for path in self.path.glob(sign)]
        return {
            path.relative_to(self.path).as_posix(): {"command": UNKNOWN, "checksum": _checksum(path)}
            for folder in ({self.path, *folders} if folders else ())
            for path in folder.iterdir()
            if path.suffix in SUFFIXES and path.is_file() and os.access(path, os.R_OK)
        }


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file, links included."""
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_dev, found.st_ino


def _checksum(path: Path) -> str:
    """A checksum of the file's size, start and end only, since a cohort can be gigabytes."""
    size = path.stat().st_size
    with path.open("rb") as file:
        start = file.read(BYTES_CHECKED)
        file.seek(max(BYTES_CHECKED, size - BYTES_CHECKED))
        return f"{size}-{crc32(start + file.read()):08x}"
