"""Figures of subtypes that were found without outcomes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key, class_entries, ramp_entries
from deepautoglioma.figures.latent import sample_map, score_by_k, stability_strip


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
    figure, (heat, samples) = style.new_figure(1, 2, height=3.4)
    typical = (matrix * (subtypes[:, None] == subtypes)).sum(1)
    order = np.lexsort((-typical, subtypes))
    heat.imshow(matrix[np.ix_(order, order)], "Greys", vmin=0, vmax=1, interpolation="none", aspect="auto")
    for name, colour in style.colours(classes).items():
        places = np.flatnonzero(subtypes[order] == name)
        heat.broken_barh([(places[0] - 0.5, len(places))], (-0.05 * len(x), 0.035 * len(x)), color=colour)
    heat.set(title="Consensus matrix", xlabel="Patients", xticks=[], yticks=[])
    heat.set(xlim=(-0.5, len(x) - 0.5), ylim=(len(x) - 0.5, -0.05 * len(x)))
    heat.spines[:].set_visible(False)
    sample_map(samples, x, subtypes, classes)
    samples.set_title("Patients on the principal axes")
    add_key(figure, class_entries(classes), ramp_entries("Share of subsamples together", "Greys", "0", "1"))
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
    figure, ((test, stability), panels) = style.new_rows((2.4, [1, 1]), (2.1, [1, 1, 1]))
    test.hist(null, 15, histtype="stepfilled", color=style.PALE)
    test.axvline(observed, color=style.RED)
    test.set(xlabel="Deepest valley (z)", ylabel="Clouds", title="Groups, or one cloud?")
    stability_strip(stability, overlaps)
    titles = {
        "stability": "Lowest stability",
        "separation": "Shallowest valley (z)",
        "ambiguous": "Share of ambiguous pairs",
    }
    for panel, (score, title) in zip(panels, titles.items(), strict=True):
        score_by_k(panel, choice, score, title)
        if score in limits:
            panel.axhline(limits[score], color=style.GREY, linestyle="--", linewidth=0.8)
    add_key(figure, [Entry("Simulated clouds", style.PALE), Entry("These patients", style.RED, "|")])
    return figure
