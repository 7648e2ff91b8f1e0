"""The samples before and after batch correction."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import add_key, class_entries
from deepautoglioma.names import capitalised

MOST_BATCHES = 10
OTHERS, UNKNOWN = "other batches", "no batch"


@style.styled
def before_and_after(omic: str, planes: dict[str, np.ndarray], batch: pd.Series) -> Figure:
    """Draw one omic's samples on two principal components, coloured by batch.

    Parameters
    ----------
    omic : str
    planes : dict of str to array of shape (samples, 2)
        A panel for each, by its title.
    batch : Series
        Each sample's batch; NaN if unknown. Only the largest get colours of their own.
    """
    sizes = batch.value_counts()
    shown = sizes.index[: MOST_BATCHES if len(sizes) <= MOST_BATCHES else MOST_BATCHES - 2]
    groups = batch.where(batch.isin(shown) | batch.isna(), OTHERS).fillna(UNKNOWN)
    colours, markers = style.colours(groups), style.markers(groups)
    figure, axes = style.new_figure(1, len(planes), height=3.1)
    for ax, (title, plane) in zip(axes, planes.items(), strict=True):
        for name in groups.value_counts().index:  # small batches go on top
            x, y = plane[(groups == name).to_numpy()].T
            ax.scatter(x, y, s=9, color=colours[name], marker=markers[name], alpha=0.7, linewidths=0)
        ax.set(title=f"{style.shorten(capitalised(omic), 24)}: {title}", xlabel="PC 1", ylabel="PC 2")
    add_key(figure, class_entries(groups))
    return figure
