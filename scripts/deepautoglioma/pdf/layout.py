"""Pages and tables."""

import math
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd
from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import (
    CondPageBreak,
    Flowable,
    KeepInFrame,
    KeepTogether,
    Paragraph,
    SimpleDocTemplate,
    Table,
)

from deepautoglioma import __version__
from deepautoglioma.figures.style import GREY, INK, PALE, WIDTH
from deepautoglioma.glyphs import drawable
from deepautoglioma.pdf.figure import HALF_A_PAGE, Figure
from deepautoglioma.pdf.text import BOLD, CELL_SIZE, FONT, paragraph

TEXT_WIDTH = 72 * WIDTH
MARGIN = (A4[0] - TEXT_WIDTH) / 2
FRAME_PADDING = 6
CELL_PADDING = 3
ROOM_FOR_A_TABLE = 150
"""A long table starts only where this much of the page is left."""
LEAST_ROOM = 0.7
"""The share of its height that a document's ending may shrink to."""
FEWEST_ROWS = 3
"""Of a table on either side of a page break."""
EVERYWHERE = (0, 0), (-1, -1)
CELLS = [
    ("FONT", *EVERYWHERE, FONT, CELL_SIZE),
    ("TEXTCOLOR", *EVERYWHERE, INK),
    ("VALIGN", *EVERYWHERE, "TOP"),
    *((f"{side}PADDING", *EVERYWHERE, CELL_PADDING) for side in ("LEFT", "RIGHT")),
    *((f"{side}PADDING", *EVERYWHERE, 2) for side in ("TOP", "BOTTOM")),
]

rl_config.useA85 = 0  # the text-safe encoding is slow and makes every stream a quarter larger


class Bookmark(Flowable):
    """An entry in the outline that PDF viewers show beside the pages."""

    _ZEROSIZE = True  # or KeepInFrame would not draw it

    def __init__(self, title: str, level: int = 0) -> None:
        super().__init__()
        self.title, self.level = title, level

    def draw(self) -> None:
        key = str(id(self))
        self.canv.bookmarkHorizontal(key, 0, 40)
        self.canv.addOutlineEntry(self.title, key, self.level)


class Movable(Flowable):
    """A table with what leads up to it, which may go ahead of a figure that has to wait for the next page."""

    def __init__(self, parts: list[Flowable]) -> None:
        super().__init__()
        self.parts = parts


class _Ending(Flowable):
    """The last half page, which is set smaller if it then needs no page of its own."""

    def __init__(self, parts: list[Flowable]) -> None:
        super().__init__()
        self.parts = parts

    def fitted_to(self, room: float) -> Flowable:
        if LEAST_ROOM * _height(self.parts) < room < _height(self.parts):
            return KeepInFrame(TEXT_WIDTH, room - 1, self.parts, mode="shrink", fakeWidth=False)
        return KeepTogether(self.parts)


class _Document(SimpleDocTemplate):
    """Fills the foot of a page with a section's tables, where its next figure has no room."""

    def filterFlowables(self, story: list[Flowable]) -> None:
        if isinstance(story[0], Figure) and self._would_leave_a_gap(story[0]):
            after = next((at for at, part in enumerate(story) if not isinstance(part, Figure)), 0)
            if isinstance(story[after], Movable):
                story.insert(0, story.pop(after))
        if isinstance(story[0], Movable):
            story[:1] = story[0].parts
        if isinstance(story[0], _Ending):
            story[0] = story[0].fitted_to(self._room())

    def _room(self) -> float:
        return self.frame._y - self.frame._y1p

    def _would_leave_a_gap(self, figure: Figure) -> bool:
        room = self._room() - figure.spaceBefore
        return ROOM_FOR_A_TABLE < room < figure.wrap(TEXT_WIDTH, room)[1]


def table(frame: pd.DataFrame) -> Table:
    """Make a table as wide as the text, with its header repeated on each page.

    Parameters
    ----------
    frame : pandas.DataFrame
        Of text. All rows are printed, without the index.
    """
    header, rows = list(frame.columns), frame.to_numpy().tolist()
    widths = _column_widths(header, rows)
    cells = [[paragraph(name, "header") for name in header]]
    cells += [[_cell(text, width) for text, width in zip(row, widths, strict=True)] for row in rows]
    style = [
        *CELLS,
        ("VALIGN", (0, 0), (-1, 0), "BOTTOM"),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, INK),
        ("LINEBELOW", (0, -1), (-1, -1), 0.4, PALE),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, "#F3F4F6"]),
    ]
    return Table(
        cells,
        widths,
        style=style,
        repeatRows=1,
        rowSplitRange=(1 + FEWEST_ROWS, -FEWEST_ROWS),
        hAlign="LEFT",
        spaceAfter=10,
    )


def facts(rows: dict[str, str]) -> Table:
    """Make a shaded list of names, each beside its text.

    Parameters
    ----------
    rows : dict of str to str
    """
    cells = [[paragraph(name, "header"), paragraph(text, "cell")] for name, text in rows.items()]
    style = [*CELLS, ("BACKGROUND", *EVERYWHERE, "#F3F4F6")]
    return Table(cells, [60, TEXT_WIDTH - 60], style=style, hAlign="LEFT")


def closing(blocks: list[list[Flowable]]) -> list[Flowable]:
    """Keep the last half page of a document together, so that no page near the end is mostly blank.

    Parameters
    ----------
    blocks : list of list of Flowable
        The document's end, in pieces between which a page may break.
    """
    to_the_end = np.cumsum([_height(block) for block in blocks[::-1]])
    start = max(0, int((to_the_end > HALF_A_PAGE).sum()) - 1)
    ending = [part for part in chain(*blocks[start:]) if not isinstance(part, CondPageBreak)]
    return [*chain(*blocks[:start]), _Ending(ending)]


def _height(parts: list[Flowable]) -> float:
    return sum(
        part.wrap(TEXT_WIDTH, A4[1])[1] + part.getSpaceBefore() + part.getSpaceAfter() for part in parts
    )


def _cell(text: str, width: float) -> str | Paragraph:
    """Plain strings are far quicker to lay out, but do not wrap or change font."""
    is_plain = drawable(text) == text and _width(text) <= width - 2 * CELL_PADDING
    return text if is_plain else paragraph(text, "cell")


def _width(text: str, font: str = FONT) -> float:
    """Allows a full square, and room for their tag, to characters that the font lacks."""
    drawn = drawable(text)
    lacking = 0 if drawn == text else sum(not character.isascii() for character in text)
    return stringWidth(drawn, font, CELL_SIZE) + lacking * CELL_SIZE


def _column_widths(header: list[str], rows: list[list[str]]) -> list[float]:
    """Each column as wide as its text; where the page is too narrow for that, the widest columns wrap."""
    needed = np.array(
        [
            max(
                *(_width(word, BOLD) for word in name.split(" ")),
                *map(_width, texts),
                CELL_SIZE,
            )
            for name, *texts in zip(header, *rows, strict=True)
        ]
    )
    needed += 2 * CELL_PADDING + 1
    cap = math.ceil(min(needed.max(), TEXT_WIDTH))
    while np.minimum(needed, cap).sum() > TEXT_WIDTH:
        cap -= 1
    widths = np.minimum(needed, cap)
    return (widths + (TEXT_WIDTH - widths.sum()) / len(widths)).tolist()


def write_pdf(path: Path, title: str, story: Sequence[Flowable]) -> None:
    """Write an A4 document with a footer on each page. The same content gives the same bytes.

    Parameters
    ----------
    path : Path
    title : str
        For the PDF's metadata.
    story : sequence of Flowable
        The content, in order.
    """

    def footer(canvas: Canvas, _: SimpleDocTemplate) -> None:
        canvas.setFont(FONT, 7)
        canvas.setFillColor(GREY)
        canvas.drawString(MARGIN, 26, f"DeepAutoGlioma {__version__}. For research use only.")
        canvas.drawRightString(MARGIN + TEXT_WIDTH, 26, str(canvas.getPageNumber()))

    margins = {f"{side}Margin": MARGIN - FRAME_PADDING for side in ("left", "right", "top", "bottom")}
    document = _Document(
        str(path), pagesize=A4, title=title, author="", creator="DeepAutoGlioma", invariant=True, **margins
    )
    document.build(list(story), onFirstPage=footer, onLaterPages=footer)
