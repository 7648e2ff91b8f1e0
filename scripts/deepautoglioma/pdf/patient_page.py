"""One sample's part of a prediction report. It is never split between pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from reportlab.platypus import Flowable

from deepautoglioma.figures import style
from deepautoglioma.names import percent
from deepautoglioma.pdf.layout import TEXT_WIDTH, Bookmark
from deepautoglioma.pdf.pen import Pen
from deepautoglioma.pdf.text import paragraph

ROW, TITLE, GUTTER = 12, 14, 16
MOST_SUBTYPES, MOST_FEATURES = 10, 16
PLOT_WIDTH, PLOT_HEIGHT, PLOT_NOTE = 165, 100, 44
BAR = 44
DIRECTIONS = {"high": style.RED, "present": style.RED, "low": style.BLUE, "absent": style.BLUE}
CONTOUR = np.sqrt(-2 * np.log(0.1))
"""Standard deviations that hold 90% of a two-dimensional Gaussian."""
MAP_NOTE = (
    "Cross: this sample. Ellipses: about 90% of each subtype’s training patients. The call uses more than "
    "these two dimensions."
)
FEATURES_NOTE = (
    "Against the average training sample, with its share of all that speaks for this subtype. Likely "
    "platform effects are left out."
)


@dataclass(frozen=True)
class SurvivalCurve:
    """A patient's predicted chance of being alive at each of `years`, beside that of a typical patient."""

    years: np.ndarray
    patient: np.ndarray
    typical: np.ndarray
    peer: str
    """Whose curve the typical one is, as in 'training patient'."""


@dataclass(frozen=True)
class Patient:
    """What the page shows. Whatever is empty or None is left out."""

    sample: str
    verdict: str
    remarks: list[str]
    coverage: dict[str, float]
    """By omic, the share of the model's features that were measured."""
    probabilities: dict[str, float]
    place: np.ndarray | None
    """The sample's two coordinates on the map of the subtypes."""
    features: Sequence[Any]
    """Rows of explanations.tsv, the weightiest first."""
    curve: SurvivalCurve | None


def subtype_outlines(
    classes: list[str], centres: np.ndarray, covariances: np.ndarray
) -> dict[str, np.ndarray]:
    """Compute, for each subtype, the ellipse that holds about 90% of its training patients.

    Parameters
    ----------
    classes : list of str
    centres : array of shape (classes, 2)
    covariances : array of shape (classes, 2, 2)

    Returns
    -------
    dict of str to array of shape (40, 2)
        Points on each subtype's ellipse.
    """
    angles = np.linspace(0, 2 * np.pi, 41)[:-1]
    circle = CONTOUR * np.column_stack([np.cos(angles), np.sin(angles)])
    variances, axes = np.linalg.eigh(covariances)
    return {
        name: centres[k] + circle * np.sqrt(variances[k].clip(0)) @ axes[k].T
        for k, name in enumerate(classes)
    }


class PatientPage(Flowable):
    """A sample's verdict and remarks, above a row of charts and the features behind its call.

    Parameters
    ----------
    patient : Patient
    outlines : dict of str to array
        From `subtype_outlines`.
    """

    def __init__(self, patient: Patient, outlines: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.patient, self.outlines, self.colours = patient, outlines, style.colours(outlines)
        name = style.shorten(patient.sample, 80)
        self.bookmark, self.spaceBefore = Bookmark(name), 14
        texts = {"heading": f"Sample {name}", "lead": patient.verdict, "body": " ".join(patient.remarks)}
        self.texts = [paragraph(text, kind) for kind, text in texts.items()]
        likeliest = sorted(patient.probabilities.items(), key=lambda item: -item[1])
        self.probabilities = dict(likeliest[:MOST_SUBTYPES])
        self.features = patient.features[:MOST_FEATURES]
        shares = sum(_list_height(len(rows)) for rows in (self.probabilities, patient.coverage))
        self.charts_height = max(shares, TITLE + PLOT_HEIGHT + PLOT_NOTE if patient.place is not None else 0)
        self.feature_rows = -(-len(self.features) // 2)
        self.width = TEXT_WIDTH
        self.height = sum(text.wrap(TEXT_WIDTH, np.inf)[1] + text.getSpaceAfter() for text in self.texts)
        self.height += self.charts_height + _list_height(self.feature_rows)

    def draw(self) -> None:
        patient, pen, top = self.patient, Pen(self.canv), self.height
        self.bookmark.drawOn(self.canv, 0, top)
        for text in self.texts:
            text.drawOn(self.canv, 0, top - text.height)
            top -= text.height + text.getSpaceAfter()
        map_at = TEXT_WIDTH - PLOT_WIDTH - (PLOT_WIDTH + GUTTER if patient.curve else 0)
        below = _shares(
            pen, top, map_at - GUTTER, "Probability of each subtype", self.probabilities, self.colours
        )
        _shares(pen, below, map_at - GUTTER, "Model’s features measured", patient.coverage, {})
        if patient.place is not None:
            self._map(pen, map_at, top, patient.place)
        if patient.curve:
            _survival(pen, TEXT_WIDTH - PLOT_WIDTH, top, patient.curve)
        if self.features:
            self._features(pen, top - self.charts_height)
        pen.finish()

    def _map(self, pen: Pen, left: float, top: float, place: np.ndarray) -> None:
        pen.title(left, top, "Place among the subtypes")
        points, bottom = np.vstack([*self.outlines.values(), place]), top - TITLE - PLOT_HEIGHT
        low, span = points.min(0), np.ptp(points, axis=0) + 1e-9
        corner, size = np.array([left, bottom]), np.array([PLOT_WIDTH, PLOT_HEIGHT])
        pen.line(corner + size * [[0, 0], [0, 1], [1, 1], [1, 0], [0, 0]], style.PALE)
        corner, size = corner + 8, size - 16
        for name, outline in self.outlines.items():
            pen.line(corner + (outline - low) / span * size, self.colours[name], filled=True)
        centre = corner + (place - low) / span * size
        for colour, width in (("white", 4), (style.INK, 2)):
            for arm in ([4, 4], [4, -4]):
                pen.line(centre + np.outer([-1, 1], arm), colour, width)
        pen.note(left, bottom, MAP_NOTE, PLOT_WIDTH)

    def _features(self, pen: Pen, top: float) -> None:
        pen.title(0, top, f"What speaks for {self.features[0].subtype}", TEXT_WIDTH)
        width, longest = (TEXT_WIDTH - GUTTER) / 2, max(row.weight for row in self.features)
        for number, row in enumerate(self.features):
            column, line = divmod(number, self.feature_rows)
            x, y = column * (width + GUTTER), top - TITLE - 8 - ROW * line
            name = row.feature if row.gene in ("", row.feature) else f"{row.feature} {row.gene}"
            pen.text(x, y, name, width * 0.44)
            pen.text(x + width * 0.45, y, f"{row.omic}: {row.direction}", width * 0.34)
            pen.bar(x + width * 0.8, y, width * 0.08 * row.weight / longest, DIRECTIONS[row.direction])
            pen.text(x + width, y, f"{row.weight:.1%}", align=1)
        pen.note(0, top - TITLE - ROW * self.feature_rows, FEATURES_NOTE, TEXT_WIDTH)


def _list_height(rows: int) -> float:
    return TITLE + ROW * (rows + 1) if rows else 0


def _shares(
    pen: Pen, top: float, width: float, title: str, shares: dict[str, float], palette: dict[str, str]
) -> float:
    """Draw a bar for each share, and return where they end. With a palette they are probabilities."""
    if shares:
        pen.title(0, top, title)
    start, labels = width - BAR - 30, style.short_names(shares, int((width - BAR - 40) / 4.2))
    for line, (name, share) in enumerate(shares.items()):
        y = top - TITLE - 8 - ROW * line
        if palette:
            pen.bar(0, y, 6, palette[name])
        pen.text(10 if palette else 0, y, labels[name], start - 12)
        pen.bar(start, y, BAR, style.SHADE)
        pen.bar(start, y, BAR * share, palette.get(name, style.ACCENT))
        pen.text(width, y, percent(share) if palette else f"{share:.0%}", align=1)
    return top - _list_height(len(shares))


def _survival(pen: Pen, left: float, top: float, curve: SurvivalCurve) -> None:
    pen.title(left, top, "Predicted chance of being alive")
    corner, end = np.array([left + 24, top - TITLE - PLOT_HEIGHT]), curve.years[-1]
    size = np.array([(PLOT_WIDTH - 26) / end, PLOT_HEIGHT - 4])
    for share in (0, 0.5, 1):
        pen.line(corner + np.array([[0, share], [end, share]]) * size, style.SHADE if share else style.GREY)
        pen.text(corner[0] - 3, corner[1] + share * size[1] - 2.5, f"{share:.0%}", size=7, align=1)
    for year in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end):
        if year <= end:
            pen.text(corner[0] + year * size[0], corner[1] - 9, f"{year:g}", size=7, align=0.5)
    pen.text(corner[0] + end * size[0] / 2, corner[1] - 18, "Years", size=7, align=0.5)
    for alive, colour in ((curve.typical, style.PALE), (curve.patient, style.INK)):
        pen.line(corner + np.column_stack([curve.years, alive]) * size, colour, width=1.5)
    pen.note(left, corner[1] - 19, f"Black: this sample. Grey: a {curve.peer} of average risk.", PLOT_WIDTH)
