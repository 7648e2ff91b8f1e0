"""Predicted against observed survival."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from deepautoglioma.figures import style

EVERYONE = "all patients"
MOST_PANELS = 4


@style.styled
def predicted_and_observed(table: pd.DataFrame) -> Figure:
    """Plot observed against predicted survival, in a panel for each of the first four times.

    Parameters
    ----------
    table : DataFrame
        With `years`, `group`, `predicted`, `observed`, `low` and `high`.
    """
    times = list(table.groupby("years"))[:MOST_PANELS]
    figure, axes = style.new_figure(1, len(times), height=2.2, sharey=True, squeeze=False)
    colours = dict(zip(table["group"].unique(), (style.INK, *style.RISK_COLOURS), strict=False))
    for ax, (years, rows) in zip(axes[0], times, strict=True):
        ax.plot([0, 1], [0, 1], color=style.PALE, linewidth=0.8)
        for row in rows.itertuples():
            errors = np.nan_to_num([[row.observed - row.low], [row.high - row.observed]]).clip(0)
            marker, colour = "s" if row.group == EVERYONE else "o", colours[row.group]
            ax.errorbar(row.predicted, row.observed, errors, fmt=marker, color=colour, ms=4, label=row.group)
        limits = (-0.03, 1.03)
        ax.set(title=f"Year {years:g}", xlabel="Predicted alive", xlim=limits, ylim=limits, aspect="equal")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    axes[0, 0].set_ylabel("Observed alive")
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=len(colours))
    return figure
