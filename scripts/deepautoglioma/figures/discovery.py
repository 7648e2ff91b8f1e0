"""Figures of subtypes that were found without outcomes."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.latent import sample_map, stability_strip


@style.styled
def consensus(x: np.ndarray, subtypes: np.ndarray, matrix: np.ndarray, classes: list[str]) -> Figure:
    """Draw the consensus matrix, beside the patients on their first two principal axes.

    Parameters
    ----------
    x : array of shape (patients, axes)
    subtypes : array of shape (patients,)
    matrix : array of shape (patients, patients)
    classes : list of str
    """
    figure, (heat, samples) = style.new_figure(1, 2, height=3.5, width_ratios=[6, 5])
    typical = (matrix * (subtypes[:, None] == subtypes)).sum(1)
    order = np.lexsort((-typical, subtypes))
    image = heat.imshow(matrix[np.ix_(order, order)], "Greys", vmin=0, vmax=1, interpolation="nearest")
    figure.colorbar(image, ax=heat, shrink=0.6, label="Share of subsamples together")
    for name, colour in style.colours(classes).items():
        places = np.flatnonzero(subtypes[order] == name)
        heat.broken_barh([(places[0] - 0.5, len(places))], (-0.05 * len(x), 0.035 * len(x)), color=colour)
    heat.set(title="Consensus matrix", xlabel="Patients", xticks=[], yticks=[])
    heat.set(xlim=(-0.5, len(x) - 0.5), ylim=(len(x) - 0.5, -0.05 * len(x)))
    heat.spines[:].set_visible(False)
    sample_map(samples, x, subtypes, classes)
    samples.set_title("Patients on the principal axes")
    style.class_legend(figure, classes)
    return figure


@style.styled
def evidence(
    choice: pd.DataFrame, overlaps: pd.DataFrame, null: np.ndarray, observed: float, limits: dict[str, float]
) -> Figure:
    """Plot the test against one cloud, each subtype's stability, and the scores of each number of subtypes.

    Parameters
    ----------
    choice : pandas.DataFrame
        With `k`, `stability`, `separation`, `ambiguous` and the boolean `chosen`.
    overlaps : pandas.DataFrame
        Jaccard indices, as subsamples × subtypes.
    null : array of shape (clouds,)
        The deepest valley in each simulated cloud.
    observed : float
        The deepest valley among the patients.
    limits : dict of str to float
        What the `stability` and the `separation` must reach.
    """
    figure, ax = style.new_figure(height=4.6)
    ax.remove()
    rows = figure.add_gridspec(2)
    test, stability = rows[0].subgridspec(1, 2).subplots(squeeze=False)[0]
    test.hist(null, 15, color=style.PALE, label="Simulated clouds")
    test.axvline(observed, color=style.RED, label="These patients")
    test.set(xlabel="Deepest valley (z)", ylabel="Clouds", title="Groups, or one cloud?")
    test.legend()
    stability_strip(stability, overlaps)
    titles = {
        "stability": "Lowest stability",
        "separation": "Shallowest valley (z)",
        "ambiguous": "Share of ambiguous pairs",
    }
    panels = rows[1].subgridspec(1, len(titles)).subplots(squeeze=False)[0]
    for panel, (score, title) in zip(panels, titles.items(), strict=True):
        _by_k(panel, choice, score, title)
        if score in limits:
            panel.axhline(limits[score], color=style.GREY, linestyle="--", linewidth=0.8)
    return figure


def _by_k(ax: Axes, choice: pd.DataFrame, score: str, title: str) -> None:
    chosen = choice[choice["chosen"]]
    ax.plot(choice["k"], choice[score], ".-", color=style.ACCENT)
    ax.plot(chosen["k"], chosen[score], "o", color=style.INK, markersize=10, fillstyle="none", clip_on=False)
    ax.set(xlabel="Number of subtypes", ylabel=title, xticks=choice["k"])
    ax.margins(0.1)
