"""Models on disk: settings as JSON and numbers as safetensors. Loading one can run no code."""

import json
from copy import deepcopy
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd
from safetensors import SafetensorError
from safetensors.numpy import load, save

from deepautoglioma import __version__
from deepautoglioma.model import Model
from deepautoglioma.presets import SETTINGS
from deepautoglioma.ready import model_source
from deepautoglioma.recognition.agreement import Agreement
from deepautoglioma.recognition.control_check import ControlCheck
from deepautoglioma.recognition.dilution import Dilution
from deepautoglioma.recognition.survival_level import SurvivalLevel
from deepautoglioma.recognition.typicality import Subtypes, Typicality
from deepautoglioma.source import Source
from deepautoglioma.steps.base import Step
from deepautoglioma.steps.batch_offsets import BatchOffsets
from deepautoglioma.steps.chain import STEPS
from deepautoglioma.steps.clinical_features import ClinicalFeature
from deepautoglioma.steps.clinical_stack import ClinicalStack
from deepautoglioma.steps.panel import Panel
from deepautoglioma.steps.profile_check import ProfileCheck
from deepautoglioma.steps.purity import Purity
from deepautoglioma.store.archive import MALFORMED, not_readable, read_archive, write_archive
from deepautoglioma.store.model_migration import from_format_1, panel_from_format_1

FORMAT_VERSION = 2
ARRAYS = "arrays.safetensors"
RECORDS = {
    "panel": Panel,
    "likeness": ProfileCheck,
    "control check": ControlCheck,
    "batch offsets": BatchOffsets,
    "purity": Purity,
    "dilution": Dilution,
    "typicality": Typicality,
    "subtypes": Subtypes,
    "agreement": Agreement,
    "clinical stack": ClinicalStack,
    "clinical feature": ClinicalFeature,
    "survival level": SurvivalLevel,
}
REMEDY = "Give the model that the stage before wrote, or that the workflow produced."
LIBRARIES = ("numpy", "pandas", "scipy", "scikit-learn", "keras", "numba")


def save_model(model: Model, path: Path | str) -> None:
    """Write a fitted model to a zip file.

    It raises InputError instead if a subtype has so few patients that the file would reveal their values.

    Parameters
    ----------
    model : Model
    path : Path or str
    """
    for step in model.steps:
        step.check_shareable()
    arrays: dict[str, np.ndarray] = {}
    steps = [
        {
            "role": step.role,
            "settings": _pack(step.get_params(), arrays),
            "learnt": _pack(step.learnt(), arrays),
        }
        for step in model.steps
    ]
    manifest = {"preset": model.preset, "seed": model.seed, "software": _software(), "steps": steps}
    manifest |= {"run": model.run, "card": model.card}
    content = save(arrays)
    manifest["checksum"] = _checksum(steps, content)
    write_archive(Path(path), "model", FORMAT_VERSION, manifest, {ARRAYS: content})


def load_model(file: Source | Path | str) -> Model:
    """Read a model of this or an earlier format; raise InputError if the file is damaged or no model.

    Parameters
    ----------
    file : Source, Path or str
        Or the name of a ready model: "glioma-classes" or "glioma-survival".
    """
    file = model_source(file)
    manifest, members = read_archive(file, "model", FORMAT_VERSION, REMEDY)
    try:
        arrays = load(members[ARRAYS])
        steps = [_step(entry, arrays, manifest["format_version"]) for entry in manifest["steps"]]
        checksum = _checksum(manifest["steps"], members[ARRAYS])
        if manifest["preset"] not in SETTINGS or manifest["checksum"] != checksum:
            raise ValueError("the model was changed after it was saved")
        run, card = str(manifest.get("run", "")), dict(manifest.get("card", {}))  # format 1 has neither
        return Model(steps, manifest["preset"], int(manifest["seed"]), run, card)
    except (SafetensorError, *MALFORMED) as error:
        raise not_readable(Source.of(file), "model", REMEDY) from error


@cache
def _software() -> dict[str, str]:
    return {"deepautoglioma": __version__} | {name: version(name) for name in LIBRARIES}


def _checksum(steps: list[dict[str, Any]], arrays: bytes) -> int:
    """Ties the settings to the arrays, which the zip's own checks do not once it has been repacked."""
    return crc32(arrays, crc32(json.dumps(steps).encode()))


def _step(entry: dict[str, Any], arrays: dict[str, np.ndarray], format_version: int) -> Step:
    entry = deepcopy(entry)  # the checksum is of the entry as it was saved
    if format_version == 1 and (panel := entry["learnt"].get("panel_")):
        panel_from_format_1(panel["$panel"])
    settings, learnt = _unpack(entry["settings"], arrays), _unpack(entry["learnt"], arrays)
    if format_version == 1:
        from_format_1(entry["role"], settings, learnt)
    step = STEPS[entry["role"]](**settings)
    for name in step.learnt():
        setattr(step, name, learnt[name])
    return step


def _pack(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    """JSON for a value, with its arrays moved to `arrays` and named by {"$kind": ...}."""
    if isinstance(value, pd.Index):
        return {"$names": _pack(np.frombuffer("\0".join([*value.tolist(), ""]).encode(), np.uint8), arrays)}
    if isinstance(value, np.ndarray):
        arrays[key := str(len(arrays))] = np.ascontiguousarray(value)
        return {"$array": key}
    if isinstance(value, dict):
        return {name: _pack(item, arrays) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_pack(item, arrays) for item in value]
    for kind, record in RECORDS.items():
        if isinstance(value, record):
            return {f"${kind}": _pack(vars(value), arrays)}
    return value.item() if isinstance(value, np.generic) else value


def _unpack(value: Any, arrays: dict[str, np.ndarray]) -> Any:
    match value:
        case {"$array": key}:
            return arrays[key]
        case {"$names": packed}:
            return pd.Index(np.array(_unpack(packed, arrays).tobytes().decode().split("\0"), object)[:-1])
        case dict():
            items = {name: _unpack(item, arrays) for name, item in value.items()}
            kind = next((kind for kind in RECORDS if f"${kind}" in items), None)
            return RECORDS[kind](**items[f"${kind}"]) if kind else items
        case list():
            return [_unpack(item, arrays) for item in value]
    return value
