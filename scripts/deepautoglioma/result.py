"""What a stage found, in a form that describes itself to the report."""

from dataclasses import dataclass, field

import pandas as pd

from deepautoglioma.origin import Origin

REPEATS = ("The subtypes merely repeat", "The subtypes largely repeat")
"""A headline that starts so is the report's first warning, since it changes how every other finding reads."""
LABEL, END_POINT, MODEL = "Label", "End point", "Model"
"""The rows of `Result.study` that a report's title is made from."""


@dataclass
class Table:
    """A table of a result, with its caption and how much of it the report prints."""

    frame: pd.DataFrame
    """Written as NAME.tsv, without its index."""
    caption: str
    shown: int = 0
    """How many leading rows the report prints."""
    columns: list[str] | None = None
    """The columns that the report prints; all by default."""


@dataclass
class Picture:
    """A figure of a result: the bytes of a PNG file, and its caption."""

    png: bytes
    caption: str
    pdf: bytes = b""
    """The same figure as a vector file. Empty in results that 0.2.0 saved."""


@dataclass
class Result:
    """What one stage found: the text, tables and figures of its section of the report.

    `stage` is the command's name and `title` heads the section. The keys of `tables` and `figures` become the
    names of their files, NAME.tsv, NAME.png and NAME.pdf.
    """

    stage: str
    title: str
    headline: list[str] = field(default_factory=list)
    """Plain sentences for the report's first page: only what a reader must not miss."""
    summary: list[str] = field(default_factory=list)
    """Paragraphs that open this stage's section."""
    tables: dict[str, Table] = field(default_factory=dict)
    figures: dict[str, Picture] = field(default_factory=dict)
    methods: str = ""
    """Sentences for the methods paragraph, with the settings that were really used and their `citations`."""
    study: dict[str, str] = field(default_factory=dict)
    """From a stage that reads the user's files: what was studied, as rows for the top of the first page."""
    origin: Origin = field(default_factory=Origin)
    """The run and the model that it is about. The runner fills this in."""
