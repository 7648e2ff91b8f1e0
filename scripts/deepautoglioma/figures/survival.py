"""Kaplan-Meier curves, with their medians, hazard ratios and numbers at risk."""

from collections.abc import Mapping
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from deepautoglioma.cohort import DAYS_PER_UNIT
from deepautoglioma.figures import style
from deepautoglioma.figures.labels import p_value, ratio
from deepautoglioma.figures.panel import POINTS_PER_INCH, write
from deepautoglioma.result import Picture
from deepautoglioma.stats.survival import LogRank
from deepautoglioma.stats.survival_groups import Group

FEWEST_AT_RISK = 10
SHARE_AT_RISK = 0.2
"""A group too small for `FEWEST_AT_RISK` is followed until this share of it is left."""
HOW_TO_READ = (
    "Bands are 95% intervals, and ticks mark censored patients. A curve ends once fewer than "
    f"{FEWEST_AT_RISK} patients, or {SHARE_AT_RISK:.0%} of a small group, are at risk. The p-value, "
    "medians and unadjusted Cox hazard ratios use all the follow-up. NR: not reached."
)
YEAR = DAYS_PER_UNIT["years"]
ROW, UNDER_AXIS = 10, 36
"""In points: the height of a row of either table, and how far below the axes the numbers at risk start."""
COLUMNS = {"Patients": 0.36, "Deaths": 0.455, "Median years (95% CI)": 0.725, "Hazard ratio (95% CI)": 1.0}
"""Where each column of the upper table ends, as a share of the width of the axes."""


@style.styled
def survival_picture(
    groups: Mapping[str, Group],
    colours: Mapping[str, str],
    test: LogRank,
    caption: str,
    design_effect: float = 1.0,
) -> Picture:
    """Draw each group's curve and band, under a table of its estimates and over its numbers at risk.

    Parameters
    ----------
    groups : mapping of str to Group
        From `survival_groups`, with times in days. Their outcomes must have had no part in forming them.
    colours : mapping of str to str
        By group.
    test : LogRank
        The test of these groups that the report's text gives.
    caption : str
        Who is drawn. How to read the figure is added.
    design_effect : float, default 1
        What the variances of `groups` and `test` were multiplied by, for the caption.
    """
    figure, ax = style.new_figure(height=3.2 + 2 * ROW * len(groups) / POINTS_PER_INCH)
    ends = {name: _end(group) for name, group in groups.items()}
    longest = 1.02 * max(ends.values(), default=0) or 1.0
    ticks = [at for at in MaxNLocator(7, steps=[1, 2, 5, 10]).tick_values(0, longest) if 0 <= at <= longest]
    ax.set(xlim=(0, longest), ylim=(0, 1.02), xticks=ticks, xlabel="Years", ylabel="Share alive")
    for place, (name, group) in enumerate(groups.items()):
        _curve(ax, group, ends[name], colours[name], "-" if place < len(style.OKABE_ITO) else "--")
    _estimates(ax, groups, colours)
    _numbers_at_risk(ax, groups, colours, ticks)
    if test.df:
        write(ax, f"Log-rank p {p_value(test.p)}", (1, 1), ax.transAxes, (0, 4), ha="right", size=8)
    caption += f" {HOW_TO_READ}"
    if design_effect > 1:
        caption += f" The folds share training patients, so the variance is taken {design_effect:g} times."
    return style.picture(figure, caption)


def _end(group: Group) -> float:
    """The last time, in years, at which enough are at risk."""
    fewest = min(FEWEST_AT_RISK, ceil(SHARE_AT_RISK * len(group.time)))
    return float(np.sort(group.time)[-fewest]) / YEAR


def _curve(ax: Axes, group: Group, end: float, colour: str, dashes: str) -> None:
    curve, censored = group.curve, group.time[~group.died & (group.time / YEAR <= end)]
    shown = curve.times / YEAR <= end
    years = np.r_[0, curve.times[shown]] / YEAR
    alive, low, high = (np.r_[1, values[shown]] for values in (curve.survival, curve.low, curve.high))
    corners = np.r_[True, np.diff(alive) != 0] | (years == years[-1])
    years, alive, low, high = (values[corners] for values in (years, alive, low, high))
    ax.fill_between(years, low, high, step="post", color=colour, alpha=0.15, linewidth=0)
    ax.step(years, alive, where="post", color=colour, linestyle=dashes)
    ax.plot(censored / YEAR, curve.at(censored), "|", color=colour, markersize=4, markeredgewidth=0.6)


def _estimates(ax: Axes, groups: Mapping[str, Group], colours: Mapping[str, str]) -> None:
    rows, labels = [list(COLUMNS)], style.short_names(groups, 24)
    for group in groups.values():
        years = ["NR" if np.isnan(days) else f"{days / YEAR:.1f}" for days in group.median]
        median = "{} ({}–{})".format(*years)
        rows.append([f"{len(group.time):,}", f"{group.died.sum():,}", median, _hazard_ratio(group)])
    for row, (name, cells) in enumerate(zip([None, *groups], rows, strict=True)):
        up = ROW * (len(rows) - row + 0.8)
        if name is not None:
            write(ax, "■", (0, 1), ax.transAxes, (0, up), color=colours[name])
            write(ax, labels[name], (0, 1), ax.transAxes, (9, up))
        for cell, x in zip(cells, COLUMNS.values(), strict=True):
            write(ax, cell, (x, 1), ax.transAxes, (0, up), ha="right", color=style.INK if row else style.GREY)


def _hazard_ratio(group: Group) -> str:
    if np.isnan(group.hazard_ratio[0]):
        return "reference" if group.is_reference else "cannot be estimated"
    return ratio(*group.hazard_ratio)


def _numbers_at_risk(
    ax: Axes, groups: Mapping[str, Group], colours: Mapping[str, str], ticks: list[float]
) -> None:
    edge = ax.get_xaxis_transform()
    write(ax, "Number at risk", (0, 0), edge, (-22, -UNDER_AXIS), color=style.GREY)
    for row, (name, group) in enumerate(groups.items(), 1):
        down = -UNDER_AXIS - ROW * row
        write(ax, "■", (0, 0), edge, (-22, down), color=colours[name])
        for tick in ticks:
            write(ax, str(np.sum(group.time / YEAR >= tick)), (tick, 0), edge, (0, down), ha="center")
