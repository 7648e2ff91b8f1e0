"""How commands declare their options. Only the standard library is imported: `--help` must be instant."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Option:
    """One option of a command: its name, help text, kind, default and allowed values."""

    name: str
    """With underscores, as in a `--config` file; the flag has dashes."""
    help: str
    kind: Literal["text", "int", "float", "yes-no", "file", "files", "named-files", "list"] = "text"
    """A file arrives as a `Source`, files as a list of them, named files (NAME=FILE) as a dict of such lists,
    and a comma-separated list as a list of text."""
    default: Any = None
    choices: tuple[str, ...] = ()
    required: bool = False
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Command:
    """A command's name, its one line of help, and its options."""

    name: str
    help: str
    options: tuple[Option, ...]


COHORT = Option("cohort", "cohort.h5mu, from prepare", "file", required=True)
MODEL = Option("model", "model.zip, from the stage before", "file", required=True)
