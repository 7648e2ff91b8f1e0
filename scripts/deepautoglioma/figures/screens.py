"""Figures of the stages that score features."""

from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cbook import boxplot_stats
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.callouts import name_points
from deepautoglioma.figures.labels import feature_label, p_value
from deepautoglioma.figures.panel import lay_out, name_rows
from deepautoglioma.omic_kinds import EXPRESSION, METHYLATION, Scale, in_order, kind_of

UNITS = {Scale.LOG2: " (log2)", Scale.BETA: " (beta)", Scale.BINARY: " (share present)", Scale.AS_GIVEN: ""}
COLUMNS = 3
GRID = 250
MOST_NAMED = 10


@style.styled
def box_plots(
    tests: pd.DataFrame, values: list[np.ndarray], labels: np.ndarray, classes: list[str]
) -> Figure:
    """Draw each feature by subtype: box plots or, for an omic of 0 and 1, the share of patients with a 1.

    Parameters
    ----------
    tests : pandas.DataFrame
        Each feature's `omic`, name (`feature`), `gene`, most distinct `subtype` and `fdr`.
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
        ax.set(xlabel=_axis_label(test.omic), ylim=(len(classes) - 0.5, -0.5))
        name_rows(ax, names.values() if ax.get_subplotspec().is_first_col() else [])
        ax.axhspan(*list(colours).index(test.subtype) + np.array([-0.5, 0.5]), color=style.SHADE, zorder=0)
        ax.set_title(f"{feature_label(test.feature, test.gene, 26)}\nFDR {p_value(test.fdr)}", size=8)
    return figure


@style.styled
def volcano(table: pd.DataFrame, effect: pd.Series, label: str) -> Figure:
    """Draw a volcano plot for each omic, and name the strongest features that passed, up and down.

    Parameters
    ----------
    table : pandas.DataFrame
        A row for each feature, the strongest first, with `feature`, `gene`, `omic`, `p` and the boolean
        `passed`.
    effect : pandas.Series
        Effect sizes, with the index of `table`.
    label : str
        The effect's name, for the x axis.
    """
    table = (
        table[["feature", "gene", "omic", "p", "passed"]].assign(effect=effect).dropna(subset=["p", "effect"])
    )
    table["height"] = -np.log10(table["p"].clip(lower=style.SMALLEST_P))
    by_omic = dict(list(table.groupby("omic")))
    columns = 2 if len(by_omic) == 4 else min(len(by_omic), COLUMNS)
    lines, width = ceil(len(by_omic) / columns), min(1.5 + 3 * columns, style.WIDTH)
    figure, axes = style.new_figure(lines, columns, width=width, height=0.8 + 2.2 * lines, squeeze=False)
    for ax in axes.flat[len(by_omic) :]:
        ax.set_visible(False)
    clouds = {}
    for ax, omic in zip(axes.flat, in_order(by_omic), strict=False):
        rows = by_omic[omic]
        clouds[ax] = rows[rows["passed"]], _cloud(ax, rows)
        ax.set_title(f"{style.shorten(omic)}\n{rows['passed'].sum():,} of {len(rows):,} passed", size=8)
        ax.set(xlabel=label, ylabel="−log10 p" if ax.get_subplotspec().is_first_col() else "")
        ax.set_ylim(0, 1.2 * max(rows["height"].max(), 1))
    lay_out(figure)
    for ax, (passed, points) in clouds.items():
        top = passed.groupby(passed["effect"].to_numpy() > 0).head(MOST_NAMED // max(2, columns))
        names = [feature_label(row.feature, row.gene, 24) for row in top.itertuples()]
        name_points(ax, names, top[["effect", "height"]].to_numpy(), points)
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
    left.hist(
        correlations[~np.isnan(correlations)],
        np.linspace(-1, 1, 41),
        histtype="stepfilled",
        color=style.ACCENT,
    )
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
    boxes = pd.DataFrame(boxplot_stats(groups))  # Axes.boxplot makes seven artists of each box
    rows, outliers = np.arange(len(groups)), boxes["fliers"]
    ax.hlines(
        np.r_[rows, rows],
        [*boxes["whislo"], *boxes["q3"]],
        [*boxes["q1"], *boxes["whishi"]],
        style.INK,
        lw=0.8,
    )
    fills = [(colour, 0.7) for colour in colours]
    ax.barh(rows, boxes["iqr"], 0.65, boxes["q1"], color=fills, edgecolor=style.INK, linewidth=0.6)
    ax.vlines(boxes["med"], rows - 0.325, rows + 0.325, style.INK, lw=1)
    ax.plot(np.concatenate(outliers), rows.repeat(outliers.map(len)), ".", color=style.GREY, markersize=2)
    ax.use_sticky_edges = False


def _shares(ax: Axes, groups: list[np.ndarray], colours: list[str]) -> None:
    shares = [pd.Series(group).mean() for group in groups]
    ax.barh(range(len(groups)), shares, 0.65, color=colours, alpha=0.7)
    ax.set_xlim(0, 1)


def _cloud(ax: Axes, rows: pd.DataFrame) -> np.ndarray:
    """Draw the features of one volcano, and return the points that were drawn."""
    clouds = [
        _thinned(rows.loc[rows["passed"] == passed, ["effect", "height"]].to_numpy())
        for passed in (False, True)
    ]
    for points, colour in zip(clouds, (style.PALE, style.RED), strict=True):
        ax.plot(*points.T, ".", color=colour, ms=3.5 if len(rows) > 300 else 7, mew=0)
    return np.concatenate(clouds)


def _thinned(points: np.ndarray) -> np.ndarray:
    """One point for each cell of a fine grid: half a million look the same and take far longer."""
    if len(points):
        cells = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-300) * (GRID - 1)).astype(int)
        points = points[~pd.Index(cells @ [GRID, 1]).duplicated()]
    return points
