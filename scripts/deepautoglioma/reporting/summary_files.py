"""A report's first page as text, a small table and a picture, for those who do not open the PDF."""

import re
from pathlib import Path

import pandas as pd

from deepautoglioma.figures.style import message_picture
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.reporting.front_page import RESEARCH_ONLY, FrontPage
from deepautoglioma.reporting.tables import readable
from deepautoglioma.result import Table

SUMMARY_FILES = ("summary.md", "summary.txt", "summary.tsv", "figure.png")
NO_FIGURE = "There is no main figure, since nothing was scored or discovered."
MARKUP = re.compile(r"[\\`*\[\]<>|&#~${}@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.|^[-+]|^\d(?=\d*[.)] )")
"""What could start emphasis, code, HTML, a link, a formula, a list or a table's cell."""


def write_summary(out: Path, page: FrontPage, calls: Table | None = None) -> None:
    """Write summary.md, summary.txt, summary.tsv and figure.png.

    Parameters
    ----------
    out : Path
        An existing folder.
    page : FrontPage
    calls : Table, optional
        The table `predictions` of new samples. Its printed columns take the scores' place in summary.tsv.
    """
    tables = [page.table] if page.table else []
    compact = page.table.frame if page.table else pd.DataFrame({"Result": [page.lead]})
    if calls:
        frame = calls.frame[calls.columns or calls.frame.columns]
        compact = readable(Table(frame, ""), "predictions", blank="").frame
        cut = f" These are the first {calls.shown:,} of {len(frame):,}." * (calls.shown < len(frame))
        tables.append(readable(Table(frame.head(calls.shown), calls.caption + cut), "predictions"))
    (out / "summary.md").write_text(_markdown(page, tables), "utf-8", errors="replace")
    (out / "summary.txt").write_text(_plain(page), "utf-8", errors="replace")
    write_tsv(compact, out / "summary.tsv")
    (out / "figure.png").write_bytes((page.figure or message_picture(NO_FIGURE)).png)


def escaped(text: str) -> str:
    """Write text on one line of Markdown, so that none of it is read as markup.

    Parameters
    ----------
    text : str
    """
    return MARKUP.sub(lambda found: f"&#{ord(found[0])};", " ".join(text.split()))


def _plain(page: FrontPage) -> str:
    """A finding on each line, for Galaxy, which shows Markdown as its source."""
    warnings = [f"Warning: {line}" for line in page.warnings]
    lines = [page.title, page.lead, *warnings, *page.findings, RESEARCH_ONLY]
    return "".join(" ".join(line.split()) + "\n" for line in lines)


def _markdown(page: FrontPage, tables: list[Table]) -> str:
    blocks = [f"# {escaped(page.title)}", f"**{escaped(page.lead)}**"]
    blocks += [f"> **Warning.** {escaped(line)}" for line in page.warnings]
    for table in tables:
        blocks += [_markdown_table(table.frame), escaped(table.caption)]
    blocks.append("\n".join(f"- {escaped(line)}" for line in page.findings))
    if page.study:
        rows = (f"- **{escaped(name)}:** {escaped(text)}" for name, text in page.study.items())
        blocks += ["## What was studied", "\n".join(rows)]
    if page.figure:
        blocks.append(f"**Main figure.** {escaped(page.figure.caption)}")
    return "\n\n".join(filter(None, [*blocks, f"*{RESEARCH_ONLY}*"])) + "\n"


def _markdown_table(frame: pd.DataFrame) -> str:
    header, *rows = (list(map(escaped, row)) for row in (frame.columns, *frame.to_numpy()))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
