"""Figures of the stages that score features."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION, Scale, in_order, kind_of

UNITS = {Scale.LOG2: " (log2)", Scale.BETA: " (beta)", Scale.BINARY: " (share present)", Scale.AS_GIVEN: ""}
COLUMNS = 3
GRID = 250


@style.styled
def box_plots(
    tests: pd.DataFrame, values: list[np.ndarray], labels: np.ndarray, classes: list[str]
) -> Figure:
    """Draw each feature by subtype: box plots or, for an omic of 0 and 1, the share of patients with a 1.

    Parameters
    ----------
    tests : pandas.DataFrame
        Each feature's `omic`, name (`feature`), most distinct `subtype` and `fdr`.
    values : list of numpy.ndarray
        Each feature's values, by sample.
    labels : numpy.ndarray
        Each sample's subtype.
    classes : list of str
        The subtypes.
    """
    colours = style.colours(classes)
    names, rows = style.wrapped_names(colours), ceil(len(tests) / COLUMNS)
    figure, axes = style.new_figure(rows, COLUMNS, height=rows * (1.15 + 0.25 * len(classes)), sharey=True)
    for ax in axes.flat[len(tests) :]:
        ax.set_visible(False)
    for ax, test, measured in zip(axes.flat, tests.itertuples(), values, strict=False):
        groups = [measured[(labels == name) & ~np.isnan(measured)] for name in colours]
        draw = _shares if kind_of(test.omic).scale is Scale.BINARY else _boxes
        draw(ax, groups, list(colours.values()))
        ax.set(xlabel=_axis_label(test.omic), ylim=(len(classes) + 0.5, 0.5))
        ax.set_yticks(range(1, len(classes) + 1), list(names.values()), size=7, linespacing=1)
        ax.axhspan(*list(colours).index(test.subtype) + np.array([0.5, 1.5]), color=style.SHADE, zorder=0)
        fdr = f"FDR = {test.fdr:.2g}" if test.fdr > style.SMALLEST_P else f"FDR < {style.SMALLEST_P}"
        ax.set_title(f"{style.shorten(test.feature, 22)}\n{fdr}", size=8)
    return figure


@style.styled
def volcano(table: pd.DataFrame, effect: pd.Series, label: str) -> Figure:
    """Draw a volcano plot for each omic.

    Parameters
    ----------
    table : pandas.DataFrame
        A row for each feature, with `omic`, `p` and the boolean `passed`.
    effect : pandas.Series
        Effect sizes, with the index of `table`.
    label : str
        The effect's name, for the x axis.
    """
    table = table.assign(effect=effect).dropna(subset=["p", "effect"])
    omics = in_order(table["omic"].unique())
    columns = 2 if len(omics) == 4 else min(len(omics), COLUMNS)
    lines, width = ceil(len(omics) / columns), min(1 + 3 * columns, style.WIDTH)
    figure, axes = style.new_figure(lines, columns, width=width, height=0.8 + 2 * lines, squeeze=False)
    for ax in axes.flat[len(omics) :]:
        ax.set_visible(False)
    for ax, omic in zip(axes.flat, omics, strict=False):
        rows = table[table["omic"] == omic]
        rows = rows.assign(height=-np.log10(rows["p"].clip(lower=style.SMALLEST_P)))
        for passed, colour in ((False, style.PALE), (True, style.RED)):
            own = rows[rows["passed"] == passed]
            points = _thinned(own[["effect", "height"]].to_numpy())
            size = 3.5 if len(rows) > 300 else 7
            ax.plot(*points.T, ".", color=colour, ms=size, mew=0)
        ax.set_title(f"{style.shorten(omic)}\n{rows['passed'].sum():,} of {len(rows):,} passed", size=8)
    figure.supxlabel(label, size=8)
    figure.supylabel("−log10 p", size=8)
    return figure


@style.styled
def promoter_pairs(correlations: np.ndarray, best: pd.DataFrame, title: str) -> Figure:
    """Draw a histogram of methylation-expression correlations, beside a scatter plot of one pair.

    Parameters
    ----------
    correlations : array of shape (pairs,)
        NaN is left out.
    best : pandas.DataFrame
        The `expression` and `methylation` of one pair, with a row for each sample.
    title : str
        The name of that pair.
    """
    figure, (left, right) = style.new_figure(1, 2)
    left.hist(correlations[~np.isnan(correlations)], np.linspace(-1, 1, 41), color=style.ACCENT)
    left.axvline(0, color=style.GREY, linewidth=0.6)
    left.set(
        xlabel="Correlation of methylation with expression", ylabel="Pairs", xticks=np.linspace(-1, 1, 5)
    )
    left.yaxis.get_major_locator().set_params(integer=True)
    right.scatter(best[METHYLATION], best[EXPRESSION], 9, style.ACCENT, alpha=0.6, linewidths=0)
    right.set(xlabel=_axis_label(METHYLATION), ylabel=_axis_label(EXPRESSION), title=style.shorten(title, 44))
    return figure


def _axis_label(omic: str) -> str:
    return style.shorten(omic, 18) + UNITS[kind_of(omic).scale]


def _boxes(ax: Axes, groups: list[np.ndarray], colours: list[str]) -> None:
    boxes = ax.boxplot(
        groups,
        orientation="horizontal",
        widths=0.65,
        patch_artist=True,
        manage_ticks=False,
        medianprops={"color": style.INK},
        flierprops={"marker": ".", "markersize": 2, "markeredgecolor": style.GREY},
    )
    for box, colour in zip(boxes["boxes"], colours, strict=True):
        box.set(facecolor=(colour, 0.7), linewidth=0.6)


def _shares(ax: Axes, groups: list[np.ndarray], colours: list[str]) -> None:
    shares = [pd.Series(group).mean() for group in groups]
    ax.barh(range(1, len(groups) + 1), shares, 0.65, color=colours, alpha=0.7)
    ax.set_xlim(0, 1)


def _thinned(points: np.ndarray) -> np.ndarray:
    """One point for each cell of a fine grid: half a million look the same and take far longer."""
    if len(points):
        cells = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-300) * (GRID - 1)).astype(int)
        points = points[~pd.Index(cells @ [GRID, 1]).duplicated()]
    return points
