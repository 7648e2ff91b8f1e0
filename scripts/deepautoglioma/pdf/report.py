"""A report from stages' results: the findings, a section for each stage, then methods and references."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from reportlab.platypus import CondPageBreak, Flowable, KeepTogether

from deepautoglioma.citations import CITATIONS
from deepautoglioma.glyphs import drawable
from deepautoglioma.pdf.figure import Figure
from deepautoglioma.pdf.layout import (
    FEWEST_ROWS,
    ROOM_FOR_A_TABLE,
    Bookmark,
    Movable,
    closing,
    facts,
    table,
    write_pdf,
)
from deepautoglioma.pdf.text import paragraph
from deepautoglioma.reporting.front_page import RESEARCH_ONLY, FrontPage, front_page, in_pipeline_order
from deepautoglioma.reporting.tables import readable
from deepautoglioma.result import Picture, Result, Table

CITED = re.compile(r"@([a-z]+\d{4})(?=[,\]])")
TAGS = "Figures cannot draw every script. They show the tag in brackets that follows such a name here."


def write_report(
    path: Path,
    title: str | None,
    results: Sequence[Result],
    software: Iterable[str],
    pages: Sequence[Flowable] = (),
    card: Result | None = None,
) -> None:
    """Write the PDF.

    Parameters
    ----------
    path : Path
    title : str or None
        None names the task, and the label or end point.
    results : sequence of Result
        Their tables are printed whole: give excerpts.
    software : iterable of str
        Names with versions.
    pages : sequence of Flowable
        Further pages, which come before the methods.
    card : Result, optional
        The words that describe the model, to follow the findings.
    """
    results, front = in_pipeline_order(results), front_page(results, title, card)
    sections = _Sections(front)
    story = sections.opening(card, has_tags=any(map(_has_tags, results)))
    for result in results:
        story += sections.stage(result)
    write_pdf(path, front.title, [*story, *pages, *_methods(results, software)])


class _Sections:
    """Numbers figures and tables as they are laid out, and shows each once."""

    def __init__(self, front: FrontPage) -> None:
        self._front, self._figures, self._tables = front, count(1), count(1)

    def opening(self, card: Result | None, has_tags: bool) -> list[Flowable]:
        front = self._front
        small_print = f"{RESEARCH_ONLY} {TAGS}" if has_tags else RESEARCH_ONLY
        story = [paragraph(front.title, "title"), paragraph(small_print, "caption")]
        story += [facts(front.study)] if front.study else []
        story += [*_heading("The result"), paragraph(front.lead, "lead")]
        story += [paragraph(line, "warning") for line in front.warnings]
        story += self._table(front.table) if front.table else []
        story += [paragraph(line, "finding") for line in front.findings]
        figure = [self._figure(front.figure)] if front.figure else []
        model = [*_heading(card.title), *(paragraph(line, "card") for line in card.summary)] if card else []
        # Beside a table of scores, the page may not have room for both.
        return story + (model + figure if front.table else figure + model)

    def stage(self, result: Result) -> list[Flowable]:
        story: list[Flowable] = list(map(paragraph, result.summary))
        story += [
            self._figure(figure)
            for figure in result.figures.values()
            if figure.caption and figure is not self._front.figure
        ]
        story += [
            Movable(self._table(readable(shown, name)))
            for name, shown in result.tables.items()
            if shown is not self._front.used
        ]
        return _heading(result.title) + story if story else []

    def _figure(self, figure: Picture) -> Figure:
        return Figure(figure.png, f"Figure {next(self._figures)}. {figure.caption}")

    def _table(self, shown: Table) -> list[Flowable]:
        caption = paragraph(f"Table {next(self._tables)}. {shown.caption}", "caption")
        if len(shown.frame) < 2 * FEWEST_ROWS:
            return [KeepTogether([caption, table(shown.frame)])]
        return [CondPageBreak(ROOM_FOR_A_TABLE), caption, table(shown.frame)]


def _has_tags(result: Result) -> bool:
    text = " ".join([*result.headline, *result.summary, *result.study.values()])
    return drawable(text) != text


def _heading(title: str) -> list[Flowable]:
    return [CondPageBreak(90), paragraph(title, "heading"), Bookmark(title)]


def _methods(results: Sequence[Result], software: Iterable[str]) -> list[Flowable]:
    texts = [result.methods for result in results if result.methods]
    keys = [key for key in dict.fromkeys(CITED.findall(" ".join(texts))) if key in CITATIONS]
    numbers = {key: str(number) for number, key in enumerate(keys, 1)}
    texts = [CITED.sub(lambda cited: numbers.get(cited[1], cited[0]), text) for text in texts]
    blocks = [[paragraph(text)] for text in (*texts, f"Software: {', '.join(software)}.")]
    references = [[paragraph(f"{number}. {CITATIONS[key]}", "reference")] for key, number in numbers.items()]
    for title, section in (("Methods", blocks), ("References", references)):
        if section:
            section[0][:0] = _heading(title)
    return closing([*blocks, *references])
