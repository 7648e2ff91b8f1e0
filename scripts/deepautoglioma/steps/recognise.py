"""Decline a sample that is not typical of the subtype it would be given, or whose omics do not match."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np
import pandas as pd

from deepautoglioma.names import joined
from deepautoglioma.omic_kinds import Scale, kind_of
from deepautoglioma.recognition.agreement import Agreement
from deepautoglioma.recognition.projection import MIN_FEATURES
from deepautoglioma.recognition.review import Reason, Review
from deepautoglioma.recognition.typicality import LOW_RESIDUAL_QUANTILE, Typicality
from deepautoglioma.steps.base import Step, fitted
from deepautoglioma.steps.inner_splits import inner_folds
from deepautoglioma.steps.pools import first_samples, pools_of
from deepautoglioma.steps.selection import best_first
from deepautoglioma.steps.state import State

FEATURES = 2000
MIN_PATIENTS = 20
PLATFORM_NOISE, MAX_NOISE = 1.1, 1.5
"""A residual between these multiples of its limit is put down to another platform or pipeline."""
BATCH_ALLOWANCE = 1.25
CLEARLY_IMPURE = 0.6
TOO_FAR = (
    "its {} profile is further from the nearest subtype than training tumours are, as that of a tumour which "
    "the model has not learnt would be"
)


@dataclass(kw_only=True, eq=False)
class Recognise(Step):
    """Learn what each subtype's tumours look like, on the most variable features of each omic.

    A model adds this step by itself, last, once it can give a subtype or a risk.
    """

    role = "recognise"

    classes_: list[str] = fitted()
    """Empty for a model that gives only a risk."""
    omics_: dict[str, dict[str, Any]] = fitted()
    """By omic, the columns read, their typicality and, for alterations, the least burden.
    An omic with too few features or patients is absent."""
    agreements_: list[dict[str, Any]] = fitted()
    """For each two omics that predict each other well enough, their names and their agreement."""

    def fit(self, state: State, rng: np.random.Generator) -> Self:
        self.classes_, labels = _training_subtypes(state)
        held_out = inner_folds(state, labels, rng)
        self.omics_, coordinates = {}, {}
        for name, inputs in state.inputs.items():
            once = first_samples(inputs, state.patients)
            columns = np.sort(best_first(inputs.spread, inputs.kept)[:FEATURES])
            if len(columns) < MIN_FEATURES or (once & (labels >= 0)).sum() < MIN_PATIENTS:
                continue
            values, has = inputs.take(columns), inputs.present
            typicality = Typicality.fit(
                values[has],
                once[has],
                labels[has],
                pools_of(inputs, state.patients),
                max(1, len(self.classes_)),
                held_out[:, has],
            )
            self.omics_[name] = {"columns": columns, "typicality": typicality}
            if inputs.alterations:
                self.omics_[name]["least_burden"] = np.quantile(_burden(values[once]), LOW_RESIDUAL_QUANTILE)
            coordinates[name] = np.where(once[:, None], typicality.subtypes.coordinates(values), np.nan)
        self.agreements_ = []
        for (first, x), (second, y) in combinations(coordinates.items(), 2):
            both = ~np.isnan(x[:, 0] + y[:, 0])
            if agreement := Agreement.fit(x[both], y[both], held_out[:, both]):
                self.agreements_.append({"omics": [first, second], "agreement": agreement})
        return self

    def transform(self, state: State) -> State:
        return state

    def review(self, state: State, review: Review) -> None:
        labels = np.zeros(len(state.rows), int)
        if state.probabilities is not None:
            labels = state.probabilities.argmax(1)
        elif state.subtypes is not None:
            labels = pd.Index(self.classes_).get_indexer(state.subtypes)
        coordinates, unaltered = {}, {}
        for name, learnt in self.omics_.items():
            if name in review.usable:
                values = state.inputs[name].take(learnt["columns"])
                values[~review.usable[name]] = np.nan
                coordinates[name] = learnt["typicality"].subtypes.coordinates(values)
                # A platform's bias is its own in each omic, and would pass for another patient.
                coordinates[name][review.other_platform[name]] = np.nan
                _review_typicality(name, learnt["typicality"], values, labels, state, review)
                if "least_burden" in learnt:
                    unaltered[name] = _burden(values) <= learnt["least_burden"]
        _review_unaltered(unaltered, review)
        for entry in self.agreements_:
            first, second = entry["omics"]
            if first in coordinates and second in coordinates:
                evidence = entry["agreement"].evidence(coordinates[first], coordinates[second])
                evidence = evidence * _share_kept(state, first) * _share_kept(state, second)
                review.decline(
                    evidence > entry["agreement"].limit + np.log(review.pairs),
                    Reason.DISCORDANT,
                    f"its {first} and its {second} seem to come from different patients",
                )


def _training_subtypes(state: State) -> tuple[list[str], np.ndarray]:
    """The model's classes, and each training sample's number among them (-1 if it has none of them)."""
    if not state.classes:
        return [], np.zeros(len(state.rows), int)
    known = state.samples["label"].astype(str) if state.subtypes is None else state.subtypes
    return state.classes, pd.Index(state.classes).get_indexer(known)


def _share_kept(state: State, omic: str) -> np.ndarray | float:
    """Taking normal tissue out magnifies a sample's noise by the inverse of this."""
    return state.share_kept.get(omic, 1.0)


def _burden(values: np.ndarray) -> np.ndarray:
    """Each sample's mean departure from its own median; NaN without features."""
    frame = pd.DataFrame(values.T)
    return (frame - frame.median()).abs().mean().to_numpy()


def _review_unaltered(unaltered: dict[str, np.ndarray], review: Review) -> None:
    """A tumour may have a quiet genome, but without another omic it cannot be told from normal tissue."""
    nothing_else = [~usable | unaltered.get(omic, False) for omic, usable in review.usable.items()]
    review.decline(
        np.all(nothing_else, axis=0) & np.any(list(review.usable.values()), axis=0),
        Reason.ATYPICAL,
        lambda sample: (
            f"it has next to no changes in its {joined(o for o in unaltered if unaltered[o][sample])}, as "
            "normal tissue would, and no other omic to go by"
        ),
    )


def _review_typicality(
    omic: str, typicality: Typicality, values: np.ndarray, labels: np.ndarray, state: State, review: Review
) -> None:
    along, residual = typicality.subtypes.distances(values, labels)
    share, foreign = _share_kept(state, omic), review.other_platform[omic]
    noise = residual * np.sqrt(share) / typicality.most_residual[labels]
    max_noise = np.where(foreign, np.inf, MAX_NOISE)
    if state.inputs[omic].alterations:
        # Any tumour may have a few rare changes, so these count only where no other omic can vouch for it.
        others = [usable for name, usable in review.usable.items() if not state.inputs[name].alterations]
        too_far = (along > typicality.most_along[labels]) | (noise > max_noise)
        review.decline(too_far & ~np.any(others, axis=0), Reason.ATYPICAL, TOO_FAR.format(omic))
        return
    betas = kind_of(omic).scale is Scale.BETA
    if not betas:
        # With no absolute scale, another lab's bias is large, and lies along the tumours' axes too.
        along = along * np.sqrt(share) / BATCH_ALLOWANCE / np.where(foreign, noise.clip(1), 1)
    # A sample that stays noisy once much has been taken out was not diluted with the normal tissue that the
    # model knows, or not measured as that was. Betas unmix exactly, so they get no allowance.
    max_noise = np.where(share < CLEARLY_IMPURE, 1 if betas else PLATFORM_NOISE, max_noise)
    too_far = (along > typicality.most_along[labels]) | (noise > max_noise)
    review.mark_other_platform(noise > PLATFORM_NOISE, omic)
    review.decline(too_far, Reason.ATYPICAL, TOO_FAR.format(omic))
    review.decline(
        (residual < typicality.least_residual[labels]) & (share == 1) & ~foreign,
        Reason.ATYPICAL,
        f"its {omic} lacks the changes of its own that every training tumour has, as normal tissue would",
    )
