"""What each omic adds to a model."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.panel import name_rows


@style.styled
def contributions(table: pd.DataFrame, metric: str) -> Figure:
    """Plot each omic's weight, the score from it alone, and the gain from having it.

    Parameters
    ----------
    table : pandas.DataFrame
        A row for each `omic`. `alone` and `gain` each come with their `_low` and `_high`. `weight`,
        `weight_min` and `weight_max` are optional.
    metric : str
        The score's name, for the axes.
    """
    weighted = "weight" in table
    figure, axes = style.new_figure(1, 2 + weighted, height=0.8 + 0.28 * len(table), sharey=True)
    *_, alone, gain = axes
    if weighted:
        _ranges(axes[0], table, "weight", "weight_min", "weight_max")
        axes[0].set(xlabel="Learnt weight", xlim=(-0.05, 1.05))
    _ranges(alone, table, "alone", "alone_low", "alone_high")
    alone.set_xlabel(f"{metric},\ngiven this omic alone")
    gain.axvline(0, color=style.PALE, linestyle="--")
    _ranges(gain, table, "gain", "gain_low", "gain_high")
    gain.set_xlabel("Gain from having it\nbeside the others")
    name_rows(axes[0], style.short_names(table["omic"], 22).values(), size=8)
    axes[0].set_ylim(len(table) - 0.5, -0.5)
    for ax in axes:
        ax.locator_params("x", nbins=4)
    return figure


def _ranges(ax: Axes, table: pd.DataFrame, value: str, low: str, high: str) -> None:
    ax.hlines(range(len(table)), table[low], table[high], color=style.ACCENT)
    ax.plot(table[value], range(len(table)), "o", color=style.ACCENT, markersize=4)
