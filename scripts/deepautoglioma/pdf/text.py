"""Fonts and styles. Text reaches ReportLab only through here, escaped."""

import re
from typing import Any
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from deepautoglioma.figures.style import ACCENT, GREY, INK, RED
from deepautoglioma.glyphs import FONT_FOLDER, stretches, tag_of

FONT, BOLD = "DejaVuSans", "DejaVuSans-Bold"
"""Unlike the standard PDF fonts, these have accents, Greek and Cyrillic. They come with matplotlib."""
ASIAN_FONTS = {
    "HeiseiKakuGo-W5": "[\u3040-\u30ff\uff66-\uff9f]",
    "HYGothic-Medium": "[\uac00-\ud7af]",
    "STSong-Light": "[\u2e80-\u9fff\uff00-\uffef]",
}
"""For text with kana, Hangul or Han characters. They are not embedded: the PDF viewer supplies them."""
CELL_SIZE = 7.5

for _font in (FONT, BOLD):
    registerFont(TTFont(_font, str(FONT_FOLDER / f"{_font}.ttf")))


def _style(size: float, font: str = FONT, colour: str = INK, **more: Any) -> ParagraphStyle:
    return ParagraphStyle(
        "", fontName=font, fontSize=size, leading=1.35 * size, textColor=colour, allowWidows=0, **more
    )


STYLES = {
    "title": _style(17, BOLD, ACCENT, spaceAfter=4),
    "heading": _style(13, BOLD, ACCENT, spaceBefore=14, spaceAfter=6),
    "lead": _style(10.5, BOLD, spaceAfter=6),
    "warning": _style(
        9, spaceBefore=9, spaceAfter=9, borderPadding=3, borderWidth=0.6, borderColor=RED, backColor="#FDF4F3"
    ),
    "finding": _style(9, spaceAfter=3, leftIndent=12, bulletText="•", bulletFontName=FONT),
    "body": _style(9, spaceAfter=6),
    "card": _style(8, spaceAfter=3),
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
        Characters that the font lacks are followed by the tag that figures show in their place.
    style : str, default "body"
        A key of `STYLES`.
    """
    gap = " " if style == "cell" else ""  # so that a narrow column wraps before the tag, and not inside it
    parts = (_tagged(part, gap) if lacking else escape(part) for part, lacking in stretches(text))
    return Paragraph("".join(parts), STYLES[style])


def _tagged(stretch: str, gap: str) -> str:
    """The tag tells names apart even in a viewer that has no font for them."""
    tag = f'<font color="{GREY}" size="6.5">{tag_of(stretch)}</font>'
    for font, script in ASIAN_FONTS.items():
        if re.search(script, stretch):
            registerFont(UnicodeCIDFont(font))
            in_font = re.sub("[^\u0000-\uffff]", "\u3013", stretch)  # these fonts' encodings have two bytes
            return f'<font name="{font}">{in_font}</font>{gap}{tag}'
    return tag
