"""The risk score's features."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key
from deepautoglioma.figures.labels import feature_label
from deepautoglioma.figures.panel import name_rows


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
        1, 1 + stability, height=0.7 + 0.15 * len(table), sharey=True, squeeze=False
    )
    ax, raises = axes[0, 0], table["correlation"] > 0
    ax.barh(
        place, table["weight"].where(raises, -table["weight"]), color=np.where(raises, style.RED, style.BLUE)
    )
    ax.axvline(0, color=style.INK, linewidth=0.6)
    names = [feature_label(row.feature, row.gene) for row in table.itertuples()]
    name_rows(
        ax, [f"{name}, {style.shorten(omic, 16)}" for name, omic in zip(names, table["omic"], strict=True)]
    )
    ax.set(
        xlabel="Share of the score’s variance\nlowers the risk  ←  →  raises it",
        ylim=(len(table) - 0.4, -0.6),
    )
    ax.xaxis.set_major_formatter(lambda share, _: f"{abs(share):.1%}")
    if stability:
        ax = axes[0, 1]
        ax.barh(place, table["same_direction"], color=style.PALE)
        ax.barh(place, table["share"], color=style.ACCENT)
        ax.set(xlabel="Refitted models", xlim=(0, 1))
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        add_key(figure, [Entry("same direction", style.PALE), Entry("and among the leading", style.ACCENT)])
    return figure
