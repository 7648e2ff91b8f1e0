"""How figures write numbers and features."""

from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from deepautoglioma.figures.style import SMALLEST_P, shorten


def text_width(text: str, size: float) -> float:
    """Measure a line of text, in points. Call it from a function that is `styled`.

    Parameters
    ----------
    text : str
    size : float
        Of the type, in points.
    """
    return text_to_path.get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]


def p_value(p: float) -> str:
    """Write what follows "p" or "FDR": "= 0.013", or "< 1e-300" where it may have underflowed.

    Parameters
    ----------
    p : float
    """
    return f"< {SMALLEST_P}" if p <= SMALLEST_P else f"= {p:.2g}"


def ratio(value: float, low: float, high: float) -> str:
    """Write a hazard ratio with its interval, to three figures, as in "2.13 (1.41–3.2)".

    Parameters
    ----------
    value, low, high : float
    """
    return "{:g} ({:g}–{:g})".format(*(float(f"{number:.3g}") for number in (value, low, high)))


def feature_label(feature: str, gene: str, width: int = 28) -> str:
    """Name a feature with its gene, as in "cg12434587 (MGMT)", unless that is unknown or its own name.

    Parameters
    ----------
    feature, gene : str
    width : int, default 28
        The most characters in the label.
    """
    if gene in ("", feature):
        return shorten(feature, width)
    name = shorten(feature, width // 2)
    return f"{name} ({shorten(gene, width - len(name) - 3)})"
