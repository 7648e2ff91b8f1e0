"""The quality figure of a prepared cohort."""

from functools import partial
from math import ceil

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from deepautoglioma.cohort import DAYS_PER_UNIT, Cohort
from deepautoglioma.figures import style
from deepautoglioma.figures.key import add_key, class_entries
from deepautoglioma.figures.panel import Panel, name_rows
from deepautoglioma.names import capitalised
from deepautoglioma.qc import Agreement, Overview
from deepautoglioma.result import Picture

MOST_NAMED = 4
MOST_IN_TWO_COLUMNS = 6
MOST_PANELS = 15
CAPTION = (
    "Quality of the cohort: the samples on each omic's first two principal components, how like its nearest "
    "neighbours each sample is, the outcomes, and how far one of a sample's omics lies from what another "
    "predicts. Triangles mark the samples that samples.tsv flags. Sparse or discrete omics, such as "
    "mutations and copy number, are not checked for outliers or swaps."
)


@style.styled
def quality_pictures(
    cohort: Cohort, overviews: dict[str, Overview], agreements: dict[tuple[str, str], Agreement | None]
) -> list[Picture]:
    """Draw the quality checks of each omic and of the cohort as a whole, on as many pictures as they need.

    Parameters
    ----------
    cohort : Cohort
    overviews : dict of str to Overview
        By omic, from `qc.overview`.
    agreements : dict
        By pair of omics, from `qc.agreement`; None if the two could not be compared.
    """
    panels: list[partial[None]] = []
    for omic, overview in overviews.items():
        panels.append(partial(_principal_plane, cohort, omic, overview))
        if overview.neighbour_correlation is not None:
            panels.append(partial(_outliers, cohort, omic, overview, overview.neighbour_correlation))
    if "label" in cohort.samples:
        panels.append(partial(_class_sizes, cohort))
    elif "time" in cohort.samples:
        panels.append(partial(_follow_up, cohort))
    panels += [partial(_agreement, cohort, pair, found) for pair, found in agreements.items()]
    return [_picture(cohort, panels[at : at + MOST_PANELS]) for at in range(0, len(panels), MOST_PANELS)]


def _picture(cohort: Cohort, panels: list[partial[None]]) -> Picture:
    columns, height = (2, 2.3) if len(panels) <= MOST_IN_TWO_COLUMNS else (3, 1.6)
    rows = ceil(len(panels) / columns)
    heights = [height] * rows
    for place, draw in enumerate(panels):
        if draw.func is _class_sizes:
            heights[place // columns] = max(height, 0.7 + 0.13 * cohort.samples["label"].nunique())
    figure, axes = style.new_figure(
        rows, columns, height=0.2 + sum(heights), height_ratios=[inches - 0.7 for inches in heights]
    )
    for draw, ax in zip(panels, axes.flat, strict=False):
        draw(ax)
    for ax in axes.flat[len(panels) :]:
        ax.set_axis_off()
    if "label" in cohort.samples:
        add_key(figure, class_entries(set(cohort.samples["label"])))
    return style.picture(figure, CAPTION)


def _outliers(cohort: Cohort, omic: str, overview: Overview, correlation: np.ndarray, ax: Axes) -> None:
    _flagged_histogram(ax, correlation, overview.outlier, cohort.samples.index[overview.samples])
    ax.set(title=f"{_title(omic)}: outliers", xlabel="Correlation with the nearest samples")


def _agreement(cohort: Cohort, pair: tuple[str, str], found: Agreement | None, ax: Axes) -> None:
    ax.set_title(f"{_title(pair[1])} against\n{style.shorten(pair[0], 18)}")
    if found is None:
        ax.set_axis_off()
        why = "Not checked: too few\nsamples, or the omics\nshare too little"
        ax.text(0.5, 0.5, why, ha="center", va="center", size=7, color=style.GREY)
        return
    _flagged_histogram(ax, found.distance, found.mismatch, cohort.samples.index[found.samples])
    ax.set_xlabel("Distance (typical: 1)")


def _title(omic: str) -> str:
    return style.shorten(capitalised(omic), 18)


def _principal_plane(cohort: Cohort, omic: str, overview: Overview, ax: Axes) -> None:
    labels = cohort.samples.get("label")
    groups, classes = (None, []) if labels is None else (labels.iloc[overview.samples], sorted(set(labels)))
    ax.set_title(f"{_title(omic)}: {len(overview.samples):,} samples")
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
    top = np.max(ax.hist(values, bins=40, range=span, histtype="stepfilled", color=style.ACCENT)[0])
    ax.set_ylabel("Samples")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.xaxis.set_major_locator(MaxNLocator(4))
    ax.plot(values[flagged], np.full(flagged.sum(), 0.08 * top), "v", color=style.INK, markersize=4)
    if flagged.any():
        shown = list(style.short_names(names[flagged][:MOST_NAMED], 20).values())
        if flagged.sum() > MOST_NAMED:
            shown.append(f"and {flagged.sum() - MOST_NAMED} more")
        x, side = (0.03, "left") if values[flagged].mean() < np.median(values) else (0.97, "right")
        text = "\n".join(f"▼ {name}" for name in shown)
        ax.text(x, 0.97, text, transform=ax.transAxes, ha=side, va="top", size=6)
        ax.set_ylim(0, top * (1.1 + 0.3 * len(shown)))  # so that the names clear the bars


def _class_sizes(cohort: Cohort, ax: Panel) -> None:
    labels, complete = cohort.samples["label"], cohort.complete
    colours = style.colours(set(labels))
    scored, total = (
        part.value_counts().reindex(list(colours), fill_value=0) for part in (labels[complete], labels)
    )
    places = np.arange(len(colours))
    ax.barh(places, total, color=list(colours.values()), alpha=0.35)
    ax.barh(places, scored, color=list(colours.values()))
    name_rows(ax, style.short_names(colours, 18).values())
    ax.invert_yaxis()
    ax.set(title="Subtypes", xlabel="Samples" + (" (pale: incomplete)" if not complete.all() else ""))
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))


def _follow_up(cohort: Cohort, ax: Axes) -> None:
    samples = cohort.samples
    years = samples["time"] / DAYS_PER_UNIT["years"]
    parts = [years[samples["event"] == event] for event in (1, 0)]
    colours, labels = [style.ACCENT, style.PALE], ["Died", "Last seen alive"]
    ax.hist(parts, bins=25, stacked=True, histtype="stepfilled", color=colours, label=labels)
    ax.set(title="Follow-up", xlabel="Years", ylabel="Samples")
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend(loc="upper right", fontsize=7)
