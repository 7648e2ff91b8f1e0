"""Page, type and tables. Text reaches ReportLab only through here, escaped."""

import math
import re
from collections.abc import Sequence
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd
from reportlab import rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Image, Paragraph, SimpleDocTemplate, Table

from deepautoglioma import __version__
from deepautoglioma.figures.style import ACCENT, DOTS_PER_INCH, GREY, INK, PALE, SMALLEST_P, WIDTH, shorten

FONT, BOLD = "DejaVuSans", "DejaVuSans-Bold"
"""Unlike the standard PDF fonts, these have accents, Greek and Cyrillic. They come with matplotlib."""
TEXT_WIDTH = 72 * WIDTH
MARGIN = (A4[0] - TEXT_WIDTH) / 2
FRAME_PADDING = 6
TALLEST_FIGURE = 530
CELL_SIZE, CELL_PADDING, LONGEST_CELL = 7.5, 3, 200

rl_config.useA85 = 0  # the text-safe encoding is slow and makes every figure a quarter larger
for _font in (FONT, BOLD):
    registerFont(TTFont(_font, str(files("matplotlib") / "mpl-data" / "fonts" / "ttf" / f"{_font}.ttf")))


def _style(size: float, font: str = FONT, colour: str = INK, **more: Any) -> ParagraphStyle:
    return ParagraphStyle("", fontName=font, fontSize=size, leading=1.35 * size, textColor=colour, **more)


STYLES = {
    "title": _style(19, BOLD, ACCENT, spaceAfter=4),
    "heading": _style(13, BOLD, ACCENT, spaceBefore=16, spaceAfter=6),
    "lead": _style(11.5, BOLD, spaceAfter=8),
    "finding": _style(10, spaceAfter=6),
    "body": _style(9, spaceAfter=6),
    "caption": _style(8, colour="#555555", spaceBefore=4, spaceAfter=8),
    "reference": _style(7.5, spaceAfter=2),
    "cell": _style(CELL_SIZE),
    "header": _style(CELL_SIZE, BOLD),
}


def paragraph(text: str, style: str = "body") -> Paragraph:
    """Make a paragraph of plain text, in which nothing is read as markup.

    Parameters
    ----------
    text : str
    style : str, default "body"
        A key of `STYLES`.
    """
    return Paragraph(escape(text), STYLES[style])


class Bookmark(Flowable):
    """An entry in the outline that PDF viewers show beside the pages."""

    def __init__(self, title: str, level: int = 0) -> None:
        super().__init__()
        self.title, self.level = title, level

    def draw(self) -> None:
        key = str(id(self))
        self.canv.bookmarkHorizontal(key, 0, 40)
        self.canv.addOutlineEntry(self.title, key, self.level)


def image(png: bytes) -> Image:
    """Make an image that fits the page, and stays on one page with the caption after it.

    Parameters
    ----------
    png : bytes
        Drawn at `DOTS_PER_INCH`.
    """
    width, height = ImageReader(BytesIO(png)).getSize()
    # Shown no larger than drawn, so that all figures have type of one size.
    scale = min(72 / DOTS_PER_INCH, TEXT_WIDTH / width, TALLEST_FIGURE / height)
    drawn = Image(BytesIO(png), width * scale, height * scale, mask=None)
    drawn.spaceBefore, drawn.keepWithNext = 12, True
    return drawn


def table(frame: pd.DataFrame) -> Table:
    """Make a table as wide as the text, with rounded numbers and its header repeated on each page.

    Parameters
    ----------
    frame : pandas.DataFrame
        All rows are printed, without the index.
    """
    header = [str(name).replace("_", " ") for name in frame.columns]
    rows = [list(row) for row in zip(*(_column_text(values) for _, values in frame.items()), strict=True)]
    widths = _column_widths(header, rows)
    cells = [[paragraph(name, "header") for name in header]]
    cells += [[_cell(text, width) for text, width in zip(row, widths, strict=True)] for row in rows]
    everywhere = (0, 0), (-1, -1)
    style = [
        ("FONT", *everywhere, FONT, CELL_SIZE),
        ("TEXTCOLOR", *everywhere, INK),
        ("VALIGN", *everywhere, "TOP"),
        *((f"{side}PADDING", *everywhere, CELL_PADDING) for side in ("LEFT", "RIGHT")),
        *((f"{side}PADDING", *everywhere, 2) for side in ("TOP", "BOTTOM")),
        ("LINEBELOW", (0, 0), (-1, 0), 0.6, INK),
        ("LINEBELOW", (0, -1), (-1, -1), 0.4, PALE),
        ("ROWBACKGROUNDS", (0, 1), (-1, -1), [None, "#F3F4F6"]),
    ]
    return Table(cells, widths, style=style, repeatRows=1, hAlign="LEFT", spaceAfter=10)


def _column_text(values: pd.Series) -> list[str]:
    counts = pd.api.types.is_float_dtype(values) and values.max() > 1 and not (values.dropna() % 1).any()
    is_p = re.search(r"(^|_)(p|fdr)(_|$)", str(values.name))  # one that underflowed is not really zero
    return [f"<{SMALLEST_P}" if is_p and value == 0 else _cell_text(value, counts) for value in values]


def _cell_text(value: Any, is_count: bool) -> str:
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:,.0f}" if is_count or 99.95 <= math.fabs(value) < 1e9 else f"{value:#.3g}"
    return shorten(value, LONGEST_CELL)


def _cell(text: str, width: float) -> str | Paragraph:
    """Plain strings are far quicker to lay out, but do not wrap."""
    return text if stringWidth(text, FONT, CELL_SIZE) <= width - 2 * CELL_PADDING else paragraph(text, "cell")


def _column_widths(header: list[str], rows: list[list[str]]) -> list[float]:
    """Each column as wide as its text; where the page is too narrow for that, the widest columns wrap."""
    needed = np.array(
        [
            max(
                *(stringWidth(word, BOLD, CELL_SIZE) for word in name.split(" ")),
                *(stringWidth(text, FONT, CELL_SIZE) for text in texts),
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
    document = SimpleDocTemplate(
        str(path), pagesize=A4, title=title, author="", creator="DeepAutoGlioma", invariant=True, **margins
    )
    document.build(list(story), onFirstPage=footer, onLaterPages=footer)
