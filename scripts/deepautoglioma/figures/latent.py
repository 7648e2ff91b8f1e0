"""Figures of the latent space and of the subtypes found in it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.stats.axes import principal_axes


@style.styled
def encoding(latent: np.ndarray, labels: np.ndarray, loss: np.ndarray, error: dict[str, float]) -> Figure:
    """Plot the samples in the latent space, with the training loss and the reconstruction errors.

    Parameters
    ----------
    latent : array of shape (samples, latent features)
    labels : array of shape (samples,)
        Subtypes, with NaN for unknown.
    loss : array of shape (epochs,)
        Empty unless a network was trained.
    error : dict of str to float
        The reconstruction error of each omic.
    """
    classes = list(pd.Series(labels).dropna().unique())
    figure, ax = style.new_figure(height=3.5 + 0.09 * len(classes))
    ax.remove()
    layout = "ML;ME" if len(loss) else "M.;ME"
    axes = figure.subplot_mosaic(layout, width_ratios=[3, 2], height_ratios=[2, 1])
    _sample_map(axes["M"], latent, labels, classes)
    if len(loss):
        axes["L"].plot(np.arange(1, len(loss) + 1), loss, ".-" if len(loss) < 30 else "-", color=style.ACCENT)
        axes["L"].set(xlabel="Epoch", ylabel="Training loss")
        axes["L"].locator_params("x", integer=True)
    shares = list(error.values())
    bars = axes["E"].barh([omic.capitalize() for omic in error], shares, 0.6, color=style.ACCENT)
    axes["E"].bar_label(bars, [f"{share:.2f}" for share in shares], padding=2)
    axes["E"].set(xlabel="Reconstruction error", xlim=(0, max(1, 1.2 * max(shares))))
    axes["E"].invert_yaxis()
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
    _sample_map(samples, x, subtypes, list(colours))
    for place, (name, colour) in enumerate(colours.items()):
        across = place + np.linspace(-0.25, 0.25, len(overlaps))
        stability.scatter(across, overlaps[name], 6, colour, linewidths=0, clip_on=False)
        stability.hlines(overlaps[name].mean(), place - 0.35, place + 0.35, style.INK, clip_on=False)
    stability.set_xticks(range(len(colours)), list(colours))
    stability.set(ylim=(0, 1), ylabel="Jaccard overlap", title="Stability under resampling")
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


def _sample_map(ax: Axes, x: np.ndarray, labels: np.ndarray, classes: list[str]) -> None:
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
