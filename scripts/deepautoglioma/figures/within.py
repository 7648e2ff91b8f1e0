"""What a model finds inside each known class."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.latent import sample_map
from deepautoglioma.figures.panel import name_rows

PANELS_ACROSS = 3


@style.styled
def scores_by_class(table: pd.DataFrame) -> Figure:
    """Plot each class's held-out C-indices with their intervals.

    Parameters
    ----------
    table : pandas.DataFrame
        From `biology.within.survival_within`.
    """
    titles = {"risk": "Risk score", "subtypes": "Survival subtypes"}
    figure, panels = style.new_figure(1, 2, height=1.1 + 0.35 * len(table), sharey=True)
    places = np.arange(len(table))
    for ax, (score, title) in zip(panels, titles.items(), strict=True):
        ax.axvline(0.5, color=style.GREY, linestyle="--", linewidth=0.8)
        ax.hlines(places, table[f"{score}_low"], table[f"{score}_high"], color=style.ACCENT)
        ax.plot(table[score], places, "o", color=style.ACCENT)
        ax.set(title=title, xlabel="Held-out C-index", xlim=(0, 1), ylim=(len(table) - 0.5, -0.5))
    names = style.short_names(table["class"]).values()
    name_rows(panels[0], [f"{a} ({b} died)" for a, b in zip(names, table["deaths"], strict=True)], size=8)
    return figure


@style.styled
def maps_by_class(found: dict[str, tuple[np.ndarray, np.ndarray]]) -> Figure:
    """Draw each class's patients on that class's own principal axes.

    Parameters
    ----------
    found : dict
        By class, the patients × axes, and each patient's subtype (NaN if the class has none).
    """
    across = min(PANELS_ACROSS, len(found))
    figure, panels = style.new_figure(-(-len(found) // across), across, squeeze=False)
    for ax in panels.flat[len(found) :]:
        ax.remove()
    for ax, (name, (x, subtypes)) in zip(panels.flat, found.items(), strict=False):
        sample_map(ax, x, subtypes, list(pd.Series(subtypes).dropna().unique()))
        ax.set_title(style.shorten(name))
    return figure
