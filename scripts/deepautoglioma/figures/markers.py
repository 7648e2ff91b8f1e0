"""A heat map of the features that matter most to a classifier."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from deepautoglioma.figures import style

LIMIT = 2.5


@style.styled
def heat_map(scores: dict[str, pd.DataFrame], subtypes: np.ndarray, classes: list[str]) -> Figure:
    """Draw a heat map of marker features for each omic, with the samples grouped by subtype.

    Parameters
    ----------
    scores : dict of str to pandas.DataFrame
        By omic, z scores as features × samples.
    subtypes : array of shape (samples,)
    classes : list of str
        All of the subtypes.
    """
    colours = style.colours(classes)
    place = pd.Index(list(colours)).get_indexer(subtypes)
    order, sizes = np.argsort(place, kind="stable"), [len(table) for table in scores.values()]
    height = 0.9 + 0.18 * len(sizes) + 0.125 * sum(sizes) + 0.06 * len(classes)
    figure, (band, *axes) = style.new_figure(len(sizes) + 1, height=height, height_ratios=[1, *sizes])
    band.imshow(
        np.array([[to_rgb(colours[name]) for name in subtypes[order]]]),
        aspect="auto",
        interpolation="nearest",
    )
    band.set_yticks([0], ["Subtype"], size=7)
    palette = colormaps[style.DIVERGING].with_extremes(bad=style.PALE)
    for ax, (omic, table) in zip(axes, scores.items(), strict=True):
        values = table.to_numpy()[:, order]
        image = ax.imshow(values, palette, aspect="auto", interpolation="nearest", vmin=-LIMIT, vmax=LIMIT)
        ax.set_yticks(range(len(table)), [style.shorten(name, 22) for name in table.index], size=7)
        ax.set_title(omic, loc="left", size=7, pad=2, weight="bold")
        for edge in np.flatnonzero(np.diff(place[order])):
            ax.axvline(edge + 0.5, color=style.INK, linewidth=0.6)
    for ax in (band, *axes):
        ax.spines[:].set_visible(False)
        ax.tick_params(length=0, labelbottom=False)
    axes[-1].set_xlabel(f"{len(order):,} training samples")
    figure.colorbar(image, ax=axes, shrink=0.6, aspect=25, pad=0.02, extend="both", label="SD from the mean")
    style.class_legend(figure, classes)
    return figure
