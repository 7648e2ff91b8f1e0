"""Which run of `prepare`, and which model, a result is about."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from deepautoglioma.errors import InputError

DIGEST_LENGTH = 12
REFITTED_ROLES = ("recognise",)
"""Later stages fit these again, so they say nothing of which model this is."""


@dataclass
class Origin:
    """Where a result comes from. Whatever is unknown is empty.

    Parameters
    ----------
    run : str
        The `run` of the cohort.
    lineage : list of str
        The model, as `lineage_of` gives it.
    refitted : list of str
        The lineage of the model that a grid search made from it.
    wrote : dict of str to str
        By file name, the digests of the stage's tables that other stages read.
    read : str
        The digest of such a table, for a stage that was given one whose origin it could not tell.
    """

    run: str = ""
    lineage: list[str] = field(default_factory=list)
    refitted: list[str] = field(default_factory=list)
    wrote: dict[str, str] = field(default_factory=dict)
    read: str = ""


class _Model(Protocol):
    steps: list[Any]
    seed: int


def lineage_of(model: _Model) -> list[str]:
    """Name each step by its role and a digest of its settings and the seed.

    Parameters
    ----------
    model : Model
        Fitted or not. Only its `steps` and `seed` are read: with the cohort, they decide what it learns.

    Returns
    -------
    list of str
        Such as ``["prepare 4be1...", "pair 90c2..."]``. It starts with the lineage of every model that
        this one was extended from.
    """
    lineage = []
    for step in model.steps:
        if step.role not in REFITTED_ROLES:
            recipe = json.dumps([model.seed, step.get_params()], sort_keys=True, default=_as_json)
            lineage.append(f"{step.role} {_digest(recipe.encode())}")
    return lineage


def table_digest(path: Path) -> str:
    """A short name for a table's content, whatever its line ends.

    Parameters
    ----------
    path : Path
        The table.
    """
    return _digest(path.read_bytes().replace(b"\r\n", b"\n"))


def check_one_model(origins: Sequence[tuple[str, Origin]]) -> None:
    """Refuse results that are not all about one cohort and one model, or the models it was extended from.

    Parameters
    ----------
    origins : sequence of (str, Origin)
        Each result's name for the message, and its origin.

    Raises
    ------
    InputError
        Naming two results that do not belong together.
    """
    runs = {origin.run: name for name, origin in reversed(origins) if origin.run}
    if len(runs) > 1:
        second, first = list(runs.values())[-2:]
        raise InputError(
            f"{first} and {second} come from different runs of prepare, with other samples, values or "
            "outcomes. Make a report for each run."
        )
    # The model that a grid search was given and the one that it chose count as the same model.
    searches = [(origin.lineage, origin.refitted) for _, origin in origins if origin.refitted]
    for place, (first, one) in enumerate(origins):
        for second, other in origins[place + 1 :]:
            if not any(_continues(known, other.lineage) for known in _alternatives(one.lineage, searches)):
                raise InputError(
                    f"{first} and {second} are about different models: "
                    f"{_difference(one.lineage, other.lineage)}. Make a report for each model, from the "
                    "results of the stages that led to it."
                )


def _alternatives(lineage: list[str], searches: list[tuple[list[str], list[str]]]) -> list[list[str]]:
    found = [lineage]
    for known in found:  # grows, since a search may follow a search
        for pair in searches:
            if any(_continues(known, model) for model in pair):
                found += [model for model in pair if model not in found]
    return found


def _continues(one: list[str], other: list[str]) -> bool:
    return one[: len(other)] == other[: len(one)]


def _difference(one: list[str], other: list[str]) -> str:
    first, second = next((a.split()[0], b.split()[0]) for a, b in zip(one, other, strict=False) if a != b)
    if first != second:
        return f"one went through {first} where the other went through {second}"
    return f"they differ in the settings {'or seed ' if first == 'prepare' else ''}of {first}"


def _as_json(setting: Any) -> Any:
    """Settings that are arrays, such as an annotation's links."""
    values = np.asarray(setting)
    return values.tolist() if values.dtype == object or not values.ndim else _digest(values.tobytes())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:DIGEST_LENGTH]
