"""The features that a step reads: how they are scaled, and how their absence is made up for."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.stats.disclosure import MIN_GROUP, shared_quantile
from deepautoglioma.steps.cross_omic import (
    Masks,
    Regressions,
    backpropagate_predictions,
    fit_regressions,
    with_absent_predicted,
)
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.state import Blocks, State

MIN_COVERAGE = 0.1
"""With less of its features than this, an omic counts as absent."""
MIN_COHORT_TO_SCALE = 10
CLIP = 4.0
AXIS_CLIP = 2.5
"""Coordinates are clipped at this many SDs: beyond it, platform bias is likelier than biology."""
AXES_FOR_FILLING = 32
"""The rank of a panel whose axes serve only to rebuild missing features."""


@dataclass
class Panel:
    """The features that a step reads, with their scaling and the axes that impute missing ones.

    Every field is a dictionary by omic.
    """

    columns: dict[str, np.ndarray]
    centre: dict[str, np.ndarray]
    scale: dict[str, np.ndarray]
    level: dict[str, np.ndarray]
    """The mean after scaling, which `read` takes off."""
    axes: dict[str, np.ndarray]
    """Principal axes, features × rank."""
    reach: dict[str, np.ndarray]
    """The size at which coordinates on each axis are clipped."""
    cross_omic: Regressions
    """These predict an absent omic's coordinates from the others'."""

    @classmethod
    def fit(cls, state: State, columns: dict[str, np.ndarray], rank: int) -> Self:
        """Learn the features' scales and axes.

        Parameters
        ----------
        state : State
            The training samples.
        columns : dict
            By omic, the features to read.
        rank : int
            The most axes for an omic.
        """
        same, equal = (state.cohort, *state.inputs.values()), (columns, rank)
        return state.memo.get("panel", lambda: cls._fit(state, columns, rank), same, equal)

    @classmethod
    def _fit(cls, state: State, columns: dict[str, np.ndarray], rank: int) -> Self:
        panel, patients = cls(columns, {}, {}, {}, {}, {}, {}), state.patients
        for name, chosen in columns.items():
            inputs = state.inputs[name]
            values = inputs.take(chosen)[inputs.present]
            once = first_samples(inputs, patients)[inputs.present]
            centre, scale = _scaling(state, name, values[once])
            panel.centre[name], panel.scale[name] = centre, scale
            # Before clipping, or the mean would differ from the others by just the clipped patients.
            panel.level[name] = (np.nanmean(values[once], 0) - centre) / scale
            centred = _zero_filled(_scaled(values, centre, scale) - panel.level[name])
            # In multiples of 8, so that the folds' networks have one shape and are compiled once.
            count = min(rank, len(chosen), max(2, once.sum() // 24 * 8, min(8, once.sum() // MIN_GROUP)))
            panel.axes[name] = pools_of(inputs, patients).axes(centred, count)
            panel.reach[name] = AXIS_CLIP * (centred @ panel.axes[name]).std(0)
        if len(columns) > 1:
            own = {name: panel._project(name, block) for name, block in panel.read(state).items()}
            present = {name: state.inputs[name].present for name in columns}
            panel.cross_omic = fit_regressions(own, present, state.once)
        return panel

    def read(self, state: State) -> Blocks:
        """Take the panel's features from some samples, and scale, clip and centre them.

        Parameters
        ----------
        state : State

        Returns
        -------
        dict
            By omic, samples × features, with NaN where missing. The arrays are shared, and so read-only.
        """
        return dict(state.memo.get("blocks", lambda: self._read(state), (self, *state.inputs.values())))

    def _read(self, state: State) -> Blocks:
        blocks = {}
        for name, columns in self.columns.items():
            values = state.inputs[name].take(columns)
            centre, scale = self.centre[name], self.scale[name]
            if state.scale_by_cohort and state.inputs[name].present.sum() >= MIN_COHORT_TO_SCALE:
                centre, scale = _scaling(state, name, values[state.inputs[name].present])
            blocks[name] = _scaled(values, centre, scale) - self.level[name]
            blocks[name].flags.writeable = False
        return blocks

    def coordinates(self, blocks: Blocks) -> Blocks:
        """Project each omic on its principal axes.

        An absent omic is predicted from the others, so that its absence does not pull the sample towards the
        average.

        Parameters
        ----------
        blocks : dict
            From `read`.

        Returns
        -------
        dict
            By omic, samples × axes.
        """
        own = {name: self._project(name, block) for name, block in blocks.items()}
        return with_absent_predicted(self.cross_omic, own, usable(blocks))

    def filled(self, blocks: Blocks) -> Blocks:
        """Impute the missing features from the samples' coordinates.

        Parameters
        ----------
        blocks : dict
            From `read`.
        """
        return {
            name: _zero_filled(blocks[name]) + np.isnan(blocks[name]) * (scores @ self.axes[name].T)
            for name, scores in self.coordinates(blocks).items()
        }

    def backpropagate(self, blocks: Blocks, gradient: Blocks) -> Blocks:
        """Turn a gradient on `coordinates` into one on the features, as if no coordinate were clipped.

        Parameters
        ----------
        blocks : dict
            From `read`.
        gradient : dict
            By omic, samples × axes.
        """
        total = backpropagate_predictions(self.cross_omic, gradient, usable(blocks))
        return {
            name: total[name] @ self.axes[name].T / np.maximum(share, MIN_COVERAGE)[:, None]
            for name, share in coverage(blocks).items()
        }

    def _project(self, name: str, block: np.ndarray) -> np.ndarray:
        scores = _zero_filled(block) @ self.axes[name]
        scores = scores / np.maximum(_share_known(block), MIN_COVERAGE)[:, None]
        return scores.clip(-self.reach[name], self.reach[name])


def coverage(blocks: Blocks) -> dict[str, np.ndarray]:
    """Compute, by omic, the share of the features that each sample has.

    Parameters
    ----------
    blocks : dict
        By omic, samples × features, with NaN where missing.
    """
    return {name: _share_known(block) for name, block in blocks.items()}


def usable(blocks: Blocks) -> Masks:
    """Make, by omic, a mask of the samples with enough of its features for it to count as present.

    Parameters
    ----------
    blocks : dict
        By omic, samples × features, with NaN where missing.
    """
    return {name: share >= MIN_COVERAGE for name, share in coverage(blocks).items()}


def side_by_side(blocks: Blocks) -> np.ndarray:
    """Join the omics' columns into one matrix.

    Parameters
    ----------
    blocks : dict
        By omic, samples × features.
    """
    return np.concatenate(list(blocks.values()), axis=-1)


def split_by_omic(matrix: np.ndarray, like: Blocks) -> Blocks:
    """Undo `side_by_side`.

    Parameters
    ----------
    matrix : ndarray
    like : dict
        By omic, an array with as many columns as that omic has.
    """
    edges = np.cumsum([block.shape[-1] for block in like.values()])[:-1]
    return dict(zip(like, np.split(matrix, edges, axis=-1), strict=True))


def _share_known(block: np.ndarray) -> np.ndarray:
    return (1 - np.bitwise_count(np.packbits(np.isnan(block), 1)).sum(1) / block.shape[1]).astype(np.float32)


def _zero_filled(block: np.ndarray) -> np.ndarray:
    return np.fmax(block, 0) + np.fmin(block, 0)  # branch-free: several times faster than np.where


def _scaled(values: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return np.clip((values - centre) / scale, -CLIP, CLIP)


def _scaling(state: State, omic: str, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    method = state.scaling
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a new cohort may lack a feature altogether
        centre, scale = np.nanmean(values, 0), np.nanstd(values, 0)
        if state.inputs[omic].alterations:  # by its own spread, a rare alteration would outweigh a common one
            scale = np.full_like(scale, np.nanmax(scale))
        elif method == "standard":
            # Features that barely vary are mostly noise, above all on another platform: damp them.
            scale = np.hypot(scale, np.nanmedian(scale))
        elif method == "robust":
            centre = shared_quantile(values, 0.5)
            deviation = 1.4826 * shared_quantile(np.abs(values - centre), 0.5)
            scale = np.where(deviation > 0, deviation, scale)
        elif method == "minmax" and kind_of(omic).scale is not Scale.BETA:
            centre = shared_quantile(values, 0)
            scale = np.maximum(shared_quantile(values, 1) - centre, scale)
        elif method == "minmax":
            centre, scale = np.zeros_like(centre), np.ones_like(scale)
    return centre, np.maximum(scale, 1e-3)
