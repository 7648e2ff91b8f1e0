"""Kaplan-Meier curves."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.figures import style
from deepautoglioma.stats import survival

POINTS_UNDER_AXIS = 34
POINTS_PER_ROW = 10


@style.styled
def kaplan_meier(
    ax: Axes,
    time: ArrayLike,
    event: ArrayLike,
    groups: ArrayLike,
    colours: Mapping[str, str] | None = None,
    design_effect: float = 1.0,
) -> None:
    """A curve with its 95% band for each group, and the numbers at risk under the axes.

    Parameters
    ----------
    ax : Axes
    time, event, groups : arrays of shape (n,)
        `time` is in days.
    colours : mapping, optional
        By group, in the order of drawing. Groups without patients are left out.
    design_effect : float, default 1
        What the bands' variance is multiplied by.
    """
    years, died = np.asarray(time, dtype=float) / DAYS_PER_UNIT["years"], np.asarray(event, dtype=bool)
    names = np.asarray(groups, dtype=str)
    palette = {name: colour for name, colour in (colours or style.colours(names)).items() if name in names}
    end = 1.02 * years.max(initial=0) or 1.0
    ticks = [tick for tick in MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end) if 0 <= tick <= end]
    ax.set(xlim=(0, end), ylim=(0, 1.02), xticks=ticks, xlabel="Years", ylabel="Share alive")
    _write_under(ax, "Number at risk", 0, row=0, color=style.GREY, ha="left")
    lines = []
    for row, (name, colour) in enumerate(palette.items(), 1):
        own = names == name
        curve = survival.kaplan_meier(years[own], died[own], design_effect)
        times, censored = np.r_[0, curve.times], years[own & ~died]
        low, high = np.r_[1, curve.low], np.r_[1, curve.high]
        ax.fill_between(times, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
        dashes = "--" if row > len(style.OKABE_ITO) else "-"
        lines += ax.step(times, np.r_[1, curve.survival], where="post", color=colour, linestyle=dashes)
        ax.plot(censored, curve.at(censored), "|", color=colour, markersize=4, markeredgewidth=0.6)
        _write_under(ax, "■", 0, row, shift=-16, color=colour, ha="right")
        for tick in ticks:
            _write_under(ax, str(np.sum(years[own] >= tick)), tick, row, color=style.INK, ha="center")
    crowded = {"loc": "upper left", "bbox_to_anchor": (1, 1)} if len(lines) > 4 else {"loc": "best"}
    ax.legend(lines, [style.shorten(name) for name in palette], **crowded)


def _write_under(ax: Axes, text: str, x: float, row: int, color: str, ha: str, shift: float = 0) -> None:
    ax.annotate(
        text,
        (x, 0),
        xycoords=ax.get_xaxis_transform(),
        xytext=(shift, -POINTS_UNDER_AXIS - POINTS_PER_ROW * row),
        textcoords="offset points",
        annotation_clip=False,
        va="center",
        ha=ha,
        color=color,
        size=7,
    )
