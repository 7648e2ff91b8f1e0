"""One look for every figure. pyplot is never used, so figures share no state and need no display."""

import sys
import textwrap
from collections.abc import Iterable, Sequence
from importlib.resources import files
from io import BytesIO
from itertools import zip_longest
from typing import Any, cast

import matplotlib as mpl
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.rcsetup import cycler
from PIL import Image

from deepautoglioma.figures.panel import Panel, lay_out
from deepautoglioma.glyphs import drawable
from deepautoglioma.names import natural_key
from deepautoglioma.result import Picture

OKABE_ITO = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
"""Colour-blind readers can tell these apart. Further classes need a marker or a dashed line as well."""
PALETTE = (*OKABE_ITO, "#332288", "#DDCC77", "#882255", "#000000")  # three of Paul Tol's colours, and black
MARKERS = "os^Dv<>PXp"
INK, GREY, PALE, SHADE = "#222222", "#777777", "#CCCCCC", "#EDEFF2"
RED, BLUE = "#B2182B", "#2166AC"
RISK_COLOURS = (BLUE, GREY, RED)
"""Of low, middle and high risk."""
ACCENT = "#44546A"
"""For bars and lines that stand for no subtype."""
DIVERGING = "RdBu_r"
WIDTH = 7.0
"""Inches: the text width of the report, and a journal's two columns."""
DOTS_PER_INCH = 200
MOST_VECTOR_POINTS = 2000
"""A denser cloud of points is an image inside the PDF, which keeps the file small."""
SMALLEST_P = 1e-300
"""Smaller p-values, which may have underflowed to 0, are shown as this."""

for _font in ("figure-font.ttf", "figure-font-bold.ttf"):
    fontManager.addfont(str(files("deepautoglioma") / "data" / _font))

styled = mpl.rc_context(
    {
        "text.parse_math": False,  # users' names may hold dollar signs
        "pdf.fonttype": 42,  # TrueType, which drawing programs can edit as text
        "ps.fonttype": 42,  # the PDF writer reads this too, and would split each font at character 256
        "font.family": [
            "DejaVu Sans Basic",
            "DejaVu Sans",
        ],  # the first is quick to embed; see dev/figure_font.py
        "text.hinting": "no_hinting",  # so that text is as wide in the PNG as in the PDF
        "figure.constrained_layout.h_pad": 0.06,
        "figure.constrained_layout.w_pad": 0.05,
        "font.size": 8,
        "axes.titlesize": 9,
        "axes.titley": 1.0,  # or every draw measures the axes
        "axes.facecolor": "none",
        "axes.formatter.useoffset": False,  # a Panel writes each number in full
        "axes.formatter.limits": (-99, 99),
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.prop_cycle": cycler(color=PALETTE),
        "legend.frameon": False,
    }
)
"""Decorates every function that draws. It applies these settings for the call, then restores the caller's."""


@styled
def new_figure(
    rows: int = 1, columns: int = 1, *, width: float = WIDTH, height: float | None = None, **grid: Any
) -> tuple[Figure, Any]:
    """Make a figure and its axes, as `pyplot.subplots` does.

    Parameters
    ----------
    rows, columns : int, default 1
        The grid of panels.
    width : float, default `WIDTH`
        In inches.
    height : float, optional
        In inches. By default it follows from the number of rows.
    **grid
        Passed to `Figure.subplots`.

    Returns
    -------
    figure : Figure
    axes : Axes or array of Axes
    """
    figure = empty_figure(height or 0.4 + 2.6 * rows, width)
    return figure, figure.subplots(rows, columns, subplot_kw={"axes_class": Panel}, **grid)


@styled
def empty_figure(height: float, width: float = WIDTH) -> Figure:
    """Make a figure without axes.

    Parameters
    ----------
    height : float
        In inches.
    width : float, default `WIDTH`
    """
    return FigureCanvasAgg(Figure((width, height), DOTS_PER_INCH, layout="constrained")).figure


@styled
def new_rows(*rows: tuple[float, Sequence[float]]) -> tuple[Figure, list[np.ndarray]]:
    """Make a figure with rows of panels that need not line up.

    Parameters
    ----------
    *rows : pair of float and sequence of float
        Each row's height in inches, and the relative widths of its panels.

    Returns
    -------
    figure : Figure
    axes : list of arrays of Axes
    """
    heights = [height for height, _ in rows]
    figure = empty_figure(sum(heights))
    grid = figure.add_gridspec(len(rows), height_ratios=heights)
    parts = [
        grid[row].subgridspec(1, len(widths), width_ratios=widths) for row, (_, widths) in enumerate(rows)
    ]
    return figure, [part.subplots(squeeze=False, subplot_kw={"axes_class": Panel})[0] for part in parts]


@styled
def picture(figure: Figure, caption: str) -> Picture:
    """Render a figure as a PNG and as a vector PDF, with its caption.

    Parameters
    ----------
    figure : Figure
    caption : str
        The report leaves out a picture whose caption is empty.
    """
    from matplotlib.backends.backend_pdf import FigureCanvasPdf  # slow to import, and reports do without it

    lay_out(figure)
    png, pdf = _png(figure), BytesIO()
    for line in (line for ax in figure.axes for line in ax.lines):
        line.set_rasterized(np.size(line.get_xdata()) > MOST_VECTOR_POINTS and line.get_linestyle() == "None")
    FigureCanvasPdf(figure).print_pdf(pdf, metadata={"Creator": None, "Producer": None, "CreationDate": None})
    return Picture(png, caption, pdf.getvalue())


@styled
def message_picture(text: str) -> Picture:
    """Render a message in place of a figure. It has no caption, so the report leaves it out, and no PDF.

    Parameters
    ----------
    text : str
        Why the figure cannot be drawn.
    """
    lines = textwrap.wrap(drawable(text), 85)
    figure = empty_figure(0.6 + 0.2 * len(lines))
    figure.set_layout_engine(None)
    figure.text(0.5, 0.5, "\n".join(lines), ha="center", va="center", size=10, color=INK)
    return Picture(_png(figure), "")


def colours(classes: Iterable[str]) -> dict[str, str]:
    """Give each class a colour, whatever order the classes come in.

    Parameters
    ----------
    classes : iterable of str
        All of the model's classes, not only those in view, so that figures agree. Repeats are ignored.

    Returns
    -------
    dict of str to str
        Hex colours, with the classes in natural order (S2 before S10).
    """
    return {name: PALETTE[place % len(PALETTE)] for place, name in enumerate(_in_natural_order(classes))}


def markers(classes: Iterable[str]) -> dict[str, str]:
    """Give each class a matplotlib marker, whatever order the classes come in.

    Parameters
    ----------
    classes : iterable of str
        As in `colours`.
    """
    return {
        name: MARKERS[
            (place + place // len(PALETTE)) % len(MARKERS)
        ]  # a colour that comes again gets another
        for place, name in enumerate(_in_natural_order(classes))
    }


def shorten(label: object, width: int = 28) -> str:
    """Cut the middle out of a long name: names that begin alike mostly differ at the end.

    Parameters
    ----------
    label : object
        Shown as text, with each run of white space as one space.
    width : int, default 28
        The most characters to keep, the ellipsis included.
    """
    text = drawable(" ".join(str(label).split()))
    if len(text) <= width:
        return text
    tail = (width - 1) // 2
    return f"{text[: width - 1 - tail]}…{text[-tail:]}"


def short_names(names: Iterable[str], width: int = 28) -> dict[str, str]:
    """Shorten names that are shown together. Those that would then look alike keep the part that differs.

    Parameters
    ----------
    names : iterable of str
    width : int, default 28
        The most characters in a label.

    Returns
    -------
    dict of str to str
        Each name's label.
    """
    whole = {name: shorten(name, sys.maxsize) for name in names}
    short = {name: shorten(text, width) for name, text in whole.items()}
    for label in set(short.values()):
        alike = {name: text for name, text in whole.items() if short[name] == label}
        if len(set(alike.values())) > 1:
            head = width // 2 - 1
            columns = enumerate(zip_longest(*alike.values()))
            differs = (place for place, letters in columns if len(set(letters)) > 1)
            start = max(head, next(differs) - head // 2)
            short |= {name: f"{text[:head]}…{text[start : start + head]}…" for name, text in alike.items()}
    return short


def wrapped_names(names: Iterable[str], width: int = 36) -> dict[str, str]:
    """Wrap names onto at most two lines, and shorten only those that are too long for that.

    Parameters
    ----------
    names : iterable of str
    width : int, default 36
        About the most characters on a line.

    Returns
    -------
    dict of str to str
        Each name's label.
    """

    def wrap(text: str) -> str:
        if len(text) <= width:
            return text
        middle = len(text) // 2
        near = sorted(range(middle - width // 5, middle + width // 5), key=lambda at: abs(at - middle))
        cut = next((at for at in near if text[at - 1] in " _-/"), middle)
        return f"{text[:cut].rstrip()}\n{text[cut:]}"

    return {name: wrap(text) for name, text in short_names(names, 2 * width).items()}


def _png(figure: Figure) -> bytes:
    png, canvas = BytesIO(), cast(FigureCanvasAgg, figure.canvas)
    canvas.draw()
    Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB").save(png, "png", compress_level=3)
    return png.getvalue()


def _in_natural_order(classes: Iterable[str]) -> list[str]:
    return sorted(set(classes), key=lambda name: (natural_key(name), name))
