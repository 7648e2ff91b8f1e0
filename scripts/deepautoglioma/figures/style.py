"""One look for every figure. pyplot is never used, so figures share no state and need no display."""

import textwrap
from collections.abc import Iterable
from io import BytesIO
from itertools import zip_longest
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import FigureCanvasPdf
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.rcsetup import cycler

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
SMALLEST_P = 1e-300
"""Smaller p-values, which may have underflowed to 0, are shown as this."""

styled = mpl.rc_context(
    {
        "text.parse_math": False,  # users' names may hold dollar signs
        "pdf.fonttype": 42,  # TrueType, which drawing programs can edit as text
        "font.family": "DejaVu Sans",
        "font.size": 8,
        "axes.titlesize": 9,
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
    figure = Figure((width, height or 0.4 + 2.6 * rows), DOTS_PER_INCH, layout="constrained")
    return figure, figure.subplots(rows, columns, **grid)


@styled
def picture(figure: Figure, caption: str) -> Picture:
    """Render a figure as a PNG and as a vector PDF, with its caption.

    Parameters
    ----------
    figure : Figure
    caption : str
        The report leaves out a picture whose caption is empty.
    """
    png, pdf = BytesIO(), BytesIO()
    # savefig would lay the figure out and draw it twice.
    FigureCanvasAgg(figure).print_png(png, metadata={"Software": None}, pil_kwargs={"compress_level": 3})
    figure.set_layout_engine(None)
    FigureCanvasPdf(figure).print_pdf(pdf, metadata={"Creator": None, "Producer": None, "CreationDate": None})
    return Picture(png.getvalue(), caption, pdf.getvalue())


@styled
def message_picture(text: str) -> Picture:
    """Render a message in place of a figure. It has no caption, so the report leaves it out.

    Parameters
    ----------
    text : str
        Why the figure cannot be drawn.
    """
    lines = textwrap.wrap(text, 85)
    figure, ax = new_figure(height=0.6 + 0.2 * len(lines))
    ax.set_axis_off()
    ax.text(0.5, 0.5, "\n".join(lines), ha="center", va="center", size=10, color=INK)
    return picture(figure, "")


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
    return {name: MARKERS[place % len(MARKERS)] for place, name in enumerate(_in_natural_order(classes))}


@styled
def class_legend(figure: Figure, classes: Iterable[str]) -> None:
    """Add a legend of the classes under the whole figure, in as many columns as their names allow.

    Parameters
    ----------
    figure : Figure
        It is made taller if names take two lines.
    classes : iterable of str
        As in `colours`.
    """
    colour = colours(classes)
    marker, labels = markers(colour), list(wrapped_names(colour).values())
    handles = [Line2D([], [], linestyle="", marker=marker[name], color=colour[name]) for name in colour]
    lines = "\n".join(labels).split("\n")
    columns = max(1, int(figure.get_figwidth() * 15) // (max(map(len, lines)) + 7))
    figure.set_figheight(figure.get_figheight() + 0.12 * (len(lines) - len(labels)) / columns)
    figure.legend(handles, labels, loc="outside lower center", ncols=columns, handletextpad=0.1)


def shorten(label: object, width: int = 28) -> str:
    """Cut the middle out of a long name: names that begin alike mostly differ at the end.

    Parameters
    ----------
    label : object
        Shown as text, with each run of white space as one space.
    width : int, default 28
        The most characters to keep, the ellipsis included.
    """
    text = " ".join(str(label).split())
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
    short = {name: shorten(name, width) for name in names}
    for label in set(short.values()):
        alike = [name for name in short if short[name] == label]
        if len(alike) > 1:
            head = width // 2 - 1
            differs = (place for place, letters in enumerate(zip_longest(*alike)) if len(set(letters)) > 1)
            start = max(head, next(differs) - head // 2)
            short |= {name: f"{name[:head]}…{name[start : start + head]}…" for name in alike}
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


def _in_natural_order(classes: Iterable[str]) -> list[str]:
    return sorted(set(classes), key=lambda name: (natural_key(name), name))
