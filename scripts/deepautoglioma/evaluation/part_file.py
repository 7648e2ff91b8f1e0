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
from deepautoglioma.evaluation.folds import SplitFit
from deepautoglioma.evaluation.parts import Part, Plan
from deepautoglioma.source import Source
from deepautoglioma.store.archive import MALFORMED, not_readable, read_archive, write_archive

FORMAT_VERSION = 1
FITS_FILE = "outcomes.json"
FRAMES = ("records", "markers", "subsets", "hidden", "risk_features")


def fingerprint(cohort: Source, model: Source) -> dict[str, str]:
    """Return what all jobs of a plan must share: two SHA-256 checksums and the software's version.

    Parameters
    ----------
    cohort, model : Source
        The files to checksum.
    """

    def checksum(source: Source) -> str:
        with source.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return {"cohort": checksum(cohort), "model": checksum(model), "version of DeepAutoGlioma": __version__}


def write_plans(plans: list[Plan], folder: Path) -> None:
    """Write each plan to a file of its own: 001.json, 002.json and so on.

    Parameters
    ----------
    plans : list of Plan
    folder : Path
        Made here; it must not exist yet.
    """
    folder.mkdir()
    for plan in plans:
        (folder / f"{plan.number:03}.json").write_text(json.dumps(asdict(plan), indent=1))


def read_plan(source: Source, inputs: dict[str, str]) -> Plan:
    """Read a plan, raising InputError if it is malformed or was made for other inputs.

    Parameters
    ----------
    source : Source
    inputs : dict
        This job's `fingerprint`.
    """
    with _expecting(source, "plan", "Give one of the plans that evaluate wrote."):
        return _plan(json.loads(source.path.read_bytes()), source, inputs)


def write_part(part: Part, path: Path) -> None:
    """Write one job's fits, with its plan, as a zip archive.

    Parameters
    ----------
    part : Part
    path : Path
    """
    fits = json.dumps([vars(fit) for fit in part.fits], default=lambda frame: frame.to_dict("list"))
    write_archive(path, "part", FORMAT_VERSION, {"plan": asdict(part.plan)}, {FITS_FILE: fits.encode()})


def read_parts(sources: list[Source], inputs: dict[str, str]) -> list[Part]:
    """Read the parts of one plan, raising InputError unless each is given exactly once.

    Parameters
    ----------
    sources : list of Source
    inputs : dict
        This job's `fingerprint`, which every part must share.
    """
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
    remedy = "Give the part that each planned job wrote."
    manifest, members = read_archive(source, "part", FORMAT_VERSION, remedy)
    with _expecting(source, "part", remedy):
        fits = [
            SplitFit(**fit | {name: pd.DataFrame(fit[name]) for name in FRAMES})
            for fit in json.loads(members[FITS_FILE])
        ]
        return Part(_plan(manifest["plan"], source, inputs), fits)


def _plan(content: dict[str, Any], source: Source, inputs: dict[str, str]) -> Plan:
    plan = Plan(Design(**content["design"]), int(content["number"]), int(content["count"]), content["inputs"])
    for name, checksum in inputs.items():
        if plan.inputs[name] != checksum:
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
