"""The benchmark's blocks. Each yields the lines of its table."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path

from deepautoglioma.cohort import OMICS
from deepautoglioma.runtime import slots

from benchmarks.accuracy import peer
from benchmarks.speed import galaxy
from benchmarks.speed.inputs import BASE, BY_WORKFLOW, EPIC, FULL, SMALL, Inputs, Size
from benchmarks.speed.measure import Cost, flags, measure, python, suite
from benchmarks.speed.table import number, peer_row, ratios, row, stage_table, workflow_row

TASK = "lgg_histology"
TRIES = 5
PRESETS = {"paper-lgg": "classification", "paper-gbm": "classification", "paper-prognosis": "prognosis"}
READ_CSV = "import sys, pandas; [pandas.read_csv(path, sep='\\t', index_col=0) for path in sys.argv[1:]]"
IMPORT_PREDICT = (  # with the command's own limits on threads
    "from deepautoglioma.runtime import limit_threads; limit_threads(); import deepautoglioma.stages.predict"
)


def cox(inputs: Inputs) -> Iterator[str]:
    from benchmarks import cox

    ours, r, lifelines = (Cost(tool["microseconds_per_feature"] * FULL.cpgs / 1e6) for tool in cox.measure())
    yield row(f"Cox screen, {cox.PATIENTS} patients, scaled to {FULL.cpgs:,} features", ours)
    yield peer_row("R, a loop over `coxph.fit`", r, ours, 20)
    yield peer_row("a loop over lifelines", lifelines, ours)


def prepare(inputs: Inputs) -> Iterator[str]:
    tables = inputs.tables(inputs.full)
    ours = suite("prepare", **tables, label="subtype", out=inputs.out("prepare"))
    yield row(f"`prepare`, {inputs.full}", ours)
    yield peer_row("`pandas.read_csv` alone", _read_with_pandas(inputs), ours, 1.5)


def tcga(inputs: Inputs) -> Iterator[str]:
    assert inputs.data and inputs.flexynesis
    tables = peer.read_paired(inputs.data)
    roles = peer.patients_by_role(tables["clin"], TASK, 0, 10, 1)
    (scratch := inputs.out("flexynesis")).mkdir(parents=True)
    command = peer.prepare_run(inputs.flexynesis, tables, TASK, roles, scratch, slots())
    new = {omic: scratch / "test" / f"{omic}.csv" for omic in OMICS}

    def one_model() -> Cost:
        out = inputs.out("tcga")
        training = suite("run", "classification", **inputs.tcga(), label=TASK, folds=0, out=out)
        return training + suite("predict", model=out / "model.zip", **new, out=inputs.out("tcga-predict"))

    theirs, ours = _best(lambda: measure("env", "--chdir", scratch, *command)), _best(one_model)
    yield row(f"One model of `{TASK}`: workflow and `predict`", ours)
    yield peer_row(f"Flexynesis, {peer.TUNING_ROUNDS} tuning rounds", theirs, ours)
    ours = suite(
        "run", "classification", **inputs.tcga(), label=TASK, folds=inputs.folds, out=inputs.out("tcga")
    )
    yield row(f"The workflow with {inputs.folds} folds", ours)
    yield peer_row(f"that Flexynesis run × {inputs.folds}", theirs.times(inputs.folds), ours, 6)


def presets(inputs: Inputs) -> Iterator[str]:
    for preset, kind in PRESETS.items():
        out = inputs.out(preset)
        options = inputs.workflow(kind, BASE) | {"preset": preset, "folds": inputs.folds, "out": out}
        share = 1 if kind == "prognosis" else inputs.epoch_share
        ours = python("-m", "benchmarks.speed.shortened", share, "run", kind, *flags(options))
        keras, training = _plain(out, inputs)["keras"], Cost(float(ours.last_line))
        yield row(f"`{preset}`, {BASE}, {share:.0%} of the epochs: the whole workflow", ours)
        yield peer_row("`keras.Model.fit` alone, scaled", keras, ours, 2)
        yield row("Its networks' training alone", training)
        yield peer_row("the same `keras.Model.fit`", keras, training, 2)


def workflows(inputs: Inputs) -> Iterator[str]:
    costs, reading = {}, _read_with_pandas(inputs)
    for kind in BY_WORKFLOW:
        ours = costs[kind] = _workflow(inputs, kind)
        yield workflow_row(f"`run {kind}`, {inputs.full}, {inputs.folds} folds", ours)
        plain = sum(_plain(inputs.work / "runs" / kind, inputs).values(), reading)
        yield peer_row("pandas, lifelines and `keras.Model.fit`, scaled", plain, ours)
    yield ""
    yield from stage_table(costs)


def stages(inputs: Inputs) -> Iterator[str]:
    yield row("`--help`", _best(lambda: suite("--help")))
    runs = {kind: inputs.work / "runs" / kind for kind in BY_WORKFLOW}
    for kind in [kind for kind, run in runs.items() if not (run / "report.pdf").exists()]:
        _workflow(inputs, kind)
    folder, run = inputs.cohort(inputs.full), runs["prognosis"]
    new = {omic: folder / f"new-{omic}.tsv" for omic in OMICS}
    one = {omic: _first_sample(path, inputs.work / f"one-{omic}.tsv") for omic, path in new.items()}
    imports = _best(lambda: python("-c", IMPORT_PREDICT))
    yield row("The imports of `predict`", imports)

    def alone(*command: object, **options: object) -> Cost:
        return suite(*command, **options, out=inputs.out("stage"))

    for kind, model in ((kind, run / "model.zip") for kind, run in runs.items()):
        ours = _best(lambda model=model: alone("predict", model=model, **one))
        added = ours.wall - imports.wall
        yield row(f"`predict`, {kind}, one sample", ours, f"imports + {number(added)} s", "+ 1 s", added <= 1)
        yield row(f"`predict`, {kind}, 30 samples, each explained", alone("predict", model=model, **new))
    cohort, made = run / "cohort.h5mu", run / "stages"
    icluster = alone("encode", method="icluster", cohort=cohort, model=made / "pair/model.zip")
    yield row("`encode --method icluster`", icluster)
    folds = made / "evaluate/folds.tsv"
    yield row("`covariates`", alone("covariates", predictions=folds, cohort=cohort, covariates="age,grade"))
    yield row("`drivers`", alone("drivers", cohort=cohort, model=run / "model.zip"))
    yield row(
        "`enrich`", alone("enrich", genes=made / "drivers/genes.tsv", gene_sets=folder / "gene-sets.gmt")
    )
    yield row("`report`", alone("report", "--results", *sorted(made.glob("*/result.zip"))))


def scale(inputs: Inputs) -> Iterator[str]:
    base = SMALL if inputs.small else BASE
    larger = base._replace(patients=10 * base.patients), Size(base.patients, 10 * base.genes, 10 * base.cpgs)
    for kind in BY_WORKFLOW:
        first, *others = (_unevaluated(inputs, kind, size) for size in (base, *larger))
        yield row(f"`run {kind} --folds 0`, {base}", first)
        for size, cost in zip(larger, others, strict=True):
            memory = (cost.gigabytes or 0) / (first.gigabytes or 1)
            ratio = f"{ratios(cost, first)}, {number(memory)}× memory"
            yield row(f"↳ {size}", cost, ratio, "at most 10×", max(cost.wall / first.wall, memory) <= 10)


def epic(inputs: Inputs) -> Iterator[str]:
    size, costs = SMALL if inputs.small else EPIC, {}
    for kind in BY_WORKFLOW:
        cost = costs[kind] = suite(
            "run", kind, **inputs.workflow(kind, size), folds=2, out=inputs.out("epic")
        )
        yield row(f"`run {kind} --folds 2`, {size}", cost, "", "under 24 GB", (cost.gigabytes or 0) < 24)
    yield ""
    yield from stage_table(costs)


BLOCKS = {
    "cox": (cox, "Cox screen"),
    "prepare": (prepare, "Reading the tables"),
    "tcga": (tcga, "The default model on TCGA gliomas"),
    "presets": (presets, "The papers' presets"),
    "workflows": (workflows, "Workflows at full size"),
    "stages": (stages, "Single commands at full size"),
    "galaxy": (galaxy.block, "Through Galaxy"),
    "scale": (scale, "Ten times the patients, or the features"),
    "epic": (epic, "EPIC v2"),
}


def _best(run: Callable[[], Cost]) -> Cost:
    return min((run() for _ in range(TRIES)), key=lambda cost: cost.wall)


def _workflow(inputs: Inputs, kind: str) -> Cost:
    return suite("run", kind, **inputs.workflow(kind, inputs.full), folds=inputs.folds, out=inputs.out(kind))


def _unevaluated(inputs: Inputs, kind: str, size: Size) -> Cost:
    return suite("run", kind, **inputs.workflow(kind, size), folds=0, out=inputs.out("scale"))


def _read_with_pandas(inputs: Inputs) -> Cost:
    return python("-c", READ_CSV, *(inputs.tables(inputs.full)[omic] for omic in OMICS))


def _plain(run: Path, inputs: Inputs) -> dict[str, Cost]:
    printed = python("-m", "benchmarks.speed.plain", run, inputs.folds).last_line
    return {tool: Cost(*seconds) for tool, seconds in json.loads(printed).items()}


def _first_sample(table: Path, copy: Path) -> Path:
    with table.open() as lines:
        copy.write_text("".join("\t".join(line.split("\t", 2)[:2]) + "\n" for line in lines))
    return copy
