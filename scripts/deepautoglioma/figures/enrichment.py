"""Enriched gene sets as bars and as a network."""

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from deepautoglioma.figures import style
from deepautoglioma.figures.panel import name_rows

NAME_WIDTH = 58


@style.styled
def bars(sets: pd.DataFrame, threshold: float) -> Figure:
    """Draw a bar of −log10 p for each gene set, the first on top.

    Parameters
    ----------
    sets : pandas.DataFrame
        With `gene_set`, `p`, `fdr`, `overlap` and `size`.
    threshold : float
        Sets with a larger FDR are drawn pale.
    """
    figure, ax = style.new_figure(height=0.9 + 0.22 * len(sets))
    evidence = -np.log10(sets["p"].clip(lower=style.SMALLEST_P))
    colours = np.where(sets["fdr"] <= threshold, style.ACCENT, style.PALE)
    drawn = ax.barh(range(len(sets)), evidence, color=colours)
    counts = [f"{row.overlap} of {row.size}" for row in sets.itertuples()]
    ax.bar_label(drawn, counts, padding=3, size=7, color=style.GREY)
    name_rows(ax, [style.shorten(name, NAME_WIDTH) for name in sets["gene_set"]])
    ax.set(xlabel="−log10 p", ylim=(len(sets) - 0.4, -0.6), xlim=(0, 1.25 * max(evidence.max(), 1)))
    return figure


@style.styled
def effects(sets: pd.DataFrame) -> Figure:
    """Draw a bar for each gene set's effect, in a panel for each ranking.

    Parameters
    ----------
    sets : pandas.DataFrame
        With `ranking`, `gene_set` and `effect`.
    """
    rankings = dict(list(sets.groupby("ranking", sort=False)))
    heights = [len(own) + 0.4 for own in rankings.values()]
    height = 0.5 + 0.25 * len(heights) + 0.135 * sum(heights)
    figure, axes = style.new_figure(
        len(heights), height=height, height_ratios=heights, sharex=True, squeeze=False
    )
    for ax, (name, own) in zip(axes[:, 0], rankings.items(), strict=True):
        ax.barh(range(len(own)), own["effect"], color=np.where(own["effect"] > 0, style.RED, style.BLUE))
        ax.axvline(0, color=style.INK, linewidth=0.6)
        name_rows(ax, [style.shorten(one, NAME_WIDTH + 12) for one in own["gene_set"]])
        ax.set_ylim(len(own) - 0.3, -0.7)
        ax.set_title(style.shorten(name, 60), size=8, pad=2, weight="bold")
    axes[-1, 0].set_xlabel("Down  ←  effect, in SD  →  up")
    return figure


@style.styled
def network(sets: pd.DataFrame, links: pd.DataFrame) -> Figure:
    """Draw gene sets as a network. Nodes are numbered and named in a key, so that no names overlap.

    Parameters
    ----------
    sets : pandas.DataFrame
        The nodes, with `gene_set` and `overlap`, which sets a node's size.
    links : pandas.DataFrame
        The edges, with `gene_set`, `other_set` and `jaccard`, which sets an edge's width.
    """
    graph = nx.Graph()
    graph.add_nodes_from(sets["gene_set"])
    graph.add_weighted_edges_from(links[["gene_set", "other_set", "jaccard"]].itertuples(index=False))
    number = {name: place for place, name in enumerate(sets["gene_set"], 1)}
    place = _layout(nx.relabel_nodes(graph, number))

    figure, (ax, key) = style.new_figure(1, 2, height=max(2.2, 0.6 + 0.16 * len(sets)))
    ends = [[place[number[one]], place[number[other]]] for one, other in graph.edges]
    widths = [2 * jaccard for *_, jaccard in graph.edges(data="weight")]
    ax.add_collection(LineCollection(ends, colors=style.GREY, linewidths=widths, alpha=0.5, zorder=1))
    points = np.array([place[at] for at in number.values()])
    ax.scatter(*points.T, s=110 + 190 * sets["overlap"] / sets["overlap"].max(), color=style.ACCENT, zorder=2)
    for name, at in number.items():
        ax.text(*place[at], str(at), color="white", size=7, ha="center", va="center_baseline")
        key.text(0.05, at, str(at), size=7, ha="right", va="center", color=style.GREY)
        key.text(0.08, at, style.shorten(name, NAME_WIDTH - 6), size=7, va="center")
    for set_limits, along in zip((ax.set_xlim, ax.set_ylim), points.T, strict=True):
        middle, half_width = (along.min() + along.max()) / 2, max(np.ptp(along) / 2 + 0.5, 2)
        set_limits(middle - half_width, middle + half_width)
    spare = max(0, 10 - len(sets)) / 2
    key.set_ylim(len(sets) + 0.5 + spare, 0.5 - spare)
    ax.set_axis_off()
    key.set_axis_off()
    return figure


def _layout(graph: nx.Graph) -> dict[int, np.ndarray]:
    """Each group of linked sets laid out by itself. The groups go in rows, one unit apart, largest first."""
    place: dict[int, np.ndarray] = {}
    x = y = row_height = 0.0
    for members in sorted(nx.connected_components(graph), key=lambda group: (-len(group), min(group))):
        local = nx.kamada_kawai_layout(graph.subgraph(sorted(members)), weight=None)
        points = np.array(list(local.values())) * 0.55 * (len(members) - 1) ** 0.6
        points -= points.min(axis=0)
        width, height = points.max(axis=0) + 1
        if x and x + width > 1.5 * np.sqrt(len(graph)):
            x, y, row_height = 0.0, y + row_height, 0.0
        place |= dict(zip(local, (points + np.array([x, y])) * (1, -1), strict=True))
        x, row_height = x + width, max(row_height, height)
    return place
