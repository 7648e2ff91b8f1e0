"""The axes of every figure: quick to lay out and draw, and with labels that keep clear of each other."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.markers import TICKDOWN, TICKLEFT
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Bbox, ScaledTranslation, Transform

POINTS_PER_INCH = 72
GAP = 3.0
"""Points between a label and its neighbour."""
TICK_LENGTH = 3.0
X, Y = 0, 1


class _Numbers(NamedTuple):
    """The numbers along one axis, and the pixels that the longest takes up along it."""

    ticks: np.ndarray
    labels: list[Text]
    length: float


class Panel(Axes):
    """Axes whose ticks are chosen and measured once, and then drawn as plain lines and text.

    Matplotlib rebuilds its own ticks at every pass of the layout and in each file format, which takes longer
    than all else. Since a panel is measured once, whatever lies outside it must keep its distance in points,
    as the text of `write` does. Of `tick_params`, only `labelbottom` and `labelleft` count.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.names: dict[int, list[Text]] = {X: [], Y: []}
        self._numbers: dict[int, _Numbers] = {}
        self._axis_labels: dict[int, Text] = {}
        self._overhang: np.ndarray | None = None
        for axis in (self.xaxis, self.yaxis):
            axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))

    def get_tightbbox(self, *args: Any, **options: Any) -> Bbox:
        self.apply_aspect()
        if self._overhang is None:
            self._overhang = np.subtract(self._write_and_measure().extents, self.bbox.extents)
        return Bbox.from_extents(*(self.bbox.extents + self._overhang))

    def fit_labels(self) -> None:
        """Once the panel has its size, fit its titles to it, and thin out numbers that would touch."""
        room = self.get_tightbbox().get_points()
        for along, label in [(X, self.title), *self._axis_labels.items()]:
            if label.get_text():
                self._fit(label, along, *room[:, along])
        for along, numbers in self._numbers.items():
            self._thin(numbers, along)

    def _write_and_measure(self) -> Bbox:
        self.set(xlim=self.get_xlim(), ylim=self.get_ylim())  # settles limits that Matplotlib has put off
        boxes = [self.bbox, *(text.get_window_extent() for text in self.texts)]
        if legend := self.get_legend():
            boxes.append(legend.get_window_extent())
        for along, axis in enumerate((self.xaxis, self.yaxis) if self.axison else ()):
            axis.set_visible(False)
            beside = [*self._write_numbers(axis, along), *(n.get_window_extent() for n in self.names[along])]
            boxes += beside
            if text := axis.get_label_text():
                depth = np.subtract(self.bbox.min, Bbox.union([self.bbox, *beside]).min) / _pixels_per_point(
                    self
                )
                boxes.append(self._across(self._write_label(text, along, depth[1 - along] + GAP), along))
        if self.title.get_text():
            boxes.append(self._across(self.title, X))
        return Bbox.union(boxes)

    def _write_numbers(self, axis: Axis, along: int) -> list[Bbox]:
        ticks, (low, high) = np.asarray(axis.get_majorticklocs()), sorted(axis.get_view_interval())
        seen = np.abs(ticks - (low + high) / 2) <= 0.5000001 * (high - low)
        if not seen.any():
            return []
        texts = np.array(axis.get_major_formatter().format_ticks(list(ticks)))[seen]
        places, edge = np.outer(ticks[seen], np.eye(2)[along]), self._edge(along)
        marks = Line2D(*places.T, ls="", ms=TICK_LENGTH, mew=0.8, c="k")
        self.add_artist(marks).set(marker=(TICKDOWN, TICKLEFT)[along], transform=edge, clip_on=False)
        if not axis.get_tick_params()[("labelbottom", "labelleft")[along]]:
            return []
        away = TICK_LENGTH + GAP
        look: Any = {"ha": "center", "va": "top"} if along == X else {"ha": "right"}
        shift = (0, -away) if along == X else (-away, 0)
        labels = [write(self, text, at, edge, shift, **look) for text, at in zip(texts, places, strict=True)]
        boxes = [label.get_window_extent() for label in labels]
        self._numbers[along] = _Numbers(ticks[seen], labels, max(box.size[along] for box in boxes))
        return boxes

    def _write_label(self, text: str, along: int, away: float) -> Text:
        if along == X:
            label = write(self, text, (0.5, 0), self.transAxes, (0, -away), ha="center", va="top", size=8)
        else:
            label = write(self, text, (0, 0.5), self.transAxes, (-away, 0), ha="center", va="bottom", size=8)
            label.set(rotation=90, rotation_mode="anchor")
        self._axis_labels[along] = label
        return label

    def _edge(self, along: int) -> Transform:
        return self.get_xaxis_transform() if along == X else self.get_yaxis_transform()

    def _across(self, label: Text, along: int) -> Bbox:
        """A title's box, less its length: `fit_labels` sees to that."""
        corners = label.get_window_extent().get_points().copy()
        corners[:, along] = self.bbox.get_points()[:, along]
        return Bbox(corners)

    def _fit(self, label: Text, along: int, low: float, high: float) -> None:
        start, end = label.get_window_extent().get_points()[:, along]
        scale = min(1, (high - low) / (end - start))
        middle, half = (start + end) / 2, scale * (end - start) / 2
        position = list(label.get_position())
        position[along] += (np.clip(middle, low + half, high - half) - middle) / self.bbox.size[along]
        label.set(fontsize=scale * float(label.get_fontsize()), position=position)

    def _thin(self, numbers: _Numbers, along: int) -> None:
        places = self._edge(along).transform(np.outer(numbers.ticks, np.eye(2)[along]))[:, along]
        nearest = np.abs(np.diff(places)).min(initial=np.inf)
        step = max(1, int(np.ceil((numbers.length + GAP * _pixels_per_point(self)) / nearest)))
        kept = int(np.abs(numbers.ticks).argmin())  # so that 0 stays, unless it would stay alone
        kept = kept if len(numbers.labels[kept % step :: step]) > 1 else 0
        for place, label in enumerate(numbers.labels):
            label.set_visible((place - kept) % step == 0)


def lay_out(figure: Figure) -> None:
    """Give the panels their final places, and fit their labels to them. A second call does nothing.

    Parameters
    ----------
    figure : Figure
    """
    if engine := figure.get_layout_engine():
        engine.execute(figure)
        figure.set_layout_engine(None)
        for ax in figure.axes:
            if isinstance(ax, Panel) and ax.get_visible():
                ax.fit_labels()


def shifted(ax: Axes, transform: Transform, right: float, up: float) -> Transform:
    """Add a fixed distance to a transform.

    Parameters
    ----------
    ax : Axes
    transform : Transform
        One of `ax`.
    right, up : float
        In points.
    """
    inches = right / POINTS_PER_INCH, up / POINTS_PER_INCH
    return transform + ScaledTranslation(*inches, ax.figure.dpi_scale_trans)


def write(
    ax: Axes,
    text: str,
    at: tuple[float, float],
    transform: Transform,
    shift: tuple[float, float],
    **look: Any,
) -> Text:
    """Write small text at a fixed distance from a place.

    Parameters
    ----------
    ax : Axes
    text : str
    at : pair of float
        The place, in the coordinates of `transform`.
    transform : Transform
    shift : pair of float
        Points to the right and up.
    **look
        Passed to `Axes.text`.
    """
    defaults: dict[str, Any] = {"size": 7, "va": "center_baseline"}
    return ax.text(*at, text, transform=shifted(ax, transform, *shift), **defaults | look)


def name_rows(ax: Panel, names: Iterable[str], **look: Any) -> list[Text]:
    """Name the rows at y = 0, 1, 2 and so on, in place of numbers.

    Parameters
    ----------
    ax : Panel
    names : iterable of str
    **look
        Passed to `Axes.text`.
    """
    ax.set_yticks([])
    look = {"ha": "right", "va": "center", "linespacing": 1.1} | look
    edge = ax.get_yaxis_transform()
    ax.names[Y] = [write(ax, name, (0, row), edge, (-GAP, 0), **look) for row, name in enumerate(names)]
    return ax.names[Y]


def name_columns(ax: Panel, names: Iterable[str], slant: float = 0) -> None:
    """Name the columns at x = 0, 1, 2 and so on, in place of numbers.

    Parameters
    ----------
    ax : Panel
    names : iterable of str
    slant : float, default 0
        In degrees.
    """
    ax.set_xticks([])
    look = {"ha": "right", "va": "center", "rotation": slant, "rotation_mode": "anchor"}
    look = look if slant else {"ha": "center", "va": "top"}
    edge, shift = ax.get_xaxis_transform(), (0, -2 * GAP)
    ax.names[X] = [write(ax, name, (column, 0), edge, shift, **look) for column, name in enumerate(names)]


def note_rows(ax: Axes, notes: Iterable[str]) -> list[Text]:
    """Write a note to the right of the axes for each row at y = 0, 1, 2 and so on.

    Parameters
    ----------
    ax : Axes
    notes : iterable of str
    """
    edge = ax.get_yaxis_transform()
    return [write(ax, note, (1, row), edge, (2 * GAP, 0)) for row, note in enumerate(notes)]


def _pixels_per_point(ax: Axes) -> float:
    return ax.figure.dpi / POINTS_PER_INCH
