"""The work on one split: refit the model and its rivals on the training patients, and apply them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import grid
from deepautoglioma.evaluation.baselines import without_omics
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.records import (
    PIPELINE,
    POOLED,
    records_of,
    training_records,
)
from deepautoglioma.evaluation.splits import Split, strata_of
from deepautoglioma.evaluation.variants import SHUFFLED, Variant, variants, without_recognition
from deepautoglioma.explain import markers
from deepautoglioma.model import Model
from deepautoglioma.steps.state import State

EVERYONE = "all"
"""The split of the grid search that settles the final model."""


@dataclass(frozen=True)
class Outcome:
    split: str
    repeat: int
    fold: int
    settings: grid.Settings
    """What the grid search chose."""
    records: pd.DataFrame = field(default_factory=pd.DataFrame)
    markers: pd.DataFrame = field(default_factory=pd.DataFrame)
    failures: dict[str, str] = field(default_factory=dict)
    """Why a rival could not be fitted, by name."""


def fit_split(
    model: Model, cohort: Cohort, design: Design, split: Split, cache: dict
) -> tuple[Model, grid.Settings, State]:
    """The user's model as the training patients alone make it, the settings they chose, and their state."""
    # Held-out patients are no new cohort: they are scaled as the training patients were.
    recipe, key = model.edit("prepare", scale_by_cohort=False), (split.repeat, split.fold)
    try:
        settings = grid.search(recipe, grid.candidates(design.grid, model), cohort, split.train, key)
        fitted = grid.with_settings(recipe, settings)
        return fitted, settings, fitted.fit_transform(cohort, split.train, key, cache)
    except InputError as error:
        raise InputError(f"The model could not be refitted {_where(split)}. {error}") from error


def run_split(model: Model, cohort: Cohort, design: Design, split: Split) -> Outcome:
    cache: dict = {}
    fitted, settings, trained = fit_split(model, cohort, design, split, cache)
    scorable = strata_of(cohort.samples, cohort.paired, model.task).notna().to_numpy()
    seen = split.train[scorable[split.train]]
    prediction = fitted.predict(cohort, split.test, cache=cache).for_scoring()
    on_seen = training_records(trained, fitted.classes)[scorable[trained.rows]]
    frames = [
        records_of(prediction, cohort, split.test).assign(model=PIPELINE),
        on_seen.assign(model=PIPELINE, role="train"),
        *without_omics(fitted, cohort, design.covariates, seen, split.test),
    ]
    explained, failures = (fitted, trained), {}
    for variant in _rivals(model, fitted, design):
        given = _shuffled(cohort, split, seen, model.seed) if variant.name == SHUFFLED else cohort
        # What no other variant can share is kept out of the cache, to save memory.
        shared = cache if given is cohort and not variant.draw else None
        key = (split.repeat, split.fold, variant.draw) if variant.draw else (split.repeat, split.fold)
        rival = variant.recipe
        try:
            state = rival.fit_transform(given, split.train, key, shared, recognise=variant.name == POOLED)
        except InputError as error:
            failures[variant.name] = f"It could not be fitted {_where(split)}. {error}"
            continue
        records = records_of(rival.predict(given, split.test, cache=shared).for_scoring(), given, split.test)
        frames.append(records.assign(model=variant.name, draw=variant.draw))
        if variant.name == POOLED:
            explained = rival, state
    place = {"split": split.name, "repeat": split.repeat, "fold": split.fold, "run": cohort.run}
    records = pd.concat(
        [
            frame.assign(draw=frame.get("draw", 0), role=frame.get("role", "test"), **place)
            for frame in frames
        ],
        ignore_index=True,
    )
    found = markers(*explained).astype({"weight": float}) if model.get("classify") else pd.DataFrame()
    return Outcome(split.name, split.repeat, split.fold, settings, records, found, failures)


def search_everyone(model: Model, cohort: Cohort, design: Design) -> Outcome:
    recipe, rows = model.edit("prepare", scale_by_cohort=False), np.arange(len(cohort))
    return Outcome(
        EVERYONE, 0, 0, grid.search(recipe, grid.candidates(design.grid, model), cohort, rows, (0, 0))
    )


def final_settings(outcomes: list[Outcome]) -> grid.Settings:
    return next((outcome.settings for outcome in outcomes if outcome.split == EVERYONE), {})


def _rivals(model: Model, fitted: Model, design: Design) -> Iterator[Variant]:
    # The user's k was chosen with every patient's survival, so it may shape pooled curves but no score.
    if model.get("cluster") and (k := len(model.get("cluster").classes_)) != len(
        fitted.get("cluster").classes_
    ):
        yield Variant(POOLED, fitted.edit("cluster", k=k))
    yield from variants(fitted, design.possible_comparisons(model))
    if SHUFFLED in design.compare:
        yield Variant(SHUFFLED, without_recognition(fitted).recipe())


def _shuffled(cohort: Cohort, split: Split, seen: np.ndarray, seed: int) -> Cohort:
    """Outcomes dealt anew among the patients on each side of the split, which so stays stratified."""
    random, order = np.random.default_rng([seed, split.repeat, split.fold, 1]), np.arange(len(cohort))
    patients = cohort.samples["patient"].to_numpy()
    for among in (split.test, seen, np.setdiff1d(split.train, seen)):
        _, first, patient = np.unique(patients[among].astype(str), return_index=True, return_inverse=True)
        order[among] = random.permutation(among[first])[patient]
    outcomes = cohort.samples.filter(["label", "time", "event"]).iloc[order].set_axis(cohort.samples.index)
    return replace(cohort, samples=cohort.samples.assign(**outcomes))


def _where(split: Split) -> str:
    which = {"cv": f"fold {split.fold} of repeat {split.repeat}", "splits": f"split {split.repeat}"}
    return f"on the training patients of {which.get(split.name, 'the hold-out split')}"
