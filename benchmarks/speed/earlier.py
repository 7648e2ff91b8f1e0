"""The earlier release, run on this checkout's environments."""

import json
import re
import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from benchmarks.speed.inputs import Inputs
from benchmarks.speed.measure import Cost
from dev.layout import GALAXY_BIN, PRODUCT_BIN


def checkout(inputs: Inputs) -> Path:
    """A copy of it, so that the original gains no caches or links."""
    assert inputs.earlier
    if not (copy := inputs.work / "earlier").exists():
        shutil.copytree(inputs.earlier, copy, symlinks=True, ignore=shutil.ignore_patterns(".*", "build"))
        for environment in (PRODUCT_BIN.parent, GALAXY_BIN.parent):
            (copy / environment.name).symlink_to(environment)
    return copy


def version(inputs: Inputs) -> str:
    source = (checkout(inputs) / "scripts/deepautoglioma/__init__.py").read_text()
    return re.findall(r'__version__ = "(.+)"', source)[0]


def remembered(inputs: Inputs, name: str, measure: Callable[[], dict[str, Cost]]) -> dict[str, Cost]:
    """A release does not change, so `--redo` need not measure it again."""
    if not (file := checkout(inputs) / f"{name}.json").exists():
        file.write_text(json.dumps({kind: asdict(cost) for kind, cost in measure().items()}))
    return {kind: Cost(**cost) for kind, cost in json.loads(file.read_text()).items()}
