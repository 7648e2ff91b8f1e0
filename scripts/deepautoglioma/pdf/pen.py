"""Small charts drawn straight on a page's canvas, which is a hundred times quicker than a figure."""

from functools import cache

import numpy as np
from reportlab.lib.colors import Color, toColor
from reportlab.lib.utils import simpleSplit
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from deepautoglioma.figures import style
from deepautoglioma.glyphs import drawable
from deepautoglioma.pdf.text import BOLD, FONT

NOTE_SIZE, NOTE_LEADING = 7, 9


class Pen:
    """Draws text, bars and lines. Text is gathered, and appears on `finish`.

    Parameters
    ----------
    canvas : Canvas
    """

    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._texts: dict[tuple[str, float, str], list[tuple[float, float, str]]] = {}

    def text(
        self, x: float, y: float, text: str, room: float = np.inf, align: float = 0, size: float = 8
    ) -> None:
        """Write one line.

        Parameters
        ----------
        x, y : float
        text : str
        room : float, optional
            The width past which it is shortened.
        align : float, default 0
            0 for left, 0.5 for centred and 1 for right.
        size : float, default 8
        """
        text, width = _fitted(text, FONT, size, room)
        self._texts.setdefault((FONT, size, style.INK), []).append((x - align * width, y, text))

    def title(self, x: float, top: float, text: str, room: float = np.inf) -> None:
        """Head a chart.

        Parameters
        ----------
        x, top : float
            The chart's upper left corner.
        text : str
        room : float, optional
        """
        self._texts.setdefault((BOLD, 8.5, style.INK), []).append(
            (x, top - 9, _fitted(text, BOLD, 8.5, room)[0])
        )

    def note(self, x: float, top: float, text: str, room: float) -> None:
        """Write small print downwards, in as many lines as it needs.

        Parameters
        ----------
        x, top : float
        text : str
        room : float
        """
        lines = self._texts.setdefault((FONT, NOTE_SIZE, style.GREY), [])
        lines += [(x, top - NOTE_LEADING * row, line) for row, line in enumerate(_lines(text, room), 1)]

    def bar(self, x: float, y: float, width: float, colour: str) -> None:
        """Draw a bar as high as a line of text.

        Parameters
        ----------
        x, y : float
            Where that text would start.
        width : float
        colour : str
        """
        self._canvas.setFillColor(_colour(colour))
        self._canvas.rect(x, y - 1, width, 8, stroke=False, fill=True)

    def line(self, points: np.ndarray, colour: str, width: float = 0.8, filled: bool = False) -> None:
        """Join some points.

        Parameters
        ----------
        points : array of shape (points, 2)
        colour : str
        width : float, default 0.8
        filled : bool, default False
            Whether to close the shape and tint it.
        """
        canvas = self._canvas
        canvas.saveState()
        canvas.setLineWidth(width)
        canvas.setStrokeColor(_colour(colour))
        if filled:
            canvas.setFillColor(_colour(colour), 0.18)
        # A path object formats each number at many times the cost.
        first, *rest = (f"{x:.2f} {y:.2f}" for x, y in points.tolist())
        canvas.addLiteral(f"{first} m {' l '.join(rest)} l {'b' if filled else 'S'}")
        canvas.restoreState()

    def finish(self) -> None:
        """Put all the text on the canvas."""
        page = self._canvas.beginText()
        for (font, size, colour), texts in self._texts.items():
            page.setFont(font, size)
            page.setFillColor(_colour(colour))
            for x, y, text in texts:
                page.setTextOrigin(x, y)
                page.textLine(text)
        self._canvas.drawText(page)


@cache
def _colour(name: str) -> Color:
    return toColor(name)


@cache
def _lines(text: str, room: float) -> list[str]:
    return simpleSplit(text, FONT, NOTE_SIZE, room)


@cache
def _fitted(text: str, font: str, size: float, room: float) -> tuple[str, float]:
    """Text that the font can draw within the room, and its width."""
    text = drawable(text)
    if (width := stringWidth(text, font, size)) > room:
        text = style.shorten(text, int(0.95 * len(text) * room / width))
    return text, min(width, room)
