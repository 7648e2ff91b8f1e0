"""Figures of the latent space and of the subtypes found in it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.stats.axes import principal_axes


@style.styled
def encoding(
    latent: np.ndarray,
    labels: np.ndarray,
    loss: np.ndarray,
    error: dict[str, float],
    weights: dict[str, float],
) -> Figure:
    """Plot the samples in the latent space, with the training loss and each omic's error and weight.

    Parameters
    ----------
    latent : array of shape (samples, latent features)
    labels : array of shape (samples,)
        Subtypes, with NaN for unknown.
    loss : array of shape (epochs,)
        Empty unless a network was trained.
    error : dict of str to float
        The reconstruction error of each omic.
    weights : dict of str to float
        The weight of each omic; empty to draw none.
    """
    classes = list(pd.Series(labels).dropna().unique())
    bars_height = 0.5 + 0.2 * max(3, len(error))  # with less, the axis labels leave the bars no room
    figure, ax = style.new_figure(height=3.1 + bars_height + 0.09 * len(classes))
    ax.remove()
    grid = figure.add_gridspec(2, height_ratios=[3.1, bars_height - 0.4])
    samples, training = grid[0].subgridspec(1, 2, width_ratios=[3, 2]).subplots(squeeze=False)[0]
    training.set_visible(len(loss) > 0)
    sample_map(samples, latent, labels, classes)
    if len(loss):
        training.plot(np.arange(1, len(loss) + 1), loss, ".-" if len(loss) < 30 else "-", color=style.ACCENT)
        training.set(xlabel="Epoch", ylabel="Training loss")
        training.locator_params("x", integer=True)
    panels = {"Reconstruction error": error} | ({"Learnt weight": weights} if weights else {})
    row = grid[1].subgridspec(1, len(panels)).subplots(sharey=True, squeeze=False)[0]
    for ax, (title, by_omic) in zip(row, panels.items(), strict=True):
        values = [by_omic[omic] for omic in error]
        bars = ax.barh(list(style.short_names(error, 22).values()), values, 0.6, color=style.ACCENT)
        ax.bar_label(bars, [f"{value:.2f}" for value in values], padding=2)
        ax.set(xlabel=title, xlim=(0, max(1, 1.2 * max(values))), ylim=(len(error) - 0.5, -0.5))
    if classes:
        style.class_legend(figure, classes)
    return figure


@style.styled
def clustering(x: np.ndarray, subtypes: np.ndarray, choice: pd.DataFrame, overlaps: pd.DataFrame) -> Figure:
    """Plot the clusters, their stability, and the scores of each number of clusters that was tried.

    Parameters
    ----------
    x : array of shape (samples, latent features)
    subtypes : array of shape (samples,)
        Each sample's cluster.
    choice : pandas.DataFrame
        With `k`, `silhouette`, `calinski_harabasz` and the boolean `chosen`.
    overlaps : pandas.DataFrame
        Jaccard indices, as resamples × subtypes.
    """
    figure, ((samples, stability), scores) = style.new_figure(2, 2, height=5, height_ratios=[3, 2])
    colours = style.colours(overlaps.columns)
    sample_map(samples, x, subtypes, list(colours))
    stability_strip(stability, overlaps)
    chosen = choice[choice["chosen"]]
    for ax, score, name in zip(
        scores, ("silhouette", "calinski_harabasz"), ("Silhouette", "Calinski-Harabasz"), strict=True
    ):
        ax.plot(choice["k"], choice[score], ".-", color=style.ACCENT)
        ax.plot(
            chosen["k"], chosen[score], "o", color=style.INK, markersize=10, fillstyle="none", clip_on=False
        )
        ax.set(xlabel="Number of subtypes", ylabel=name, xticks=choice["k"])
        ax.margins(0.1)
    style.class_legend(figure, colours)
    return figure


@style.styled
def stability_strip(ax: Axes, overlaps: pd.DataFrame) -> None:
    """Draw each subtype's Jaccard indices and their mean.

    Parameters
    ----------
    ax : Axes
    overlaps : pandas.DataFrame
        Resamples × subtypes.
    """
    colours = style.colours(overlaps.columns)
    for place, (name, colour) in enumerate(colours.items()):
        across = place + np.linspace(-0.25, 0.25, len(overlaps))
        ax.scatter(across, overlaps[name], 6, colour, linewidths=0, clip_on=False)
        ax.hlines(overlaps[name].mean(), place - 0.35, place + 0.35, style.INK, clip_on=False)
    ax.set_xticks(range(len(colours)), list(colours))
    ax.set(ylim=(0, 1), ylabel="Jaccard overlap", title="Stability under resampling")


@style.styled
def sample_map(ax: Axes, x: np.ndarray, labels: np.ndarray, classes: list[str]) -> None:
    """Draw samples on their first two principal axes.

    Parameters
    ----------
    ax : Axes
    x : array of shape (samples, features)
    labels : array of shape (samples,)
        Subtypes, with NaN for unknown.
    classes : list of str
    """
    x = x - x.mean(0)
    if x.shape[1] > 1:
        scores = x @ principal_axes(x, 2)
        shares = scores.var(0) / (x.var(0).sum() + 1e-30)
        ax.set(xlabel=f"Component 1 ({shares[0]:.0%} of variance)", ylabel=f"Component 2 ({shares[1]:.0%})")
    else:
        scores = np.column_stack([x, np.arange(len(x))])
        ax.set(xlabel="The one latent feature used", ylabel="Sample")
    dots = {"s": np.clip(3000 / len(x), 5, 18), "linewidths": 0, "alpha": 0.8}
    ax.scatter(*scores[pd.isna(labels)].T, color=style.PALE if classes else style.ACCENT, **dots)
    markers = style.markers(classes)
    for name, colour in style.colours(classes).items():
        ax.scatter(*scores[labels == name].T, color=colour, marker=markers[name], **dots)
    ax.set_title("Samples in the latent space")
