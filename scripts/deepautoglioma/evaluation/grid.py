"""Grid search, on training patients only."""

from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from deepautoglioma.cohort import Cohort
from deepautoglioma.commands import STAGES
from deepautoglioma.commands.values import convert
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.metrics import FOLD_SCORES
from deepautoglioma.evaluation.records import one_per_patient, records_of
from deepautoglioma.evaluation.scores import score_of
from deepautoglioma.evaluation.splits import make_splits, strata_of
from deepautoglioma.evaluation.variants import without_recognition
from deepautoglioma.model import Model
from deepautoglioma.names import suggested
from deepautoglioma.read_by import unread

INNER_FOLDS = 3
MOST_CANDIDATES = 64
EXAMPLE = "encode.latent=32,64; classify.dropout=0,0.2"

Settings = dict[str, Any]
"""Values by `role.setting`."""


def candidates(grid: str, model: Model) -> list[Settings]:
    """Parse a grid into every combination of its values; none for an empty text.

    Parameters
    ----------
    grid : str
        As in "encode.latent=32,64; classify.dropout=0,0.2".
    model : Model
        The grid may name only settings that its steps read.

    Raises
    ------
    InputError
        If a setting or value is invalid, or there are over `MOST_CANDIDATES` combinations.
    """
    values: dict[str, list[Any]] = {}
    for entry in filter(str.strip, grid.replace("\n", ";").split(";")):
        name, _, texts = entry.partition("=")
        name = name.strip().replace("-", "_")
        if not (listed := [text.strip() for text in texts.split(",") if text.strip()]) or name in values:
            raise InputError(
                f"Grid, '{entry.strip()}': name each setting once, with its values, as in '{EXAMPLE}'."
            )
        values[name] = list(dict.fromkeys(_value(model, name, text) for text in listed))
    if (count := np.prod([float(len(listed)) for listed in values.values()])) > MOST_CANDIDATES:
        raise InputError(
            f"The grid has {count:.0f} combinations; the limit is {MOST_CANDIDATES}. Give fewer values."
        )
    return [dict(zip(values, chosen, strict=True)) for chosen in product(*values.values()) if chosen]


def with_settings(model: Model, settings: Settings) -> Model:
    """Return an unfitted copy of a model with some settings changed.

    Parameters
    ----------
    model : Model
    settings : dict
        Values by `role.setting`.
    """
    recipe = model.recipe()
    for name, value in settings.items():
        role, setting = name.split(".")
        recipe = recipe.edit(role, **{setting: value})
    return recipe


def search(
    model: Model, tried: list[Settings], cohort: Cohort, rows: np.ndarray, key: tuple[int, int]
) -> Settings:
    """Return the settings that score best in inner cross-validation. A tie goes to those listed first.

    Parameters
    ----------
    model : Model
    tried : list of dict
        From `candidates`. With fewer than two, nothing is fitted.
    cohort : Cohort
    rows : array of int
        The rows of the cohort that the search may see.
    key : tuple of int
        The outer repeat and fold, which give these fits their own random numbers.
    """
    if len(tried) < 2:
        return tried[0] if tried else {}
    samples = cohort.samples.iloc[rows]
    strata = strata_of(samples, cohort.complete[rows], model.task)
    scores, failures = np.zeros((len(tried), INNER_FOLDS)), {}
    for inner, split in enumerate(make_splits(samples["patient"], strata, "cv", INNER_FOLDS, 1, model.seed)):
        train, test = rows[split.train], rows[split.test]
        cache: dict = {}
        for place, settings in enumerate(tried):
            try:
                fitted = with_settings(without_recognition(model), settings).fit(
                    cohort, train, key=(*key, split.fold), cache=cache
                )
            except InputError as error:
                failures[place] = error
                continue
            prediction = fitted.predict(cohort, test, cache=cache).for_scoring()
            records = one_per_patient(records_of(prediction, cohort, test)).assign(draw=0, repeat=1, fold=1)
            scores[place, inner] = pd.Series(
                [score_of(records, metric).value for metric in FOLD_SCORES[model.task]]
            ).mean()
    if len(failures) == len(tried):
        raise InputError(f"No setting of the grid could be fitted in its inner folds. {failures[0]}")
    totals = np.nansum(scores, axis=1).round(9)
    totals[list(failures)] = -np.inf
    return tried[int(totals.argmax())]


def describe(settings: Settings) -> str:
    """Write settings as in "encode.latent=32, classify.dropout=0.2".

    Parameters
    ----------
    settings : dict
        Values by `role.setting`.
    """
    return ", ".join(f"{name}={value}" for name, value in settings.items())


def _value(model: Model, name: str, text: str) -> Any:
    searchable = {
        f"{step.role}.{option.name}": option
        for step in model.steps
        if step.role in STAGES
        for option in STAGES[step.role].options
        if option.name in step.get_params()
        and option.name not in unread(step.role, step.get_params())
        and option.kind not in ("file", "files", "list")
        and option.name != "method"
    }
    if name not in searchable:
        raise InputError(f"Grid, '{name}': the model reads no such setting. {suggested(name, searchable)}")
    try:
        return convert(searchable[name], text)
    except InputError as error:
        raise InputError(f"Grid, '{name}': {error}") from error
