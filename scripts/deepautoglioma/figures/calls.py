"""The main figure of a prediction report: an overview of the calls, or one sample’s result."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key
from deepautoglioma.figures.panel import name_rows
from deepautoglioma.names import percent

NO_CALL = "No call"
MOST_BARS = 5


@style.styled
def overview(table: pd.DataFrame, classes: list[str], threshold: float) -> Figure:
    """Plot the number of calls for each subtype, beside each sample's probability.

    Parameters
    ----------
    table : pandas.DataFrame
        A row for each sample, with `subtype`, `called` ("yes" if it was) and `probability` (NaN if the sample
        could not be judged).
    classes : list of str
        The model's subtypes.
    threshold : float
        The probability that a call needs, drawn as a dashed line.
    """
    colours, called = style.colours(classes), table["called"] == "yes"
    figure, (counts, confidence) = style.new_figure(1, 2, height=1.1 + 0.32 * len(classes), sharey=True)
    sizes = [*table["subtype"][called].value_counts().reindex(list(colours), fill_value=0), (~called).sum()]
    bars = counts.barh(range(len(sizes)), sizes, 0.7, color=[*colours.values(), style.PALE])
    counts.bar_label(bars, padding=2, size=7)
    name_rows(counts, [*style.wrapped_names(colours).values(), NO_CALL], size=8)
    counts.set(xlabel="Samples", xlim=(0, 1.15 * max(sizes)), ylim=(len(sizes) - 0.5, -0.5))
    counts.xaxis.get_major_locator().set_params(integer=True)
    row = np.where(called, pd.Index(list(colours)).get_indexer(table["subtype"]), len(colours))
    jitter = (np.arange(len(table)) * 0.618 + 0.5) % 1 - 0.5  # evenly spread, and the same on every run
    fills = [colours.get(name, style.GREY) for name in table["subtype"]]
    confidence.scatter(table["probability"], row + 0.6 * jitter, 14, fills, linewidths=0, alpha=0.8)
    confidence.axvline(threshold, color=style.GREY, linestyle="--", linewidth=0.8)
    confidence.set(xlim=(0, 1.03), xlabel="Probability of the likeliest subtype")
    return figure


@style.styled
def probabilities_of_one(probabilities: dict[str, float], threshold: float) -> Figure:
    """Plot one sample's probability of each subtype, the likeliest first.

    Parameters
    ----------
    probabilities : dict of str to float
    threshold : float
        The probability that a call needs, drawn as a dashed line.
    """
    colours, names = style.colours(probabilities), style.wrapped_names(probabilities)
    shown = sorted(probabilities, key=lambda name: -probabilities[name])[:MOST_BARS]
    values = [probabilities[name] for name in shown]
    figure, ax = style.new_figure(height=0.15 + 0.32 * len(shown))
    bars = ax.barh(range(len(shown)), values, 0.7, color=[colours[name] for name in shown])
    ax.bar_label(bars, list(map(percent, values)), padding=3, backgroundcolor="white", zorder=1.5)
    ax.axvline(threshold, color=style.GREY, linestyle="--", linewidth=0.8, zorder=1.2)
    name_rows(ax, [names[name] for name in shown], size=8)
    ax.set(xlim=(0, 1.1), xticks=[], ylim=(len(shown) - 0.5, -0.5))
    ax.spines["bottom"].set_visible(False)
    return figure


@style.styled
def survival_of_one(years: np.ndarray, own: np.ndarray, typical: np.ndarray, peer: str) -> Figure:
    """Plot one sample's predicted survival beside that of a patient of average risk.

    Parameters
    ----------
    years, own, typical : arrays of shape (times,)
    peer : str
        Whose curve the typical one is, as in 'training patient'.
    """
    figure, ax = style.new_figure(height=1.45)
    ax.plot(years, 100 * own, color=style.INK)
    ax.plot(years, 100 * typical, color=style.PALE, zorder=1)
    ax.set(xlim=(0, years[-1]), ylim=(0, 102), yticks=[0, 50, 100], xlabel="Years", ylabel="Alive (%)")
    add_key(
        figure, [Entry("This sample", style.INK, "-"), Entry(f"A {peer} of average risk", style.PALE, "-")]
    )
    return figure
