"""A heat map of the features that matter most to a classifier."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.colors import Normalize, to_hex, to_rgba_array
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.key import Entry, add_key, class_entries, ramp_entries
from deepautoglioma.figures.panel import name_rows, write
from deepautoglioma.names import capitalised, natural_key
from deepautoglioma.stats.cox_models import is_measurement

LIMIT = 2.5
ROW = 0.125
"""Inches."""
SHADES = ("RdPu", "YlGn", "Oranges", "Blues", "BuPu")
"""A colour map for each clinical track."""
PIXELS_PER_ROW = 8
"""Some PDF viewers blur an image's pixels into each other."""


@style.styled
def heat_map(
    scores: dict[str, pd.DataFrame], subtypes: np.ndarray, classes: list[str], clinical: pd.DataFrame
) -> Figure:
    """Draw each omic's marker features under tracks of clinical columns, with the samples grouped by subtype.

    Parameters
    ----------
    scores : dict of str to pandas.DataFrame
        By omic, z scores as features × samples, indexed by the features' labels.
    subtypes : array of shape (samples,)
    classes : list of str
        All of the subtypes.
    clinical : pandas.DataFrame
        Samples × up to five columns: floats for measurements, text for groups, and NaN for unknown.
    """
    colours = style.colours(classes)
    place = pd.Index(list(colours)).get_indexer(subtypes)
    names, rows = ["Subtype"], [to_rgba_array(list(colours.values()))[place]]
    keys = [[Entry("Subtype:"), *(entry._replace(marker="s") for entry in class_entries(classes))]]
    for (column, name), shades in zip(style.short_names(clinical, 24).items(), SHADES, strict=False):
        track, entries = (_measured if is_measurement(clinical[column]) else _grouped)(
            name, clinical[column], shades
        )
        names.append(name)
        rows.append(track)
        keys.append(entries)
    titles, palette = {}, colormaps[style.DIVERGING].with_extremes(bad=style.PALE)
    for omic, table in scores.items():
        titles[len(rows)] = style.shorten(capitalised(omic), 60)
        names += ["", *table.index]
        rows += [np.ones_like(rows[0]), *palette(Normalize(-LIMIT, LIMIT)(table.to_numpy()))]

    figure, ax = style.new_figure(height=0.3 + ROW * len(rows))
    order = np.argsort(place, kind="stable")
    pixels = np.repeat(np.uint8(255 * np.array(rows)[:, order, :3]), PIXELS_PER_ROW, axis=0)
    ax.imshow(pixels, aspect="auto", interpolation="none", extent=(0, len(order), len(rows) - 0.5, -0.5))
    name_rows(ax, names)
    for row, title in titles.items():
        write(ax, title, (0, row), ax.get_yaxis_transform(), (0, 0), weight="bold")
    edges = np.flatnonzero(np.diff(place[order])) + 1
    for top, bottom in zip([-1, *titles], [*titles, len(rows)], strict=True):
        ax.vlines(edges, top + 0.5, bottom - 0.5, style.INK, linewidth=0.6)
    ax.spines[:].set_visible(False)
    ax.set(xticks=[], xlabel=f"{len(order):,} training samples")
    scale = ramp_entries("SD from the mean", style.DIVERGING, f"−{LIMIT}", f"+{LIMIT}")
    add_key(figure, *keys, scale, [Entry("unknown", style.PALE)])
    return figure


def _measured(name: str, values: pd.Series, shades: str) -> tuple[np.ndarray, list[Entry]]:
    low, high = values.min(), values.max()
    track = colormaps[shades].with_extremes(bad=style.PALE)(Normalize(low, high)(values.to_numpy()))
    return track, ramp_entries(name, shades, f"{low:.4g}", f"{high:.4g}")


def _grouped(name: str, values: pd.Series, shades: str) -> tuple[np.ndarray, list[Entry]]:
    levels = style.short_names(sorted(values.dropna().unique(), key=natural_key), 30)
    colours = [to_hex(colour) for colour in colormaps[shades](np.linspace(0.3, 1, len(levels)))]
    track = to_rgba_array([*colours, style.PALE])[pd.Index(list(levels)).get_indexer(values)]
    return track, [Entry(f"{name}:"), *map(Entry, levels.values(), colours)]
