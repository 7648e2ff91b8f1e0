"""The blocks that train and predict at full size. Each yields its rows."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from deepautoglioma.cohort import OMICS

from benchmarks.speed import earlier
from benchmarks.speed.inputs import BY_WORKFLOW, SEED, Inputs
from benchmarks.speed.measure import Cost, python, suite
from benchmarks.speed.table import alone, faster, longer
from dev.layout import ROOT

TRIES = 3
READ_CSV = "import sys, pandas; [pandas.read_csv(path, sep='\\t', index_col=0) for path in sys.argv[1:]]"


def command_line(inputs: Inputs) -> Iterator[str]:
    def before() -> dict[str, Cost]:
        return {kind: _workflow(inputs, kind, earlier.checkout(inputs), "earlier") for kind in BY_WORKFLOW}

    release, theirs = earlier.version(inputs), earlier.remembered(inputs, "command-line", before)
    for kind in BY_WORKFLOW:
        ours = _workflow(inputs, kind, ROOT, kind)
        yield faster(f"`run {kind}`", ours, release, theirs[kind], 2)
    yield faster("`prepare`, within it", ours.stage("prepare"), release, theirs[kind].stage("prepare"))


def in_python(inputs: Inputs) -> Iterator[str]:
    cost = python("-m", "benchmarks.speed.in_python", inputs.cohort(inputs.full), inputs.folds)
    yield alone("Classification in Python: `read_tables` and `cross_validate`", cost)


def predict(inputs: Inputs) -> Iterator[str]:
    def call(model: object, tables: dict[str, Path]) -> Cost:
        return suite("predict", model=model, **tables, out=inputs.out("predict"))

    suite("simulate", like="glioma-classes", seed=SEED, out=(one := inputs.out("one-sample")))
    tries = [call("glioma-classes", {omic: one / f"{omic}.tsv" for omic in OMICS}) for _ in range(TRIES)]
    yield alone("One sample, with the ready model `glioma-classes`", min(tries, key=lambda cost: cost.wall))

    if not (model := inputs.work / "runs/classification/model.zip").exists():
        _workflow(inputs, "classification", ROOT, "classification")
    size = replace(inputs.full, patients=20 if inputs.small else 1000)
    tables = {omic: inputs.new_patients(size) / f"{omic}.tsv" for omic in OMICS}
    ours, reading = call(model, tables), python("-c", READ_CSV, *tables.values())
    yield longer(f"{size}, with the report", ours, "`pandas.read_csv` alone", reading, 1.5)


def _workflow(inputs: Inputs, kind: str, checkout: Path, out: str) -> Cost:
    options = inputs.workflow(kind, inputs.full) | {"folds": inputs.folds, "out": inputs.out(out)}
    inputs.warm_up(checkout)
    return suite("run", kind, **options, checkout=checkout)
