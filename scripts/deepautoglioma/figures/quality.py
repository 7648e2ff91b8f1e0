"""The quality figure of a prepared cohort."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from deepautoglioma.cohort import DAYS_PER_UNIT, Cohort
from deepautoglioma.figures import style
from deepautoglioma.qc import Agreement, Overview
from deepautoglioma.result import Picture

MOST_NAMED = 4


@style.styled
def quality_picture(cohort: Cohort, overviews: dict[str, Overview], agreement: Agreement | None) -> Picture:
    """Draw the quality checks: a row of panels for each omic, and one for the cohort as a whole.

    Parameters
    ----------
    cohort : Cohort
    overviews : dict of str to Overview
        By omic, from `qc.overview`.
    agreement : Agreement or None
        From `qc.agreement`; None if the omics could not be compared.
    """
    labels = cohort.samples.get("label")
    figure, axes = style.new_figure(len(overviews) + 1, 2, height=0.4 + 2.3 * (len(overviews) + 1))
    for (omic, overview), (left, right) in zip(overviews.items(), axes, strict=False):
        names = cohort.samples.index[overview.samples]
        groups = None if labels is None else labels.iloc[overview.samples]
        _principal_plane(left, overview, groups, sorted(set(labels)) if labels is not None else [])
        left.set_title(f"{omic.capitalize()}: {len(names):,} samples")
        _flagged_histogram(right, overview.neighbour_correlation, overview.outlier, names)
        right.set(title=f"{omic.capitalize()}: outliers", xlabel="Correlation with the most similar samples")
    left, right = axes[-1]
    if labels is None:
        _follow_up(left, cohort.samples)
    else:
        _class_sizes(left, labels, cohort.complete)
        style.class_legend(figure, set(labels))
    right.set_title("Do the two omics agree?")
    if agreement is None:
        right.set_axis_off()
        why = (
            "only one omic was given"
            if len(overviews) == 1
            else "too few samples, or the\nomics share too little"
        )
        right.text(0.5, 0.5, f"Not checked: {why}", ha="center", va="center", color=style.GREY)
    else:
        _flagged_histogram(
            right, agreement.distance, agreement.mismatch, cohort.samples.index[agreement.samples]
        )
        right.set_xlabel("Distance between a sample's omics (typical: 1)")
    caption = (
        "Quality of the cohort. Left: the samples on each omic's first two principal components, and the "
        "outcomes. Right: how like its nearest neighbours each sample is, and how far its methylation lies "
        "from what its expression foretells. Triangles there mark the samples that samples.tsv flags."
    )
    return style.picture(figure, caption)


def _principal_plane(ax: Axes, overview: Overview, groups: pd.Series | None, classes: list[str]) -> None:
    x, y = overview.scores[:, :2].T
    if groups is None:
        ax.scatter(x, y, s=8, color=style.ACCENT, alpha=0.7, linewidths=0)
    colours, markers = style.colours(classes), style.markers(classes)
    for name in classes:
        among = np.asarray(groups == name)
        ax.scatter(
            x[among], y[among], s=9, color=colours[name], marker=markers[name], alpha=0.7, linewidths=0
        )
    ax.set(xlabel=f"PC 1 ({overview.variance[0]:.0%})", ylabel=f"PC 2 ({overview.variance[1]:.0%})")


def _flagged_histogram(ax: Axes, values: np.ndarray, flagged: np.ndarray, names: pd.Index) -> None:
    span = (float(values.min()) - 1e-3, float(values.max()) + 1e-3)
    top = np.max(ax.hist(values, bins=40, range=span, color=style.ACCENT)[0])
    ax.set_ylabel("Samples")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.xaxis.set_major_locator(MaxNLocator(5))
    ax.plot(values[flagged], np.full(flagged.sum(), 0.08 * top), "v", color=style.INK, markersize=4)
    if flagged.any():
        shown = [style.shorten(name, 22) for name in names[flagged][:MOST_NAMED]]
        if flagged.sum() > MOST_NAMED:
            shown.append(f"and {flagged.sum() - MOST_NAMED} more")
        x, side = (0.03, "left") if values[flagged].mean() < np.median(values) else (0.97, "right")
        text = "\n".join(f"▼ {name}" for name in shown)
        ax.text(x, 0.97, text, transform=ax.transAxes, ha=side, va="top", size=7)


def _class_sizes(ax: Axes, labels: pd.Series, paired: np.ndarray) -> None:
    colours = style.colours(set(labels))
    scored, total = (
        part.value_counts().reindex(list(colours), fill_value=0) for part in (labels[paired], labels)
    )
    places = np.arange(len(colours))
    ax.barh(places, total, color=list(colours.values()), alpha=0.35)
    ax.barh(places, scored, color=list(colours.values()))
    ax.set_yticks(places, list(style.short_names(colours, 18).values()))
    ax.invert_yaxis()
    ax.set(title="Subtypes", xlabel="Samples" + (" (pale: one omic only)" if not paired.all() else ""))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))


def _follow_up(ax: Axes, samples: pd.DataFrame) -> None:
    years = samples["time"] / DAYS_PER_UNIT["years"]
    parts = [years[samples["event"] == event] for event in (1, 0)]
    ax.hist(parts, bins=25, stacked=True, color=[style.ACCENT, style.PALE], label=["Died", "Last seen alive"])
    ax.set(title="Follow-up", xlabel="Years", ylabel="Samples")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend()
