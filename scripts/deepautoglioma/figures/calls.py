"""An overview of the calls for new samples."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style

NO_CALL = "No call"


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
    counts.bar_label(bars, padding=2)
    counts.set_yticks(range(len(sizes)), [*style.wrapped_names(colours).values(), NO_CALL])
    counts.set(xlabel="Samples", xlim=(0, 1.15 * max(sizes)), ylim=(len(sizes) - 0.5, -0.5))
    counts.xaxis.get_major_locator().set_params(integer=True)
    row = np.where(called, pd.Index(list(colours)).get_indexer(table["subtype"]), len(colours))
    jitter = (np.arange(len(table)) * 0.618 + 0.5) % 1 - 0.5  # evenly spread, and the same on every run
    fills = [colours.get(name, style.GREY) for name in table["subtype"]]
    confidence.scatter(table["probability"], row + 0.6 * jitter, 14, fills, linewidths=0, alpha=0.8)
    confidence.axvline(threshold, color=style.GREY, linestyle="--", linewidth=0.8)
    confidence.set(xlim=(0, 1.03), xlabel="Probability of the likeliest subtype")
    return figure
