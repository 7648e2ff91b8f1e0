"""Input files as users know them."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    """An input file, with the name that its owner knows it by (Galaxy calls every file *.dat)."""

    path: Path
    name: str

    @classmethod
    def of(cls, path: "str | Path | Source") -> "Source":
        """Make a Source that is named by its path.

        Parameters
        ----------
        path : str, Path or Source
            A Source is returned as it is.
        """
        return path if isinstance(path, Source) else cls(Path(path), str(path))

    def __str__(self) -> str:
        return self.name
