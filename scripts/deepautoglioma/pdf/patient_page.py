"""One patient's page. It is drawn straight on the canvas, which is a hundred times quicker than a figure."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable, PageBreak

from deepautoglioma.figures import style
from deepautoglioma.pdf.layout import TEXT_WIDTH, Bookmark
from deepautoglioma.pdf.text import BOLD, FONT, paragraph

HALF = TEXT_WIDTH / 2
COLUMN = HALF - 16
ROW = 13
MOST_SUBTYPES, MOST_FEATURES = 10, 16
PLOT_HEIGHT = 170
DIRECTIONS = {"high": style.RED, "present": style.RED, "low": style.BLUE, "absent": style.BLUE}
CONTOUR = np.sqrt(-2 * np.log(0.1))
"""Standard deviations that hold 90% of a two-dimensional Gaussian."""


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


def patient_page(patient: Patient, outlines: dict[str, np.ndarray]) -> list[Flowable]:
    """Lay out one patient's page, starting with a page break.

    Parameters
    ----------
    patient : Patient
    outlines : dict of str to array
        From `subtype_outlines`.
    """
    name = style.shorten(patient.sample, 80)
    return [
        PageBreak(),
        paragraph(f"Sample {name}", "heading"),
        Bookmark(name),
        paragraph(patient.verdict, "lead"),
        *(paragraph(remark) for remark in patient.remarks),
        _Charts(patient, outlines),
    ]


class _Charts(Flowable):
    """Two columns of small charts, laid out downwards from the top."""

    def __init__(self, patient: Patient, outlines: dict[str, np.ndarray]) -> None:
        super().__init__()
        self.patient, self.outlines, self.colours = patient, outlines, style.colours(outlines)

    def wrap(self, available_width: float, available_height: float) -> tuple[float, float]:
        self.height = available_height
        return TEXT_WIDTH, available_height

    def draw(self) -> None:
        patient, top = self.patient, self.height - 8
        likeliest = sorted(patient.probabilities.items(), key=lambda item: -item[1])[:MOST_SUBTYPES]
        left = self._shares(top, "Probability of each subtype", dict(likeliest), self.colours)
        left = self._shares(left, "Share of the model’s features measured", patient.coverage, {})
        right = top if patient.place is None else self._map(top, patient.place)
        top = min(left, right)
        if patient.features:
            self._features(top, COLUMN if patient.curve else TEXT_WIDTH * 0.7)
        if patient.curve:
            self._survival(top, patient.curve)

    def _shares(self, top: float, title: str, shares: dict[str, float], palette: dict[str, str]) -> float:
        if not shares:
            return top
        self._text(0, top - 10, title, BOLD, 9)
        y, labels = top - 14, style.short_names(shares, 26)
        for name, share in shares.items():
            y -= ROW
            if palette:
                self._box(0, y, 6, palette[name])
            self._text(10 if palette else 0, y, labels[name], room=COLUMN - 112)
            self._box(COLUMN - 98, y, 66, style.SHADE)
            self._box(COLUMN - 98, y, 66 * share, palette.get(name, style.ACCENT))
            self._text(COLUMN, y, percent(share) if palette else f"{share:.0%}", align=1)
        return y - 16

    def _map(self, top: float, place: np.ndarray) -> float:
        self._text(HALF, top - 10, "Place among the subtypes", BOLD, 9)
        points, bottom = np.vstack([*self.outlines.values(), place]), top - 18 - PLOT_HEIGHT
        low, span = points.min(0), np.ptp(points, axis=0) + 1e-9
        corner, size = np.array([HALF + 10, bottom + 10]), np.array([HALF - 20, PLOT_HEIGHT - 20])
        self.canv.setStrokeColor(style.PALE)
        self.canv.rect(HALF, bottom, HALF, PLOT_HEIGHT)
        for name, outline in self.outlines.items():
            self._line(corner + (outline - low) / span * size, self.colours[name], filled=True)
        centre = corner + (place - low) / span * size
        for colour, width in (("white", 4), (style.INK, 2)):
            for arm in ([4, 4], [4, -4]):
                self._line(centre + np.outer([-1, 1], arm), colour, width)
        self._note(HALF, bottom - 10, "Cross: this sample. Ellipses: about 90% of each subtype’s training")
        self._note(HALF, bottom - 19, "patients. The call uses more than these two dimensions.")
        return bottom - 34

    def _features(self, top: float, width: float) -> None:
        fitting = int(top - 40) // ROW  # many omics and subtypes leave less room
        features = self.patient.features[: np.clip(fitting, 1, MOST_FEATURES)]
        self._text(0, top - 10, f"What speaks for {features[0].subtype}", BOLD, 9, room=width)
        y, longest = top - 14, max(row.weight for row in features)
        for row in features:
            y -= ROW
            name = row.feature if row.gene in ("", row.feature) else f"{row.feature} {row.gene}"
            self._text(0, y, name, room=width * 0.44)
            self._text(width * 0.45, y, f"{row.omic}: {row.direction}", room=width * 0.34)
            self._box(width * 0.8, y, width * 0.08 * row.weight / longest, DIRECTIONS[row.direction])
            self._text(width, y, f"{row.weight:.1%}", align=1)
        self._note(0, y - 13, "Against the average training sample, with its share of all that")
        self._note(0, y - 22, "speaks for this subtype. Likely platform effects are left out.")

    def _survival(self, top: float, curve: SurvivalCurve) -> None:
        self._text(HALF, top - 10, "Predicted chance of being alive", BOLD, 9)
        corner, end = np.array([HALF + 28, top - 22 - PLOT_HEIGHT]), curve.years[-1]
        size = np.array([(HALF - 32) / end, PLOT_HEIGHT])
        for share in (0, 0.25, 0.5, 0.75, 1):
            self._line(
                corner + np.array([[0, share], [end, share]]) * size, style.SHADE if share else style.GREY
            )
            self._text(corner[0] - 4, corner[1] + share * PLOT_HEIGHT - 2.5, f"{share:.0%}", size=7, align=1)
        for year in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end):
            if year <= end:
                self._text(corner[0] + year * size[0], corner[1] - 10, f"{year:g}", size=7, align=0.5)
        self._text(corner[0] + end * size[0] / 2, corner[1] - 20, "Years", size=7, align=0.5)
        for alive, colour in ((curve.typical, style.PALE), (curve.patient, style.INK)):
            self._line(corner + np.column_stack([curve.years, alive]) * size, colour, width=1.5)
        self._note(HALF, corner[1] - 33, f"Black: this sample. Grey: a {curve.peer} of average risk.")

    def _text(
        self,
        x: float,
        y: float,
        text: str,
        font: str = FONT,
        size: float = 8,
        room: float = HALF,
        align: float = 0,
    ) -> None:
        """`align` is 0 for left, 0.5 for centred and 1 for right."""
        if (width := stringWidth(text, font, size)) > room:
            text = style.shorten(text, int(0.95 * len(text) * room / width))
        self.canv.setFont(font, size)
        self.canv.setFillColor(style.INK)
        self.canv.drawString(x - align * width, y, text)

    def _note(self, x: float, y: float, text: str) -> None:
        self.canv.setFont(FONT, 7)
        self.canv.setFillColor(style.GREY)
        self.canv.drawString(x, y, text)

    def _box(self, x: float, y: float, width: float, colour: str) -> None:
        self.canv.setFillColor(colour)
        self.canv.rect(x, y - 1, width, 8, stroke=False, fill=True)

    def _line(self, points: np.ndarray, colour: str, width: float = 0.8, filled: bool = False) -> None:
        canvas, (first, *rest) = self.canv, points.tolist()
        path = canvas.beginPath()
        path.moveTo(*first)
        for point in rest:
            path.lineTo(*point)
        if filled:
            path.close()
        canvas.saveState()
        canvas.setLineWidth(width)
        canvas.setStrokeColor(colour)
        canvas.setFillColor(colour, 0.18)
        canvas.drawPath(path, fill=filled)
        canvas.restoreState()


def percent(probability: float) -> str:
    """Format a probability as a whole percentage, but never as 0% or 100%: no model is that sure.

    Parameters
    ----------
    probability : float
        From 0 to 1.
    """
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.01 else f"{probability:.0%}"
