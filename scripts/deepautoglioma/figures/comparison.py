"""The user's model beside the baselines and its own variants."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.labels import p_value
from deepautoglioma.figures.panel import name_rows, note_rows


@style.styled
def comparison(scores: pd.DataFrame, gaps: pd.DataFrame, titles: Mapping[str, str], metric: str) -> Figure:
    """Plot each model's score in every fold, beside its difference from the user's model.

    Parameters
    ----------
    scores : pandas.DataFrame
        Folds × models, the user's model first.
    gaps : pandas.DataFrame
        Indexed by the other models, with `difference`, `difference_low`, `difference_high` and `p`.
    titles : mapping of str to str
        Each model's label.
    metric : str
        The score's name, for the axis.
    """
    places = np.arange(scores.shape[1])
    figure, (left, right) = style.new_figure(1, 2, height=0.9 + 0.3 * len(places), sharey=True)
    for place, (_, folds) in zip(places, scores.items(), strict=True):
        left.plot(folds, place + np.linspace(-0.18, 0.18, len(folds)), ".", color=style.PALE, markersize=4)
    left.plot(scores.mean(), places, "D", color=style.ACCENT, markersize=5)
    name_rows(left, [style.shorten(titles[model], 44) for model in scores], size=8)[0].set_fontweight("bold")
    left.set(xlabel=f"{metric} in each fold, and the mean", ylim=(len(places) - 0.5, -0.5))
    gaps = gaps.reindex(scores.columns)
    right.axvline(0, color=style.PALE, linestyle="--")
    right.hlines(places, gaps["difference_low"], gaps["difference_high"], color=style.ACCENT)
    right.plot(gaps["difference"], places, "o", color=style.ACCENT, markersize=4)
    right.set_xlabel("Lead of your model, with 95% interval")
    note_rows(right, [f"p {p_value(p)}" if pd.notna(p) else "" for p in gaps["p"]])
    return figure
