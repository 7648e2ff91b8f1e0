"""How well subtypes were called: confusion matrix, ROC curves and calibration."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key
from deepautoglioma.figures.panel import Panel, name_columns, name_rows
from deepautoglioma.stats.classification import CALIBRATION_BINS, calibration_bin

NAME_WIDTH = 22
SIDE_BY_SIDE = 5
"""More classes than this, or longer names, need the full width for their confusion matrix."""


@style.styled
def confusion_and_roc(truth: pd.Series, probabilities: pd.DataFrame, with_areas: bool = True) -> Figure:
    """A confusion matrix beside each class's ROC curve.

    Parameters
    ----------
    truth : pandas.Series
        May hold names that the model does not know.
    probabilities : pandas.DataFrame
        A column for each of the model's classes.
    with_areas : bool, default True
        Whether the key gives each curve's AUC.
    """
    names = {*truth, *probabilities}
    if len(names) > SIDE_BY_SIDE or max(map(len, names)) > NAME_WIDTH:
        figure, ((left,), (right,)) = style.new_rows((1.6 + 0.26 * len(names), [1]), (2.4, [1]))
    else:
        figure, (left, right) = style.new_figure(1, 2, height=3.2)
    _confusion(left, truth, probabilities.idxmax(axis=1), list(probabilities))
    known = truth.isin(probabilities.columns)
    add_key(figure, _roc(right, truth[known], probabilities[known], with_areas))
    return figure


@style.styled
def calibration(right: np.ndarray, confidence: np.ndarray) -> Figure:
    """Draw a reliability diagram, beside a histogram of the predicted probabilities.

    Parameters
    ----------
    right : bool array of shape (samples,)
        Whether the likeliest subtype was the true one.
    confidence : array of shape (samples,)
        The probability of the likeliest subtype.
    """
    figure, (curve, counts) = style.new_figure(1, 2)
    bins = pd.DataFrame({"right": right, "confidence": confidence}).groupby(calibration_bin(confidence))
    means, sizes = bins.mean(), bins.size()
    curve.plot([0, 1], [0, 1], color=style.PALE, linestyle="--")
    area = 8 + 120 * sizes / sizes.max()
    curve.scatter(means["confidence"], means["right"], area, style.ACCENT, clip_on=False, zorder=3)
    axis = {"xlim": (0, 1), "xlabel": "Probability of the likeliest subtype"}
    curve.set(ylim=(0, 1.05), ylabel="Share that were right", **axis)
    curve.text(0.97, 0.05, "Dashed: perfect calibration", ha="right", size=7, color=style.GREY)
    counts.hist(confidence, np.linspace(0, 1, CALIBRATION_BINS + 1), color=style.ACCENT, edgecolor="white")
    counts.set(ylabel="Predictions", **axis)
    counts.yaxis.get_major_locator().set_params(integer=True)
    return figure


def _confusion(ax: Panel, truth: pd.Series, called: pd.Series, classes: Sequence[str]) -> None:
    rows = [*classes, *sorted(set(truth) - set(classes))]
    counts = pd.crosstab(truth, called).reindex(index=rows, columns=classes, fill_value=0).to_numpy()
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    ax.pcolormesh(
        np.arange(len(classes) + 1) - 0.5,
        np.arange(len(rows) + 1) - 0.5,
        shares,
        cmap="Blues",
        vmin=0,
        vmax=1,
    )
    ax.invert_yaxis()
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.55 else style.INK
        ax.text(column, row, str(count), ha="center", va="center", color=colour)
    name_columns(ax, style.short_names(classes, NAME_WIDTH).values(), slant=35)
    name_rows(ax, style.wrapped_names(rows).values())
    ax.set(xlabel="Likeliest subtype", ylabel="True subtype", title="Confusion matrix")
    ax.spines[:].set_visible(False)


def _roc(ax: Axes, truth: pd.Series, probabilities: pd.DataFrame, with_areas: bool) -> list[Entry]:
    from sklearn.metrics import auc, roc_curve

    ax.set_title("ROC curves, each subtype against the rest")
    if truth.nunique() < 2:
        ax.text(0.5, 0.5, "These need patients\nof two subtypes.", ha="center", color=style.GREY)
        ax.set_axis_off()
        return []
    ax.plot([0, 1], [0, 1], color=style.PALE, linestyle="--")
    short, entries = style.short_names(probabilities.columns, 72), []
    for place, (name, colour) in enumerate(style.colours(probabilities.columns).items()):
        if (own := truth == name).any():
            fpr, tpr, _ = roc_curve(own.to_numpy(), probabilities[name].to_numpy())
            dashes = "-" if place < len(style.OKABE_ITO) else "--"
            ax.plot(fpr, tpr, color=colour, linestyle=dashes, clip_on=False)
            area = f" (AUC {auc(fpr, tpr):.2f})" if with_areas else ""
            entries.append(Entry(short[name] + area, colour, dashes))
    ax.set(xlim=(-0.01, 1), ylim=(0, 1.01), xlabel="False positive rate", ylabel="Sensitivity")
    return entries
