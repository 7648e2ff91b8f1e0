"""The block that runs the workflows in a local Galaxy."""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.speed import earlier
from benchmarks.speed.inputs import BY_WORKFLOW, Inputs
from benchmarks.speed.measure import Cost, environment_of
from benchmarks.speed.table import faster
from dev.layout import GALAXY_BIN, ROOT


def block(inputs: Inputs) -> Iterator[str]:
    if not (GALAXY_BIN / "galaxy-web").exists():
        raise SystemExit("The block galaxy needs Galaxy's environment. `make demo` sets it up.")
    ours = _costs(inputs, ROOT)
    theirs = earlier.remembered(inputs, "galaxy", lambda: _costs(inputs, earlier.checkout(inputs)))
    for kind in BY_WORKFLOW:
        yield faster(f"The {kind} workflow in Galaxy", ours[kind], earlier.version(inputs), theirs[kind], 1.5)


def _costs(inputs: Inputs, checkout: Path) -> dict[str, Cost]:
    """Each checkout has the `galaxy_runs` that knows its own workflows."""
    inputs.warm_up(checkout)
    script = [GALAXY_BIN / "python", "-m", "benchmarks.speed.galaxy_runs"]
    arguments = [inputs.cohort(inputs.full), str(inputs.folds), inputs.out("galaxy")]
    printed = subprocess.check_output([*script, *arguments], cwd=checkout, env=environment_of(checkout))
    return {name: _cost(run) for name, run in json.loads(printed).items()}


def _cost(run: dict[str, Any]) -> Cost:
    jobs = run["jobs"]
    return Cost(run["wall"], sum(job["cpu"] for job in jobs), max(job["gigabytes"] for job in jobs))
