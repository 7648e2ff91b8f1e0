"""The blocks that time other tools on the same work. Each yields its rows."""

import json
from collections.abc import Iterator

from deepautoglioma.runtime import slots

from benchmarks.accuracy import peer
from benchmarks.speed.inputs import BASE, FULL, SEED, SMALL, Inputs
from benchmarks.speed.measure import Cost, measure, python, suite, time_within
from benchmarks.speed.table import faster, longer

TASK = "lgg_histology"


def tcga(inputs: Inputs) -> Iterator[str]:
    assert inputs.data and inputs.flexynesis
    tables = peer.read_paired(inputs.data)
    roles = peer.patients_by_role(tables["clin"], TASK, SEED, 10, 1)
    (scratch := inputs.out("flexynesis")).mkdir(parents=True)
    command = peer.prepare_run(inputs.flexynesis, tables, TASK, roles, scratch, slots())
    # The first run also brings its libraries into the page cache.
    theirs = min((measure("env", "--chdir", scratch, *command) for _ in range(2)), key=lambda cost: cost.wall)
    options = inputs.tcga() | {"label": TASK, "folds": inputs.folds, "out": inputs.out("tcga")}
    work, runs = f"TCGA gliomas, `{TASK}`, {inputs.folds} folds", f"one Flexynesis run × {inputs.folds}"
    yield faster(work, suite("run", "classification", **options), runs, theirs.times(inputs.folds), 10)


def presets(inputs: Inputs) -> Iterator[str]:
    size = SMALL if inputs.small else BASE
    for preset, kind, share in (
        ("paper-lgg", "classification", inputs.epoch_share),
        ("paper-prognosis", "prognosis", 1),
    ):
        out = inputs.out("preset")
        options = inputs.workflow(kind, size) | {"preset": preset, "folds": inputs.folds, "out": out}
        _, ours = time_within("networks.training:train", "run", kind, epoch_share=share, **options)
        keras = json.loads(python("-m", "benchmarks.speed.keras_fit", out, inputs.folds).last_line)
        work = f"Training `{preset}`, {size}, {share:.0%} of the epochs"
        yield faster(
            work, ours, "`keras.Model.fit`", Cost(keras["seconds"]), 2 if preset == "paper-lgg" else None
        )
    products = "its products at the machine's full rate"
    yield longer("The same training", ours, products, Cost(keras["seconds_at_full_rate"]), 2)


def cox(inputs: Inputs) -> Iterator[str]:
    from benchmarks import cox

    ours, r = (Cost(tool["microseconds_per_feature"] * FULL.cpgs / 1e6) for tool in cox.measure())
    work = f"Cox screen, {cox.PATIENTS} patients, scaled to {FULL.cpgs:,} features"
    yield faster(work, ours, "R, a loop over `coxph.fit`", r, 20)
