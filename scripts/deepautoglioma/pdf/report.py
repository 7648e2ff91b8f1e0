"""A report from stages' results: the findings, a section for each stage, then methods and references."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from pathlib import Path

from reportlab.platypus import CondPageBreak, Flowable, KeepTogether, PageBreak

from deepautoglioma.citations import CITATIONS
from deepautoglioma.pdf.layout import Bookmark, image, paragraph, table, write_pdf
from deepautoglioma.result import REPEATS, Picture, Result

CITED = re.compile(r"@([a-z]+\d{4})(?=[,\]])")
RESEARCH_ONLY = "For research use only. Not a medical device, and not for decisions about a patient’s care."
UNSCORED = "This report holds no scores on held-out patients, so it says nothing of how well the model works."
LEADING_STAGES = ("discover", "evaluate", "predict")
"""The stages whose findings open the report."""
SELECTION = ("differential", "survival", "pair", "encode")
SELECTION_FOR_PROGNOSIS = ("differential", "pair", "encode", "survival")
LATER_STAGES = (
    "discover",
    "cluster",
    "classify",
    "evaluate",
    "predict",
    "covariates",
    "within",
    "drivers",
    "enrich",
)


def write_report(
    path: Path,
    title: str,
    results: Sequence[Result],
    software: Iterable[str],
    pages: Sequence[Flowable] = (),
    card: Result | None = None,
) -> None:
    """Write the PDF.

    Parameters
    ----------
    path : Path
    title : str
    results : sequence of Result
        Their tables are printed whole: give excerpts.
    software : iterable of str
        Names with versions.
    pages : sequence of Flowable
        Further pages, which come before the methods.
    card : Result, optional
        The words that describe the model, to open the report with.
    """
    results = in_pipeline_order(results)
    sections = _Sections()
    story = [paragraph(title, "title"), paragraph(RESEARCH_ONLY, "caption")]
    if card:
        story += [*_heading(card.title), *(paragraph(line, "lead") for line in card.headline)]
        story += map(paragraph, card.summary)
    story += sections.findings(results)
    for result in results:
        story += sections.stage(result)
    write_pdf(path, title, [*story, *pages, *_methods(results, software)])


def in_pipeline_order(results: Sequence[Result]) -> list[Result]:
    """Sort results into the order in which their workflow runs. Unknown stages come last.

    Parameters
    ----------
    results : sequence of Result
        They are taken for the prognosis workflow's if one is from `cluster`.
    """
    prognosis = any(result.stage == "cluster" for result in results)
    order = ["prepare", *(SELECTION_FOR_PROGNOSIS if prognosis else SELECTION), *LATER_STAGES]
    place = {stage: number for number, stage in enumerate(order)}
    return sorted(results, key=lambda result: (place.get(result.stage, len(order)), result.title))


class _Sections:
    """Numbers figures and tables as they are laid out, and shows each figure once."""

    def __init__(self) -> None:
        self._figures, self._tables = count(1), count(1)
        self._cover: Picture | None = None

    def findings(self, results: Sequence[Result]) -> list[Flowable]:
        leading = [result for result in results if result.stage in LEADING_STAGES]
        others = [result for result in results if result.stage not in LEADING_STAGES]
        lines = [line for result in leading for line in result.headline] or [UNSCORED]
        lines += [line for result in others for line in result.headline]
        first, *rest = sorted(lines, key=lambda line: not line.startswith(REPEATS))
        story = [*_heading("The result"), paragraph(first, "lead")]
        story += [paragraph(line, "finding") for line in rest]
        cover = _cover_of(leading[0]) if leading else None
        if cover and cover.caption:
            self._cover = cover
            story.append(KeepTogether(self._figure(cover)))
            if len(results) > 1:
                story.append(PageBreak())
        return story

    def stage(self, result: Result) -> list[Flowable]:
        opening = [*_heading(result.title), *map(paragraph, result.summary)]
        drawn = [figure for figure in result.figures.values() if figure.caption and figure is not self._cover]
        blocks = [self._figure(figure) for figure in drawn] or [[]]
        body: list[Flowable] = [KeepTogether(block) for block in (opening + blocks[0], *blocks[1:])]
        for shown in result.tables.values():
            caption = paragraph(f"Table {next(self._tables)}. {shown.caption}", "caption")
            body += [CondPageBreak(min(60 + 15 * len(shown.frame), 240)), caption, table(shown.frame)]
        return body if result.summary or drawn or result.tables else []

    def _figure(self, figure: Picture) -> list[Flowable]:
        return [image(figure.png), paragraph(f"Figure {next(self._figures)}. {figure.caption}", "caption")]


def _cover_of(result: Result) -> Picture | None:
    """New patients' outcomes are the real test of a model, so they go before the overview of the calls."""
    test = result.figures.get("survival-calibration") if result.stage == "predict" else None
    return test or result.figures.get(result.stage)


def _heading(title: str) -> list[Flowable]:
    return [paragraph(title, "heading"), Bookmark(title)]


def _methods(results: Sequence[Result], software: Iterable[str]) -> list[Flowable]:
    text = " ".join(result.methods for result in results if result.methods)
    keys = [key for key in dict.fromkeys(CITED.findall(text)) if key in CITATIONS]
    numbers = {key: str(number) for number, key in enumerate(keys, 1)}
    text = CITED.sub(lambda cited: numbers.get(cited[1], cited[0]), text)
    story = [KeepTogether([*_heading("Methods"), paragraph(text)])]
    story.append(paragraph(f"Software: {', '.join(software)}."))
    if keys:
        story += [CondPageBreak(90), *_heading("References")]
        story += [paragraph(f"{number}. {CITATIONS[key]}", "reference") for number, key in enumerate(keys, 1)]
    return story
