"""Predicted against observed survival."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key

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
    figure, axes = style.new_figure(1, len(times), height=2, sharey=True, squeeze=False)
    colours = dict(zip(table["group"].unique(), (style.INK, *style.RISK_COLOURS), strict=False))
    markers = {group: "s" if group == EVERYONE else "o" for group in colours}
    for ax, (years, rows) in zip(axes[0], times, strict=True):
        ax.plot([0, 1], [0, 1], color=style.PALE, linewidth=0.8)
        ax.vlines(rows["predicted"], rows["low"], rows["high"], rows["group"].map(colours))
        for row in rows.itertuples():
            ax.plot(row.predicted, row.observed, markers[row.group], color=colours[row.group], ms=4)
        limits = (-0.03, 1.03)
        ax.set(title=f"Year {years:g}", xlabel="Predicted alive", xlim=limits, ylim=limits, aspect="equal")
        ax.xaxis.set_major_formatter(PercentFormatter(1))
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    axes[0, 0].set_ylabel("Observed alive")
    add_key(figure, [Entry(group, colours[group], markers[group]) for group in colours])
    return figure
