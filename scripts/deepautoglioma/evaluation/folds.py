"""The work on one split: refit the model and its baselines on the training patients, and apply them."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation import grid
from deepautoglioma.evaluation.baselines import without_omics
from deepautoglioma.evaluation.contributions import with_omics_hidden
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.left_out import LEFT_OUT
from deepautoglioma.evaluation.records import (
    PIPELINE,
    POOLED,
    has_any,
    omics_of,
    one_per_patient,
    records_of,
    risk_groups,
    unchecked_records,
)
from deepautoglioma.evaluation.splits import Split, strata_of
from deepautoglioma.evaluation.subsets import SUBSET
from deepautoglioma.evaluation.variants import (
    SHUFFLED,
    Variant,
    omic_weights,
    omics_read,
    variants,
    without_recognition,
)
from deepautoglioma.explain import markers, risk_composition
from deepautoglioma.model import Model
from deepautoglioma.steps.state import State

WHOLE_COHORT = "all"
"""The `split` of the grid search on all patients, which chooses the final model's settings."""
RISK_FEATURES = 2000


@dataclass(frozen=True)
class SplitFit:
    """What came of refitting the model and its baselines on one split.

    Attributes
    ----------
    split : str
        The split's name, or `WHOLE_COHORT` for the final grid search, which has only `settings`.
    repeat, fold : int
    settings : dict
        What the grid search chose; empty without a grid.
    records : pandas.DataFrame
        Every model's predictions for the test samples, and those of the user's model for the training
        samples, told apart by `records.SET_COLUMNS`.
    markers : pandas.DataFrame
        From `explain.markers`; empty without a classifier.
    failures : dict of str to str
        For each baseline that could not be fitted, the reason.
    subsets : pandas.DataFrame
        The records of the user's model for the held-out patients who lack an omic.
    hidden : pandas.DataFrame
        From `contributions.with_omics_hidden`, on the design's main split.
    omic_weights : dict of str to float
        What the user's model learnt; empty if it has none.
    scored_omics : list of str
        The cohort's.
    risk_features : pandas.DataFrame
        From `explain.risk_composition`; empty without a risk score.
    """

    split: str
    repeat: int
    fold: int
    settings: grid.Settings
    records: pd.DataFrame = field(default_factory=pd.DataFrame)
    markers: pd.DataFrame = field(default_factory=pd.DataFrame)
    failures: dict[str, str] = field(default_factory=dict)
    subsets: pd.DataFrame = field(default_factory=pd.DataFrame)
    hidden: pd.DataFrame = field(default_factory=pd.DataFrame)
    omic_weights: dict[str, float] = field(default_factory=dict)
    scored_omics: list[str] = field(default_factory=list)
    risk_features: pd.DataFrame = field(default_factory=pd.DataFrame)


def fit_split(
    model: Model, cohort: Cohort, design: Design, split: Split, cache: dict
) -> tuple[Model, grid.Settings, State]:
    """Refit the user's model, grid search included, on one split's training patients alone.

    Parameters
    ----------
    model : Model
        Not changed.
    cohort : Cohort
    design : Design
    split : Split
    cache : dict
        Filled with fitted steps, for the baselines of this split to reuse.

    Returns
    -------
    fitted : Model
    settings : dict
        What the grid search chose.
    state : State
        The training samples after every step.
    """
    # Held-out patients come from the training cohort, so they take its scaling and not their own.
    recipe, key = model.edit("prepare", scale_by_cohort=False), (split.repeat, split.fold)
    try:
        settings = grid.search(recipe, grid.candidates(design.grid, model), cohort, split.train, key)
        fitted = grid.with_settings(recipe, settings)
        return fitted, settings, fitted.fit_transform(cohort, split.train, key, cache)
    except InputError as error:
        raise InputError(f"The model could not be refitted {_where(split)}. {error}") from error


def run_split(model: Model, cohort: Cohort, design: Design, split: Split) -> SplitFit:
    """Refit the model and every baseline on one split, and predict its test patients.

    A baseline that cannot be fitted is recorded as a failure. If the user's model cannot be, InputError is
    raised.

    Parameters
    ----------
    model : Model
        As fitted on the whole cohort. Not changed.
    cohort : Cohort
    design : Design
    split : Split
    """
    cache: dict = {}
    fitted, settings, trained = fit_split(model, cohort, design, split, cache)
    scorable = strata_of(cohort.samples, cohort.complete, model.task).notna().to_numpy()
    seen = split.train[scorable[split.train]]
    on_seen = unchecked_records(trained, fitted.classes)[scorable[trained.rows]]
    prediction = fitted.predict(cohort, split.test, cache=cache).for_scoring()
    frames = [
        records_of(prediction, cohort, split.test).assign(model=PIPELINE),
        on_seen.assign(model=PIPELINE, role="train"),
        *without_omics(fitted, cohort, design.covariates, seen, split.test),
    ]
    risk_features = pd.DataFrame()
    if fitted.get("risk"):
        frames[0]["risk_group"] = risk_groups(frames[0]["risk"], one_per_patient(on_seen)["risk"])
        risk_features = risk_composition(fitted, trained, RISK_FEATURES)[["omic", "feature", "direction"]]
    explained, failures, own = (fitted, trained), {}, {PIPELINE: fitted}
    for variant in _baselines(model, fitted, design):
        given = _shuffled(cohort, split, seen, model.seed) if variant.name == SHUFFLED else cohort
        # What no other variant can share is kept out of the cache, to save memory.
        shared = cache if given is cohort and not variant.draw else None
        key = (split.repeat, split.fold, variant.draw) if variant.draw else (split.repeat, split.fold)
        baseline = variant.recipe
        try:
            state = baseline.fit_transform(given, split.train, key, shared, recognise=variant.name == POOLED)
        except InputError as error:
            failures[variant.name] = f"It could not be fitted {_where(split)}. {error}"
            continue
        test = split.test[has_any(cohort, [variant.omic], split.test)] if variant.omic else split.test
        if len(test):
            frames.append(
                _tested(baseline, given, test, shared).assign(model=variant.name, draw=variant.draw)
            )
        if variant.name == POOLED:
            explained, own[POOLED] = (baseline, state), baseline
    trained.memo.clear()
    hidden = [with_omics_hidden(fitted, prediction.state)] if split.name == design.main_split else []
    found = markers(*explained) if model.get("classify") else pd.DataFrame()
    return SplitFit(
        split.name,
        split.repeat,
        split.fold,
        settings,
        records=_stacked(frames, split, cohort),
        markers=found,
        failures=failures,
        subsets=_subsets(own, cohort, split, cache),
        hidden=_stacked(hidden, split, cohort),
        omic_weights=omic_weights(fitted),
        scored_omics=cohort.scored_omics,
        risk_features=risk_features,
    )


def run_left_out(model: Model, cohort: Cohort, design: Design, split: Split) -> SplitFit:
    """Refit the user's model alone without one batch, and predict that batch.

    If the other batches cannot train it, that is recorded as a failure.

    Parameters
    ----------
    model, cohort, design
        As for `run_split`.
    split : Split
        From `left_out.left_out_splits`.
    """
    fit = SplitFit(split.name, split.repeat, split.fold, {})
    try:
        if model.task == "classification" and cohort.samples["label"].iloc[split.train].nunique() < 2:
            raise InputError(
                f"The model could not be refitted {_where(split)}: fewer than two subtypes are left."
            )
        fitted, settings, _ = fit_split(model, cohort, design, split, {})
    except InputError as error:
        return replace(fit, failures={PIPELINE: str(error)})
    records = _tested(fitted, cohort, split.test, None).assign(model=PIPELINE)
    return replace(fit, settings=settings, records=_stacked([records], split, cohort))


def search_whole_cohort(model: Model, cohort: Cohort, design: Design) -> SplitFit:
    """Run the grid search on all patients, to choose the final model's settings.

    Parameters
    ----------
    model : Model
    cohort : Cohort
    design : Design
    """
    recipe, rows = model.edit("prepare", scale_by_cohort=False), np.arange(len(cohort))
    settings = grid.search(recipe, grid.candidates(design.grid, model), cohort, rows, (0, 0))
    return SplitFit(WHOLE_COHORT, 0, 0, settings)


def final_settings(fits: list[SplitFit]) -> grid.Settings:
    """Return the settings that the grid search chose on all patients; empty without a grid.

    Parameters
    ----------
    fits : list of SplitFit
        From `parts.evaluate` or `parts.merge`.
    """
    return next((fit.settings for fit in fits if fit.split == WHOLE_COHORT), {})


def _tested(fitted: Model, cohort: Cohort, rows: np.ndarray, cache: dict | None) -> pd.DataFrame:
    return records_of(fitted.predict(cohort, rows, cache=cache).for_scoring(), cohort, rows)


def _subsets(models: dict[str, Model], cohort: Cohort, split: Split, cache: dict) -> pd.DataFrame:
    """The records of held-out patients who lack an omic, if they have one that the model reads."""
    rows = split.subset[has_any(cohort, omics_read(models[PIPELINE]), split.subset)]
    frames = [
        _tested(own, cohort, rows, cache).assign(model=name) for name, own in models.items() if len(rows)
    ]
    return _stacked(frames, replace(split, name=split.name + SUBSET), cohort)


def _stacked(frames: list[pd.DataFrame], split: Split, cohort: Cohort) -> pd.DataFrame:
    """Several models' records in one table, labelled with their split and run, and each sample's omics."""
    if not any(map(len, frames)):
        return pd.DataFrame()
    place = {"split": split.name, "repeat": split.repeat, "fold": split.fold, "run": cohort.run}
    labelled = (own.assign(draw=own.get("draw", 0), role=own.get("role", "test"), **place) for own in frames)
    records = pd.concat(labelled, ignore_index=True)
    return records.assign(omics=records["sample"].map(omics_of(cohort)))


def _baselines(model: Model, fitted: Model, design: Design) -> Iterator[Variant]:
    # The user's k was chosen with every patient's survival, so it may shape pooled curves but no score.
    if (cluster := model.get("cluster")) and len(cluster.classes_) != len(fitted.get("cluster").classes_):
        yield Variant(POOLED, fitted.edit("cluster", k=len(cluster.classes_)))
    yield from variants(fitted, design.possible_comparisons(model))
    if SHUFFLED in design.compare:
        yield Variant(SHUFFLED, without_recognition(fitted).recipe())


def _shuffled(cohort: Cohort, split: Split, seen: np.ndarray, seed: int) -> Cohort:
    """The cohort with outcomes permuted within each side of the split, so that it stays stratified."""
    random, order = np.random.default_rng([seed, split.repeat, split.fold, 1]), np.arange(len(cohort))
    patients = cohort.samples["patient"].to_numpy()
    for among in (split.test, seen, np.setdiff1d(split.train, seen)):
        _, first, patient = np.unique(patients[among].astype(str), return_index=True, return_inverse=True)
        order[among] = random.permutation(among[first])[patient]
    outcomes = cohort.samples.filter(["label", "time", "event"]).iloc[order].set_axis(cohort.samples.index)
    return replace(cohort, samples=cohort.samples.assign(**outcomes))


def _where(split: Split) -> str:
    if split.name.startswith(LEFT_OUT):
        return f"without {split.name.removeprefix(LEFT_OUT)}"
    which = {"cv": f"fold {split.fold} of repeat {split.repeat}", "splits": f"split {split.repeat}"}
    return f"on the training patients of {which.get(split.name, 'the hold-out split')}"
