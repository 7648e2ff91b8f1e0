"""Subtypes from the omics alone: consensus clustering, and a test of whether there are groups at all."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from deepautoglioma.errors import InputError
from deepautoglioma.option_names import option_label
from deepautoglioma.recognition.review import Reason, Review
from deepautoglioma.stats.axes import principal_axes
from deepautoglioma.stats.disclosure import MIN_GROUP, to_standard_error
from deepautoglioma.stats.mixture import Consensus, Mixture, consensus_clusterings
from deepautoglioma.stats.separation import CloudTest, one_cloud_test, separations
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.cluster import STABLE, check_k
from deepautoglioma.steps.panel import Panel, coverage, side_by_side
from deepautoglioma.steps.selection import choose
from deepautoglioma.steps.state import Blocks, State

ALPHA = 0.05
MOST_AXES, PATIENTS_PER_AXIS = 30, 10
MIN_PATIENTS, PATIENTS_PER_SUBTYPE = 20, 2 * MIN_GROUP
MOST_PATIENTS = 1000
"""A larger cohort is sampled, since the consensus grows with the square of its size."""


class Evidence(NamedTuple):
    """What the report shows of a fit. It is about single patients, so no model file holds it.

    Attributes
    ----------
    x : array of shape (patients, axes)
        The patients who were clustered.
    consensus : Consensus
        For the chosen number of subtypes.
    test : CloudTest
    """

    x: np.ndarray
    consensus: Consensus
    test: CloudTest


@dataclass(kw_only=True, eq=False)
class Discover(Step):
    """Find subtypes without any outcome, by consensus clustering of the omics' principal axes.

    Subtypes are named C1, C2, ... If the patients cannot be told from one continuous cloud, they are still
    divided, but the model gives no sample a call.

    Parameters
    ----------
    k : int, default 0
        The number of subtypes. 0 takes the most that are all stable, and all apart from each other.
    max_k : int, default 6
        The most subtypes to try when `k` is 0.
    budget : int, default 2000
        How many of each omic's most variable features are read.
    """

    role = "discover"
    before = ("cluster", "risk", "classify")

    k: int = 0
    max_k: int = 6
    budget: int = 2000

    classes_: list[str] = fitted()
    panel_: Panel = fitted()
    structure_: dict[str, dict[str, float]] = fitted()
    """By omic, how many of its `axes` stand above noise, and their `share` of its variance."""
    projection_: np.ndarray = fitted()
    """From the omics' coordinates, side by side, to the axes of the mixture."""
    mixture_: dict[str, np.ndarray] = fitted()
    p_: float = fitted()
    """Of the hypothesis that the patients are one cloud."""
    choice_: dict[str, list[float]] = fitted()
    """For each k tried: k, smallest (subtype's size), stability (the lowest), ambiguous, separation (the
    shallowest valley between two subtypes) and p (of so deep a valley in one cloud)."""

    @property
    def distinct(self) -> bool:
        """Whether the patients fall into groups, rather than along a continuum."""
        return self.p_ <= ALPHA

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        used = rng.permutation(np.flatnonzero(state.once(state.core)))[:MOST_PATIENTS]
        ks = self._numbers_to_try(len(used))
        # Earlier screens rank features by outcome, which must play no part here.
        blind = replace(state, screens={}, pairs=None)
        self.panel_ = Panel.fit(blind, choose(blind, "ranked", self.budget, rng), MOST_AXES)
        blocks = self.panel_.read(state)
        self._fit_projection(state, blocks, used, rng)
        x = self._place(blocks)[used]
        test, clusterings = one_cloud_test(x, ks, rng), consensus_clusterings(x, ks, rng)
        choice = pd.DataFrame([_judge(x, *tried, test) for tried in zip(ks, clusterings, strict=True)])
        best = ks.index(self.k) if self.k else _best(choice)
        if not choice["smallest"][best]:
            raise InputError(
                f"The patients do not divide into {ks[best]} subtypes. Lower {option_label('k')}."
            )
        self.p_, self.choice_ = test.p, choice.to_dict("list")
        self.evidence = Evidence(x, clusterings[best], test)
        self._keep(clusterings[best].mixture, x)
        self.classes_ = [f"C{number:0{len(str(ks[best]))}}" for number in range(1, ks[best] + 1)]
        self._count_classes(state, self.classes_, np.where(state.core, self._groups(blocks), -1))
        return self

    def transform(self, state: State) -> State:
        blocks = self.panel_.read(state)
        subtypes = np.array(self.classes_)[self._groups(blocks)]
        return replace(state, classes=self.classes_, subtypes=subtypes, coverage=coverage(blocks))

    def review(self, state: State, review: Review) -> None:
        review.decline(
            np.full(len(state.rows), not self.distinct),
            Reason.CONTINUUM,
            "the training patients could not be told from one continuous cloud",
        )

    def _numbers_to_try(self, patients: int) -> list[int]:
        check_k(self.k)
        if patients < (needed := max(MIN_PATIENTS, self.k * PATIENTS_PER_SUBTYPE)):
            fewer = f", or lower {option_label('k')}" if needed > MIN_PATIENTS else ""
            raise InputError(
                f"{patients} patients are too few to discover {self.k or 'any'} subtypes: that needs "
                f"{needed}. Add patients{fewer}."
            )
        return list(range(2, min(max(self.k, self.max_k), patients // PATIENTS_PER_SUBTYPE) + 1))

    def _fit_projection(
        self, state: State, blocks: Blocks, used: np.ndarray, rng: np.random.Generator
    ) -> None:
        """Each omic counts by the share of its variance that stands above noise."""
        coordinates, self.structure_ = self.panel_.coordinates(blocks), {}
        scales, above_noise = [], []
        for name, block in blocks.items():
            measured = np.flatnonzero(state.once(state.inputs[name].present))[:MOST_PATIENTS]
            values, variance = np.nan_to_num(block[measured]), coordinates[name][measured].var(0)
            total, above = values.var(0).sum() + 1e-9, variance > _noise_level(values, rng)
            self.structure_[name] = {"axes": int(above.sum()), "share": float(variance[above].sum() / total)}
            scales.append(np.full(len(variance), total**-0.5))
            above_noise.append(above)
        scale, kept = np.concatenate(scales), np.concatenate(above_noise)
        weights = scale * kept if kept.any() else scale
        x = side_by_side(coordinates)[used] * weights
        count = min(MOST_AXES, len(used) // PATIENTS_PER_AXIS, max(1, kept.sum()))
        self.projection_ = (weights[:, None] * principal_axes(x - x.mean(0), count)).astype(np.float32)

    def _keep(self, mixture: Mixture, x: np.ndarray) -> None:
        """The means are rounded for privacy, as survival subtypes' centroids are."""
        rounded = mixture._replace(means=to_standard_error(mixture.means, x).astype(float))
        whole = len(np.unique(rounded.groups(x))) == len(mixture.means)
        self.mixture_ = (rounded if whole else mixture)._asdict()

    def _place(self, blocks: Blocks) -> np.ndarray:
        return (side_by_side(self.panel_.coordinates(blocks)) @ self.projection_).astype(float)

    def _groups(self, blocks: Blocks) -> np.ndarray:
        return Mixture(**self.mixture_).groups(self._place(blocks))


def _noise_level(values: np.ndarray, rng: np.random.Generator) -> float:
    """The variance along the first axis once each feature is shuffled (Horn's parallel analysis)."""
    shuffled = rng.permuted(values - values.mean(0), axis=0)
    return float((shuffled @ principal_axes(shuffled, 1)).var())


def _judge(x: np.ndarray, k: int, consensus: Consensus, test: CloudTest) -> dict[str, float]:
    """A row of `Discover.choice_`."""
    separation = float(min(separations(x, consensus.mixture), default=0))
    return {
        "k": k,
        "smallest": int(np.bincount(consensus.mixture.groups(x), minlength=k).min()),
        "stability": float(consensus.overlaps.mean(0).min()),
        "ambiguous": consensus.ambiguous,
        "separation": separation,
        "p": test.p_of(separation),
    }


def _best(choice: pd.DataFrame) -> int:
    """The row of the most subtypes that are all stable and apart; failing that, of the most stable."""
    large_enough = choice["smallest"] >= MIN_GROUP
    sound = large_enough & (choice["stability"] >= STABLE) & (choice["p"] <= ALPHA)
    return int(choice.index[sound][-1] if sound.any() else (choice["stability"] + large_enough).idxmax())
