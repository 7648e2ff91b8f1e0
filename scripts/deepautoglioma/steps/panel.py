"""The features that a step reads: how they are scaled, and how their absence is made up for."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from deepautoglioma.stats.disclosure import MIN_GROUP, shared_quantile, to_standard_error
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.state import Blocks, State

MIN_COVERAGE = 0.1
"""With less of its features than this, an omic counts as absent."""
MIN_COHORT_TO_SCALE = 10
CLIP = 4.0
AXIS_CLIP = 2.5
"""Coordinates are clipped at this many SDs: beyond it, platform bias is likelier than biology."""
MASKED_COPIES = 5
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
    bridge: dict[str, np.ndarray]
    """Coefficients that predict this omic's coordinates from the other's; the last row is the intercept."""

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
        panel, patients = cls(columns, {}, {}, {}, {}, {}, {}), state.patients
        for name, chosen in columns.items():
            inputs = state.inputs[name]
            values = inputs.take(chosen)[inputs.present]
            once = first_samples(inputs, patients)[inputs.present]
            centre, scale = _scaling(state.scaling, name, values[once])
            panel.centre[name], panel.scale[name] = centre, scale
            # Before clipping, or the mean would differ from the others by just the clipped patients.
            panel.level[name] = (np.nanmean(values[once], 0) - centre) / scale
            centred = _zero_filled(_scaled(values, centre, scale) - panel.level[name])
            # In multiples of 8, so that the folds' networks have one shape and are compiled once.
            count = min(rank, len(chosen), max(2, once.sum() // 24 * 8, min(8, once.sum() // MIN_GROUP)))
            panel.axes[name] = pools_of(inputs, patients).axes(centred, count)
            panel.reach[name] = AXIS_CLIP * (centred @ panel.axes[name]).std(0)
        if len(columns) == 2:
            panel._fit_cross_omic_regressions(state)
        return panel

    def read(self, state: State) -> Blocks:
        """Take the panel's features from some samples, and scale, clip and centre them.

        Parameters
        ----------
        state : State

        Returns
        -------
        dict
            By omic, samples × features, with NaN where missing.
        """
        blocks = {}
        for name, columns in self.columns.items():
            values = state.inputs[name].take(columns)
            centre, scale = self.centre[name], self.scale[name]
            if state.scale_by_cohort and state.inputs[name].present.sum() >= MIN_COHORT_TO_SCALE:
                centre, scale = _scaling(state.scaling, name, values[state.inputs[name].present])
            blocks[name] = _scaled(values, centre, scale) - self.level[name]
        return blocks

    def coordinates(self, blocks: Blocks) -> Blocks:
        """Project each omic on its principal axes.

        An absent omic is predicted from the other, so that its absence does not pull the sample towards the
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
        if not self.bridge:
            return own
        present = {name: share[:, None] >= MIN_COVERAGE for name, share in coverage(blocks).items()}
        return {
            name: np.where(
                present[other] & ~present[name],
                own[other] @ self.bridge[name][:-1] + self.bridge[name][-1],
                own[name],
            )
            for name, other in zip(own, reversed(own), strict=True)
        }

    def filled(self, blocks: Blocks) -> Blocks:
        """Impute the missing features from the samples' coordinates.

        Parameters
        ----------
        blocks : dict
            From `read`.
        """
        return {
            name: np.where(np.isnan(blocks[name]), scores @ self.axes[name].T, blocks[name])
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
        shares = {name: share[:, None] for name, share in coverage(blocks).items()}
        result = {}
        for name, other in zip(gradient, reversed(gradient), strict=True):
            total = gradient[name]
            if self.bridge:
                total = total + (shares[other] < MIN_COVERAGE) * (gradient[other] @ self.bridge[other][:-1].T)
            result[name] = total @ self.axes[name].T / np.maximum(shares[name], MIN_COVERAGE)
        return result

    def _fit_cross_omic_regressions(self, state: State) -> None:
        from deepautoglioma.stats.ridge import ridge_regression

        used = state.once(state.core)
        own = {name: self._project(name, block[used]) for name, block in self.read(state).items()}
        # Rounded for privacy: the exact means would reveal the patients with one omic, who may be just one.
        mean = {name: to_standard_error(scores.mean(0), scores) for name, scores in own.items()}
        for name, other in zip(own, reversed(own), strict=True):
            slopes = ridge_regression(own[other] - mean[other], own[name] - mean[name])
            self.bridge[name] = np.vstack([slopes, mean[name] - mean[other] @ slopes]).astype(np.float32)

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


def masked_copies(blocks: Blocks, rng: np.random.Generator) -> Iterator[Blocks]:
    """Yield the blocks as they are, then copies with random features, and whole omics, set to NaN.

    Parameters
    ----------
    blocks : dict
        By omic, samples × features. Only a sample with both omics can lose one.
    rng : Generator
    """
    yield blocks
    size = len(next(iter(blocks.values())))
    present = [share >= MIN_COVERAGE for share in coverage(blocks).values()]
    paired = np.all(present, axis=0) & (len(blocks) > 1)
    for _ in range(MASKED_COPIES):
        lost_omic = np.where(paired, rng.integers(4, size=size), -1)
        copy = {}
        for number, (name, block) in enumerate(blocks.items()):
            lost_share = np.where(lost_omic == number, 1, rng.uniform(-0.3, 0.8, size).clip(0))
            draws = rng.integers(255, size=block.shape, dtype=np.uint8)
            masked = draws < (lost_share * 255).astype(np.uint8)[:, None]
            copy[name] = np.where(masked, np.float32("nan"), block)
        yield copy


def _share_known(block: np.ndarray) -> np.ndarray:
    return (1 - np.isnan(block).sum(1, dtype=np.int32) / block.shape[1]).astype(np.float32)


def _zero_filled(block: np.ndarray) -> np.ndarray:
    return np.fmax(block, 0) + np.fmin(block, 0)  # branch-free: several times faster than np.where


def _scaled(values: np.ndarray, centre: np.ndarray, scale: np.ndarray) -> np.ndarray:
    return np.clip((values - centre) / scale, -CLIP, CLIP)


def _scaling(method: str, omic: str, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RuntimeWarning)  # a new cohort may lack a feature altogether
        centre, scale = np.nanmean(values, 0), np.nanstd(values, 0)
        if method == "standard":
            # Features that barely vary are mostly noise, above all on another platform: damp them.
            scale = np.hypot(scale, np.nanmedian(scale))
        elif method == "robust":
            centre = shared_quantile(values, 0.5)
            deviation = 1.4826 * shared_quantile(np.abs(values - centre), 0.5)
            scale = np.where(deviation > 0, deviation, scale)
        elif method == "minmax" and omic == "expression":
            centre = shared_quantile(values, 0)
            scale = np.maximum(shared_quantile(values, 1) - centre, scale)
        elif method == "minmax":
            centre, scale = np.zeros_like(centre), np.ones_like(scale)
    return centre, np.maximum(scale, 1e-3)
