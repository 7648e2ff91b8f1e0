"""What a stage found, in a form that describes itself to the report."""

from dataclasses import dataclass, field

import pandas as pd

from deepautoglioma.origin import Origin


@dataclass
class Table:
    frame: pd.DataFrame
    """Written as NAME.tsv, without its index."""
    caption: str
    shown: int = 0
    """How many leading rows the report prints."""
    columns: list[str] | None = None
    """The columns that the report prints; all by default."""


@dataclass
class Picture:
    png: bytes
    caption: str


@dataclass
class Result:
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
    origin: Origin = field(default_factory=Origin)
    """The run and the model that it is about. The runner fills this in."""
