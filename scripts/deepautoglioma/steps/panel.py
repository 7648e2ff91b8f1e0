"""The features that a step reads: how they are scaled, and how their absence is made up for."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from deepautoglioma.stats.disclosure import MIN_GROUP, shared_quantile, to_standard_error
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.state import State

Blocks = dict[str, np.ndarray]
"""By omic, samples × features: scaled, centred, and NaN where missing."""

MIN_COVERAGE = 0.1
"""With less of its features than this, an omic counts as absent."""
MIN_COHORT_TO_SCALE = 10
CLIP = 4.0
REACH = 2.5
"""Standard deviations along an axis. Further out lies a platform's bias more often than biology."""
MASKED_COPIES = 5
AXES_FOR_FILLING = 32
"""The rank of a panel whose axes serve only to rebuild missing features."""


@dataclass
class Panel:
    """Every field is a dictionary by omic."""

    columns: dict[str, np.ndarray]
    centre: dict[str, np.ndarray]
    scale: dict[str, np.ndarray]
    level: dict[str, np.ndarray]
    """The mean after scaling, which `read` takes off."""
    axes: dict[str, np.ndarray]
    """Principal axes, features × rank."""
    reach: dict[str, np.ndarray]
    """The largest coordinate that counts on each axis."""
    bridge: dict[str, np.ndarray]
    """Predicts this omic's coordinates from the other's; the last row is the intercept."""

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
            centre, scale = panel.centre[name], panel.scale[name] = _scaling(
                state.scaling, name, values[once]
            )
            # Before clipping, or the mean would differ from the others by just the clipped patients.
            panel.level[name] = (np.nanmean(values[once], 0) - centre) / scale
            centred = _zero_filled(_scaled(values, centre, scale) - panel.level[name])
            # In eights, so that the folds' networks have one shape and are compiled once.
            count = min(rank, len(chosen), max(2, once.sum() // 24 * 8, min(8, once.sum() // MIN_GROUP)))
            panel.axes[name] = pools_of(inputs, patients).axes(centred, count)
            panel.reach[name] = REACH * (centred @ panel.axes[name]).std(0)
        if len(columns) == 2:
            panel._fit_bridges(state)
        return panel

    def read(self, state: State) -> Blocks:
        blocks = {}
        for name, columns in self.columns.items():
            values = state.inputs[name].take(columns)
            centre, scale = self.centre[name], self.scale[name]
            if state.scale_by_cohort and state.inputs[name].present.sum() >= MIN_COHORT_TO_SCALE:
                centre, scale = _scaling(state.scaling, name, values[state.inputs[name].present])
            blocks[name] = _scaled(values, centre, scale) - self.level[name]
        return blocks

    def coordinates(self, blocks: Blocks) -> Blocks:
        """Each omic on its principal axes. An absent omic is predicted from the other, so that its
        absence neither shows nor pulls the sample towards the average."""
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
        """The features, with the missing ones rebuilt from the coordinates."""
        return {
            name: np.where(np.isnan(blocks[name]), place @ self.axes[name].T, blocks[name])
            for name, place in self.coordinates(blocks).items()
        }

    def pull_back(self, blocks: Blocks, gradient: Blocks) -> Blocks:
        """Turn a gradient on `coordinates` into one on the features, as if all were within reach."""
        shares = {name: share[:, None] for name, share in coverage(blocks).items()}
        result = {}
        for name, other in zip(gradient, reversed(gradient), strict=True):
            total = gradient[name]
            if self.bridge:
                total = total + (shares[other] < MIN_COVERAGE) * (gradient[other] @ self.bridge[other][:-1].T)
            result[name] = total @ self.axes[name].T / np.maximum(shares[name], MIN_COVERAGE)
        return result

    def _fit_bridges(self, state: State) -> None:
        from deepautoglioma.stats.ridge import ridge_regression

        used = state.once(state.paired)
        own = {name: self._project(name, block[used]) for name, block in self.read(state).items()}
        # Rounded: these are the negated sums of the patients with one omic, and there may be just one.
        mean = {name: to_standard_error(place.mean(0), place) for name, place in own.items()}
        for name, other in zip(own, reversed(own), strict=True):
            slopes = ridge_regression(own[other] - mean[other], own[name] - mean[name])
            self.bridge[name] = np.vstack([slopes, mean[name] - mean[other] @ slopes]).astype(np.float32)

    def _project(self, name: str, block: np.ndarray) -> np.ndarray:
        place = _zero_filled(block) @ self.axes[name] / np.maximum(_share_known(block), MIN_COVERAGE)[:, None]
        return place.clip(-self.reach[name], self.reach[name])


def coverage(blocks: Blocks) -> dict[str, np.ndarray]:
    return {name: _share_known(block) for name, block in blocks.items()}


def side_by_side(blocks: Blocks) -> np.ndarray:
    return np.concatenate(list(blocks.values()), axis=-1)


def apart(matrix: np.ndarray, like: Blocks) -> Blocks:
    """Undo `side_by_side`."""
    edges = np.cumsum([block.shape[-1] for block in like.values()])[:-1]
    return dict(zip(like, np.split(matrix, edges, axis=-1), strict=True))


def masked_copies(blocks: Blocks, rng: np.random.Generator) -> Iterator[Blocks]:
    """The blocks as they are, then copies that lack random features and omics, whatever the outcome."""
    yield blocks
    size = len(next(iter(blocks.values())))
    paired = np.all([share >= MIN_COVERAGE for share in coverage(blocks).values()], axis=0) & (
        len(blocks) > 1
    )
    for _ in range(MASKED_COPIES):
        lost_omic = np.where(paired, rng.integers(4, size=size), -1)
        copy = {}
        for number, (name, block) in enumerate(blocks.items()):
            lost_share = np.where(lost_omic == number, 1, rng.uniform(-0.3, 0.8, size).clip(0))
            dice = rng.integers(255, size=block.shape, dtype=np.uint8)
            copy[name] = np.where(
                dice < (lost_share * 255).astype(np.uint8)[:, None], np.float32("nan"), block
            )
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
