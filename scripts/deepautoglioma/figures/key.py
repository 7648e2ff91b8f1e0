"""The key under a figure: what its colours and markers stand for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D

from deepautoglioma.figures import style
from deepautoglioma.figures.labels import text_width
from deepautoglioma.figures.panel import POINTS_PER_INCH

SIZE = 7.5
LINE, MARGIN, SPACE = 11.0, 4.0, 10.0
MARKER, STROKE, RAMP = 5.0, 14.0, 60.0
"""In points: the widths of the three kinds of sample."""
LINES = ("-", "--")
SHADES = 30


class Entry(NamedTuple):
    """A label after a marker, or a line of one of `LINES`. With "ramp", `colour` names a colour map."""

    label: str
    colour: str = ""
    marker: str = "s"


def class_entries(classes: Iterable[str]) -> list[Entry]:
    """Give each class its colour and marker.

    Parameters
    ----------
    classes : iterable of str
        As in `style.colours`.
    """
    colours = style.colours(classes)
    markers, labels = style.markers(colours), style.short_names(colours, 72)
    return [Entry(labels[name], colour, markers[name]) for name, colour in colours.items()]


def ramp_entries(title: str, colour_map: str, low: str, high: str) -> list[Entry]:
    """Describe a continuous scale.

    Parameters
    ----------
    title : str
    colour_map : str
        Matplotlib's name for it.
    low, high : str
        What its two ends stand for.
    """
    return [Entry(f"{title}:  {low}"), Entry(high, colour_map, "ramp")]


@style.styled
def add_key(figure: Figure, *groups: Sequence[Entry]) -> None:
    """Add a key under a figure, which grows to hold it.

    Parameters
    ----------
    figure : Figure
    *groups : sequence of Entry
        Entries that belong together. A group that does not fit beside the one before starts a new line.
    """
    width = figure.get_figwidth() * POINTS_PER_INCH
    lines = list(_lines(groups, width - 2 * MARGIN))
    inches = (LINE * len(lines) + MARGIN) / POINTS_PER_INCH
    figure.set_figheight(figure.get_figheight() + inches)
    share = inches / figure.get_figheight()
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))
    left = (width - max((line[-1][0] + _width(line[-1][1]) for line in lines), default=0)) / 2
    for row, line in enumerate(reversed(lines)):
        for x, entry in line:
            _draw(figure, entry, left + x, MARGIN + LINE * (row + 0.4))


def _lines(groups: Iterable[Sequence[Entry]], room: float) -> Iterator[list[tuple[float, Entry]]]:
    """Each line's entries, with their distances from its start."""
    line: list[tuple[float, Entry]] = []
    x = 0.0
    for group in groups:
        steps = [_width(entry) + (SPACE if entry.colour else MARGIN) for entry in group]
        for place, (entry, step) in enumerate(zip(group, steps, strict=True)):
            if line and x + (step if place else sum(steps)) > room:
                yield line
                line, x = [], 0.0
            line.append((x, entry))
            x += step
        x += SPACE
    if line:
        yield line


def _sample_width(entry: Entry) -> float:
    if not entry.colour:
        return 0
    return MARGIN + (RAMP if entry.marker == "ramp" else STROKE if entry.marker in LINES else MARKER)


def _width(entry: Entry) -> float:
    return _sample_width(entry) + text_width(entry.label, SIZE)


def _draw(figure: Figure, entry: Entry, x: float, y: float) -> None:
    points = Affine2D().scale(1 / POINTS_PER_INCH) + figure.dpi_scale_trans
    if entry.marker == "ramp":
        shades = np.linspace(0, 1, SHADES)
        # Each stretch runs to the end, under the next, so that no seams show.
        stretches = [[(x + start, y), (x + RAMP, y)] for start in RAMP * np.arange(SHADES) / SHADES]
        colours = colormaps[entry.colour](shades)
        figure.add_artist(LineCollection(stretches, colors=colours, linewidths=6, transform=points))
    elif entry.marker in LINES:
        figure.add_artist(Line2D([x, x + STROKE], [y, y], ls=entry.marker, c=entry.colour, transform=points))
    elif entry.colour:
        figure.add_artist(Line2D([x + 3], [y], marker=entry.marker, ms=5, c=entry.colour, transform=points))
    figure.text(x + _sample_width(entry), y, entry.label, transform=points, size=SIZE, va="center_baseline")
