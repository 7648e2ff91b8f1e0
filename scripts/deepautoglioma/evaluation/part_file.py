"""Plans and parts as files. Both are plain JSON, whose numbers come back exactly."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from deepautoglioma import __version__
from deepautoglioma.errors import InputError
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.folds import Outcome
from deepautoglioma.evaluation.parts import Part, Plan
from deepautoglioma.source import Source
from deepautoglioma.store.archive import MALFORMED, not_readable, read_archive, write_archive

FORMAT_VERSION = 1
OUTCOMES = "outcomes.json"
FRAMES = ("records", "markers")


def fingerprint(cohort: Source, model: Source) -> dict[str, str]:
    def checksum(source: Source) -> str:
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {"cohort": checksum(cohort), "model": checksum(model), "version of DeepAutoGlioma": __version__}


def write_plans(plans: list[Plan], folder: Path) -> None:
    folder.mkdir()
    for plan in plans:
        (folder / f"{plan.number:03}.json").write_text(json.dumps(asdict(plan), indent=1))


def read_plan(source: Source, inputs: dict[str, str]) -> Plan:
    with _expecting(source, "plan", "Give one of the plans that evaluate wrote."):
        return _plan(json.loads(source.path.read_bytes()), source, inputs)


def write_part(part: Part, path: Path) -> None:
    outcomes = json.dumps(
        [vars(outcome) for outcome in part.outcomes], default=lambda frame: frame.to_dict("list")
    )
    write_archive(path, "part", FORMAT_VERSION, {"plan": asdict(part.plan)}, {OUTCOMES: outcomes.encode()})


def read_parts(sources: list[Source], inputs: dict[str, str]) -> list[Part]:
    """Every part of one plan, each once."""
    parts = [_read_part(source, inputs) for source in sources]
    first = parts[0].plan
    for source, part in zip(sources, parts, strict=True):
        if (part.plan.design, part.plan.count) != (first.design, first.count):
            raise InputError(
                f"{source} and {sources[0]} were planned with different settings. Merge one plan's parts."
            )
    given = Counter(part.plan.number for part in parts)
    for number, times in given.items():
        if times > 1:
            names = " and ".join(
                str(s) for s, part in zip(sources, parts, strict=True) if part.plan.number == number
            )
            raise InputError(f"Part {number} was given more than once, as {names}. Give each part once.")
    if missing := [str(number) for number in range(1, first.count + 1) if number not in given]:
        raise InputError(
            f"Missing from the {first.count} planned parts: {', '.join(missing)}. Run those, then merge all."
        )
    return parts


def _read_part(source: Source, inputs: dict[str, str]) -> Part:
    remedy = "Give the part.zip that each planned job wrote."
    manifest, members = read_archive(source, "part", FORMAT_VERSION, remedy)
    with _expecting(source, "part", remedy):
        outcomes = [
            Outcome(**outcome | {name: pd.DataFrame(outcome[name]) for name in FRAMES})
            for outcome in json.loads(members[OUTCOMES])
        ]
        return Part(_plan(manifest["plan"], source, inputs), outcomes)


def _plan(content: dict[str, Any], source: Source, inputs: dict[str, str]) -> Plan:
    plan = Plan(Design(**content["design"]), int(content["number"]), int(content["count"]), content["inputs"])
    for name, mark in inputs.items():
        if plan.inputs[name] != mark:
            raise InputError(f"{source} was planned for another {name}. Use that {name}, or plan again.")
    return plan


@contextmanager
def _expecting(source: Source, kind: str, remedy: str) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except MALFORMED as error:
        raise not_readable(source, kind, remedy) from error
