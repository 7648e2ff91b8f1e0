"""Methylation-driven genes."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key, class_entries
from deepautoglioma.figures.panel import Panel
from deepautoglioma.names import counted
from deepautoglioma.stats.beta_mixture import Mixtures

PANELS = 6
COLUMNS = 3
BINS = np.linspace(0, 1, 31)


@style.styled
def overview(
    table: pd.DataFrame,
    threshold: float,
    methylation: np.ndarray,
    expression: np.ndarray,
    subtypes: np.ndarray,
    classes: Sequence[str],
) -> Figure:
    """Plot every gene's correlation and beta difference, beside scatter plots of the top genes.

    Parameters
    ----------
    table : pandas.DataFrame
        A row for each gene, the top genes first, with `gene`, `spearman_r`, `beta_gap` and `driver`.
    threshold : float
        The correlation cut-off, drawn as a dotted line.
    methylation, expression : arrays of shape (samples, top genes)
        Promoter betas and log2 expression of the first rows of `table`; at most `PANELS` genes.
    subtypes : array of shape (samples,)
    classes : sequence of str
        All of the subtypes.
    """
    shown = methylation.shape[1]
    figure = style.empty_figure(3.4)
    grid = figure.add_gridspec(2, 4, width_ratios=(2, 1, 1, 1))
    entries = _all_genes(
        figure.add_subplot(grid[:, 0] if shown else grid[:, :], axes_class=Panel), table, threshold
    )
    add_key(figure, entries, class_entries(classes if shown else []))
    colour, marker = style.colours(classes), style.markers(classes)
    for at, gene in enumerate(table.head(shown).itertuples()):
        ax = figure.add_subplot(grid[at // COLUMNS, 1 + at % COLUMNS], axes_class=Panel)
        for name in colour:
            own = subtypes == name
            points = methylation[own, at], expression[own, at]
            ax.scatter(*points, s=5, color=colour[name], marker=marker[name], alpha=0.6, linewidths=0)
        ax.set_title(
            f"{style.shorten(gene.gene, 14)}\nr = {gene.spearman_r:.2f}".replace("= -", "= −"), size=8
        )
        ax.set(xlim=(0, 1), xticks=(0, 0.5, 1))
        _label_edges(ax, at, shown, "Expression (log2)")
    return figure


@style.styled
def states(
    genes: Sequence[str],
    methylation: np.ndarray,
    mixtures: Mixtures,
    subtypes: np.ndarray,
    classes: Sequence[str],
) -> Figure:
    """Draw a histogram of each gene's betas, stacked by subtype, under its fitted mixture components.

    Parameters
    ----------
    genes : sequence of str
    methylation : array of shape (samples, genes)
        Promoter betas, with NaN for missing.
    mixtures : Mixtures
        Fitted to these genes.
    subtypes : array of shape (samples,)
    classes : sequence of str
        All of the subtypes.
    """
    rows = ceil(len(genes) / COLUMNS)
    figure, axes = style.new_figure(rows, COLUMNS, height=0.3 + 1.6 * rows, squeeze=False)
    colour, betas = style.colours(classes), np.linspace(0.01, 0.99, 200)
    densities = np.exp(mixtures.log_density(np.tile(betas, (len(genes), 1))))
    for at, ax in enumerate(axes.flat):
        if at >= len(genes):
            ax.set_axis_off()
            continue
        known = ~np.isnan(methylation[:, at])
        stacks = [methylation[known & (subtypes == name), at] for name in colour]
        tallest = np.max(
            ax.hist(stacks, BINS, stacked=True, histtype="stepfilled", color=list(colour.values()))[0]
        )
        ax.plot(betas, densities[at].T * known.sum() * BINS[1], color=style.INK, linewidth=0.9)
        ax.set_title(f"{style.shorten(genes[at], 18)}: {counted(mixtures.n_states[at], 'state')}", size=8)
        ax.set(xlim=(0, 1), ylim=(0, 1.15 * tallest))
        _label_edges(ax, at, len(genes), "Patients")
    add_key(figure, class_entries(classes))
    return figure


def _label_edges(ax: Axes, at: int, panels: int, ylabel: str) -> None:
    """Only the lowest panel of each column, and the first of each row, names its axis."""
    if at + COLUMNS >= panels:
        ax.set_xlabel("Promoter beta")
    if at % COLUMNS == 0:
        ax.set_ylabel(ylabel)


def _all_genes(ax: Axes, table: pd.DataFrame, threshold: float) -> list[Entry]:
    entries = []
    for driver, colour, name in ((False, style.PALE, "Other genes"), (True, style.ACCENT, "Drivers")):
        own = table[table["driver"] == driver]
        entries.append(Entry(f"{name} ({len(own):,})", colour, "o"))
        ax.plot(own["spearman_r"], own["beta_gap"], "o", color=colour, ms=2.6, mew=0)
    ax.axvline(threshold, color=style.GREY, linestyle=":", linewidth=0.8)
    ax.set(xlim=(-1, 1), xlabel="Spearman’s r with expression", ylabel="Gap in mean beta between subtypes")
    return entries
