"""The risk score's features, and the survival of its risk groups."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from deepautoglioma.figures import style
from deepautoglioma.figures.survival import kaplan_meier


@style.styled
def features(table: pd.DataFrame) -> Figure:
    """Draw each feature's weight, signed by its direction, beside its stability if there were folds.

    Parameters
    ----------
    table : DataFrame
        Rows of risk-features.tsv.
    """
    stability, place = table["share"].notna().any(), np.arange(len(table))
    figure, axes = style.new_figure(
        1, 1 + stability, height=1 + 0.15 * len(table), sharey=True, squeeze=False
    )
    ax, raises = axes[0, 0], table["correlation"] > 0
    ax.barh(
        place, table["weight"].where(raises, -table["weight"]), color=np.where(raises, style.RED, style.BLUE)
    )
    ax.axvline(0, color=style.INK, linewidth=0.6)
    names = table["feature"] + (" " + table["gene"]).where(table["gene"] != table["feature"], "")
    labels = [
        f"{style.shorten(name, 26)} ({style.shorten(omic, 16)})"
        for name, omic in zip(names, table["omic"], strict=True)
    ]
    ax.set_yticks(place, labels, size=7)
    ax.set(
        xlabel="Share of the score’s variance\nlowers the risk  ←  →  raises it",
        ylim=(len(table) - 0.4, -0.6),
    )
    ax.xaxis.set_major_formatter(lambda share, _: f"{abs(share):.1%}")
    if stability:
        ax = axes[0, 1]
        ax.barh(place, table["same_direction"], color=style.PALE, label="same direction")
        ax.barh(place, table["share"], color=style.ACCENT, label="and among the leading")
        ax.set(xlabel="Refitted models", xlim=(0, 1))
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        figure.legend(loc="outside upper right", ncols=2)
    return figure


@style.styled
def groups(records: pd.DataFrame, names: Sequence[str], design_effect: float) -> Figure:
    """Draw a Kaplan-Meier curve for each of three risk groups.

    Parameters
    ----------
    records : DataFrame
        With `time`, `event` and `risk_group`.
    names : sequence of str
        The groups, from the lowest risk.
    design_effect : float
        What the bands' variance is multiplied by.
    """
    figure, ax = style.new_figure(height=3.6)
    colours = dict(zip(names, style.RISK_COLOURS, strict=True))
    kaplan_meier(ax, records["time"], records["event"], records["risk_group"], colours, design_effect)
    return figure
