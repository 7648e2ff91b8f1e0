"""Subtypes beside clinical variables."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from deepautoglioma.figures import style
from deepautoglioma.figures.labels import p_value, ratio
from deepautoglioma.figures.panel import Panel, name_rows, note_rows

WIDEST_RATIO = 100.0


@style.styled
def forest(cox: pd.DataFrame, added: list[str]) -> Figure:
    """Draw a forest plot of hazard ratios for each Cox model, one above the other.

    Parameters
    ----------
    cox : pandas.DataFrame
        The rows of cox.tsv.
    added : list of str
        The variables to show in bold.
    """
    models = dict(list(cox.groupby("model", sort=False)))
    heights = [len(terms) + 1 for terms in models.values()]
    figure, axes = style.new_figure(
        len(models),
        height=0.5 + sum(0.3 + 0.18 * rows for rows in heights),
        height_ratios=heights,
        squeeze=False,
    )
    ends = cox[["low", "high"]].clip(1 / WIDEST_RATIO, WIDEST_RATIO).stack()
    limits = min([0.5, *ends]) / 1.2, max([2, *ends]) * 1.2
    for ax, (model, terms) in zip(axes.flat, models.items(), strict=True):
        names = [f"{style.shorten(t.variable, 22)}: {style.shorten(t.level, 24)}" for t in terms.itertuples()]
        notes = [
            t.note or f"{ratio(t.hazard_ratio, t.low, t.high)}, p {p_value(t.p)}" for t in terms.itertuples()
        ]
        _intervals(
            ax, terms.rename(columns={"hazard_ratio": "value"}), names, notes, terms["variable"].isin(added)
        )
        ax.axvline(1, color=style.PALE, linewidth=0.8, zorder=0)
        ax.set(xscale="log", xlim=limits, title=str(model).capitalize())
        ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if limits[1] / limits[0] < 200 else (1,)))
        ax.xaxis.set_major_formatter("{x:g}")
    ax.set_xlabel("Hazard ratio (right of 1: earlier death)")
    return figure


@style.styled
def comparison(models: pd.DataFrame, baseline: str) -> Figure:
    """Plot each model's C-index with its interval, and the gain of those that add to the baseline.

    Parameters
    ----------
    models : pandas.DataFrame
        The rows of models.tsv.
    baseline : str
        The name of one model. Those that add to it are named "BASELINE + ...".
    """
    figure, ax = style.new_figure(height=0.7 + 0.2 * len(models))
    combined, is_baseline = models["model"].str.startswith(f"{baseline} + "), models["model"] == baseline
    notes = []
    for row, adds in zip(models.itertuples(), combined & models["gain_low"].notna(), strict=True):
        gain = f", gain {row.gain:+.3f} ({row.gain_low:+.3f} to {row.gain_high:+.3f})" if adds else ""
        notes.append(f"{row.c_index:.3f}{gain}")
    names = [style.shorten(name, 36) for name in models["model"]]
    _intervals(ax, models.rename(columns={"c_index": "value"}), names, notes, combined | is_baseline)
    ax.axvline(models.loc[is_baseline, "c_index"].item(), color=style.PALE, linewidth=0.8, zorder=0)
    ax.set(xlabel="C-index (0.5 is chance)", xlim=(min([0.5, *models["low"].dropna()]) - 0.02, 1.0))
    return figure


def _intervals(ax: Panel, rows: pd.DataFrame, names: list[str], notes: list[str], strong: pd.Series) -> None:
    places, colours = np.arange(len(rows)), [style.INK if bold else style.GREY for bold in strong]
    ax.hlines(
        places, rows["low"].fillna(rows["value"]), rows["high"].fillna(rows["value"]), colours, linewidth=1
    )
    ax.scatter(rows["value"], places, s=np.where(strong, 26, 14), c=colours, marker="s", linewidths=0)
    for name, note, bold in zip(name_rows(ax, names), note_rows(ax, notes), strong, strict=True):
        name.set_fontweight("bold" if bold else "normal")
        note.set_color(style.INK if bold else style.GREY)
    ax.set_ylim(len(rows) - 0.4, -0.6)
    ax.spines["left"].set_visible(False)
