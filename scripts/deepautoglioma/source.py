"""Inputs as users know them: files, or tables in memory."""

from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Source:
    """An input file, with the name that its owner knows it by (Galaxy calls every file *.dat)."""

    path: Path
    name: str
    content: Any = field(default=None, compare=False, repr=False)
    """A DataFrame, AnnData or MuData that is read in place of the file."""
    parsed: Any = field(default=None, compare=False, repr=False)
    """What its reader made of it, if a workflow has read it already to check it."""

    @classmethod
    def of(cls, given: Any, role: str = "") -> "Source":
        """Make a Source that is named by its path, or by its type and role.

        Parameters
        ----------
        given : str, Path, DataFrame, AnnData, MuData or Source
            A Source is returned as it is.
        role : str, optional
            What a table in memory was given as, such as 'clinical'.
        """
        if isinstance(given, Source):
            return given
        if isinstance(given, str | PathLike):
            return cls(Path(given), str(given))
        return cls(Path(), f"The {role} {type(given).__name__}".replace("  ", " "), given)

    def __str__(self) -> str:
        return self.name
