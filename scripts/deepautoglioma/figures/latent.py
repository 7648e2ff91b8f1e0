"""Figures of the latent space and of the subtypes found in it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import add_key, class_entries
from deepautoglioma.figures.panel import Panel, name_columns, name_rows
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
    panels = {"Reconstruction error": error} | ({"Learnt weight": weights} if weights else {})
    figure, ((samples, *training), row) = style.new_rows(
        (3, [3, 2] if len(loss) else [1]), (0.5 + 0.2 * len(error), [1] * len(panels))
    )
    sample_map(samples, latent, labels, classes)
    for ax in training:
        ax.plot(np.arange(1, len(loss) + 1), loss, ".-" if len(loss) < 30 else "-", color=style.ACCENT)
        ax.set(xlabel="Epoch", ylabel="Training loss")
        ax.locator_params("x", integer=True)
    for ax, (title, by_omic) in zip(row, panels.items(), strict=True):
        values = [by_omic[omic] for omic in error]
        name_rows(ax, style.short_names(error, 22).values() if ax is row[0] else [], size=8)
        bars = ax.barh(range(len(values)), values, 0.6, color=style.ACCENT)
        ax.bar_label(bars, [f"{value:.2f}" for value in values], padding=2, size=7)
        ax.set(xlabel=title, xlim=(0, max(1, 1.2 * max(values))), ylim=(len(error) - 0.5, -0.5))
    if classes:
        add_key(figure, class_entries(classes))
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
    figure, ((samples, stability), scores) = style.new_figure(2, 2, height=4.8, height_ratios=[3, 2])
    colours = style.colours(overlaps.columns)
    sample_map(samples, x, subtypes, list(colours))
    stability_strip(stability, overlaps)
    score_by_k(scores[0], choice, "silhouette", "Silhouette")
    score_by_k(scores[1], choice, "calinski_harabasz", "Calinski-Harabasz")
    add_key(figure, class_entries(colours))
    return figure


@style.styled
def score_by_k(ax: Axes, choice: pd.DataFrame, score: str, title: str) -> None:
    """Plot a score against the number of subtypes, and ring the number that was chosen.

    Parameters
    ----------
    ax : Axes
    choice : pandas.DataFrame
        With `k` and the boolean `chosen`.
    score : str
        Another of its columns.
    title : str
        The score's name, for the axis.
    """
    chosen = choice[choice["chosen"]]
    ax.plot(choice["k"], choice[score], ".-", color=style.ACCENT)
    ax.plot(chosen["k"], chosen[score], "o", color=style.INK, markersize=10, fillstyle="none")
    ax.set(xlabel="Number of subtypes", ylabel=title, xticks=choice["k"])
    ax.margins(0.12)


@style.styled
def stability_strip(ax: Panel, overlaps: pd.DataFrame) -> None:
    """Draw each subtype's Jaccard indices and their mean.

    Parameters
    ----------
    ax : Panel
    overlaps : pandas.DataFrame
        Resamples × subtypes.
    """
    colours = style.colours(overlaps.columns)
    for place, (name, colour) in enumerate(colours.items()):
        across = place + np.linspace(-0.25, 0.25, len(overlaps))
        ax.scatter(across, overlaps[name], 6, colour, linewidths=0, clip_on=False)
        ax.hlines(overlaps[name].mean(), place - 0.35, place + 0.35, style.INK, clip_on=False)
    name_columns(ax, colours)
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
