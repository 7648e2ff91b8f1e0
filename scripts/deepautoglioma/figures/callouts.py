"""Names beside the points of a scatter plot, placed so that none overprints another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from deepautoglioma.figures import style
from deepautoglioma.figures.labels import text_width
from deepautoglioma.figures.panel import POINTS_PER_INCH

SIZE = 6
HEIGHT, STEP = 8.5, 4.0
"""In points: a name's height, and the distance between the places that are tried."""
COST_OF_COVERING, COST_OF_CROSSING = 8.0, 200.0
"""How many points further a name goes rather than cover a point, or send its line through another name."""


@style.styled
def name_points(ax: Axes, names: Sequence[str], points: np.ndarray, others: np.ndarray) -> None:
    """Name some points, each at the best free place and with a line to it. One without room is left out.

    Parameters
    ----------
    ax : Axes
        Already laid out.
    names : sequence of str
        The most important first.
    points : array of shape (names, 2)
    others : array of shape (n, 2)
        Points that the names had better not cover.
    """
    scale = POINTS_PER_INCH / ax.figure.dpi
    size = np.multiply(ax.bbox.size, scale)
    points, others = ((ax.transData.transform(xy) - ax.bbox.min) * scale for xy in (points, others))
    edges = [np.arange(0, length + 1e-9, STEP) for length in size]
    covered = np.pad(np.histogramdd(others, edges)[0].cumsum(0).cumsum(1), (1, 0))
    boxes: list[np.ndarray] = []
    kept_clear, leaders = [np.r_[point - 2, point + 2] for point in points], []
    for name, point in zip(names, points, strict=True):
        extent = np.array([text_width(name, SIZE) + 3, HEIGHT])
        if (box := _best_box(extent, point, covered, kept_clear, boxes)) is None:
            continue
        (x, y), end = (box[:2] + box[2:]) / 2 / size, np.clip(point, box[:2], box[2:])
        ax.text(x, y, name, transform=ax.transAxes, size=SIZE, ha="center", va="center", zorder=4)
        boxes.append(box)
        leaders.append(np.array([point, end]) / size)
        kept_clear += [box, *np.tile(np.linspace(point, end, 2 + int(np.hypot(*end - point) / STEP)), 2)]
    ax.add_artist(LineCollection(leaders, colors=style.GREY, linewidths=0.4, transform=ax.transAxes))


def _best_box(
    extent: np.ndarray,
    point: np.ndarray,
    covered: np.ndarray,
    kept_clear: list[np.ndarray],
    names: list[np.ndarray],
) -> np.ndarray | None:
    """Boxes are (left, bottom, right, top). `covered` counts the points below and left of each place."""
    across, up = np.ceil(extent / STEP).astype(int)
    strips = covered[across:] - covered[:-across]
    under = strips[:, up:] - strips[:, :-up]
    low = STEP * np.indices(under.shape).reshape(2, -1).T
    high = low + extent
    ends = np.clip(point, low, high)
    cost = np.hypot(*(ends - point).T) + COST_OF_COVERING * under.ravel()
    cost += 0.2 * np.abs(low[:, 1] + HEIGHT / 2 - point[1])  # a name reads best level with its point
    for left, bottom, right, top in kept_clear:
        cost[(low[:, 0] < right) & (high[:, 0] > left) & (low[:, 1] < top) & (high[:, 1] > bottom)] = np.inf
    x, y = np.linspace(point, ends, 12).T
    for left, bottom, right, top in names:
        cost += COST_OF_CROSSING * ((x > left) & (x < right) & (y > bottom) & (y < top)).any(1)
    return np.r_[low[cost.argmin()], high[cost.argmin()]] if np.isfinite(cost).any() else None
