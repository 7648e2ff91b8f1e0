"""Figures of the stages that score genes and CpGs."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style

UNITS = {"expression": "Expression (log2)", "methylation": "Methylation (beta)"}
BOXES_PER_OMIC = 3
GRID = 250


@style.styled
def box_plots(
    tests: pd.DataFrame, values: list[np.ndarray], labels: np.ndarray, classes: list[str]
) -> Figure:
    """Draw box plots by subtype: a panel for each feature, and a row of panels for each omic.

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
    omics, colours = list(tests["omic"].unique()), style.colours(classes)
    names = style.wrapped_names(colours)
    height = len(omics) * (1.15 + 0.25 * len(classes))
    figure, axes = style.new_figure(len(omics), BOXES_PER_OMIC, height=height, sharey=True, squeeze=False)
    for ax in axes.flat:
        ax.set_visible(False)
    for test, column, measured in zip(
        tests.itertuples(), tests.groupby("omic").cumcount(), values, strict=True
    ):
        ax = axes[omics.index(test.omic), column]
        boxes = ax.boxplot(
            [measured[(labels == name) & ~np.isnan(measured)] for name in colours],
            orientation="horizontal",
            widths=0.65,
            patch_artist=True,
            manage_ticks=False,
            medianprops={"color": style.INK},
            flierprops={"marker": ".", "markersize": 2, "markeredgecolor": style.GREY},
        )
        for box, colour in zip(boxes["boxes"], colours.values(), strict=True):
            box.set(facecolor=(colour, 0.7), linewidth=0.6)
        ax.set(visible=True, xlabel=UNITS[test.omic], ylim=(len(classes) + 0.5, 0.5))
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
    groups = table.assign(effect=effect).dropna(subset=["p", "effect"]).groupby("omic")
    figure, axes = style.new_figure(1, len(groups), width=1 + 3 * len(groups), squeeze=False)
    for ax, (omic, rows) in zip(axes[0], groups, strict=True):
        rows = rows.assign(height=-np.log10(rows["p"].clip(lower=style.SMALLEST_P)))
        for passed, colour, name in ((False, style.PALE, "Did not pass"), (True, style.RED, "Passed")):
            own = rows[rows["passed"] == passed]
            points = _thinned(own[["effect", "height"]].to_numpy())
            size = 3.5 if len(rows) > 300 else 7
            ax.plot(*points.T, ".", color=colour, ms=size, mew=0, label=f"{name} ({len(own):,})")
        ax.set(xlabel=label, ylabel="−log10 p")
        ax.set_title(str(omic).capitalize(), pad=18)
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.97), ncols=2, markerscale=2, handletextpad=0)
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
    right.scatter(best["methylation"], best["expression"], 9, style.ACCENT, alpha=0.6, linewidths=0)
    right.set(xlabel=UNITS["methylation"], ylabel=UNITS["expression"], title=style.shorten(title, 44))
    return figure


def _thinned(points: np.ndarray) -> np.ndarray:
    """One point for each cell of a fine grid: half a million look the same and take far longer."""
    if len(points):
        cells = ((points - points.min(0)) / (np.ptp(points, axis=0) + 1e-300) * (GRID - 1)).astype(int)
        points = points[~pd.Index(cells @ [GRID, 1]).duplicated()]
    return points
