"""The pieces of the benchmark. Each fills its own folder, and is skipped if that exists."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.records import records_of
from deepautoglioma.evaluation.splits import Split
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.runtime import in_threads
from deepautoglioma.store.cohort_file import load_cohort
from deepautoglioma.store.model_file import load_model, save_model

from benchmarks.accuracy import explanations, more_inputs
from benchmarks.accuracy.bench import PRESETS, SURVIVAL, TASKS, Bench, RefusedError, suite
from benchmarks.accuracy.denoising import denoising
from benchmarks.accuracy.discovery import discovery
from benchmarks.accuracy.foreign import foreign, sources_in, without_cohort
from benchmarks.accuracy.harder import harder
from benchmarks.accuracy.merged import merged

EXTERNAL = {"molecular_class": ("gleize", "ducray"), SURVIVAL: ("freije", "nutt", "ducray")}
REFUSAL = "refused.txt"


def defaults(bench: Bench, task: str, out: Path) -> None:
    bench.evaluate(task, bench.default_fit(task), bench.repeats, out)


def presets(bench: Bench, task: str, out: Path) -> None:
    """On the first repeat's folds. If the strict selection is empty, that is recorded, and the preset is
    run again with every feature passing the Cox screen."""
    try:
        bench.evaluate(task, bench.fit(task, PRESETS[task], out / "fit"), 1, out)
    except RefusedError as refusal:
        if "Strict selection is empty" not in str(refusal):
            raise
        fit = out / "fit-without-cox"
        suite("prepare", out=fit, preset=PRESETS[task], **bench.inputs(task))
        settings = {"survival": {"alpha": 1}, "pair": {"annotation": bench.annotation}}
        for stage in ("differential", "survival", "pair", "encode", "classify"):
            suite(
                stage, out=fit, cohort=fit / "cohort.h5mu", model=fit / "model.zip", **settings.get(stage, {})
            )
        bench.evaluate(task, fit, 1, out)
        (out / REFUSAL).write_text(str(refusal))


def external(bench: Bench, task: str, out: Path) -> None:
    folder = bench.data / "external"
    fit = bench.default_fit(task)
    cohort, model = load_cohort(fit / "cohort.h5mu"), load_model(fit / "model.zip")
    out.mkdir(parents=True)
    for name in EXTERNAL[task]:
        save_model(without_cohort(model, cohort, sources_in(bench.data), name), out / f"{name}.zip")
        outcome = {"clinical": folder / f"{name}-clinical.tsv", "time": "survival", "event": "status"}
        suite(
            "predict", out=out / name, model=out / f"{name}.zip",
            expression=folder / f"{name}-expression.tsv.gz",
            **outcome | {"time_unit": "months"} if task == SURVIVAL else {},
        )  # fmt: skip


def robustness(bench: Bench, task: str, out: Path) -> None:
    """Each fold's model on its held-out patients, with parts of their data taken away or spoilt."""
    fit = bench.default_fit(task)
    cohort, model = load_cohort(fit / "cohort.h5mu"), load_model(fit / "model.zip")
    spoilt = dict(_spoilt(cohort, np.random.default_rng(bench.seed)))

    def run(split: Split) -> pd.DataFrame:
        fitted = model.recipe().fit(cohort, split.train, key=(split.repeat, split.fold))
        return pd.concat(
            records_of(fitted.predict(given, split.test).for_scoring(), given, split.test).assign(given=name)
            for name, given in spoilt.items()
        )

    records = pd.concat(in_threads(run, Design(folds=bench.folds).splits(model, cohort)))
    out.mkdir(parents=True)
    write_tsv(records, out / "records.tsv")


def _spoilt(cohort: Cohort, random: np.random.Generator) -> Iterator[tuple[str, Cohort]]:
    def with_values(change) -> Cohort:
        omics = {name: replace(omic, values=change(omic.values)) for name, omic in cohort.omics.items()}
        return replace(cohort, omics=omics)

    def keeping(share: float) -> Cohort:
        return with_values(lambda values: np.where(random.random(values.shape) < share, values, np.nan))

    yield "both omics", cohort
    for name, omic in cohort.omics.items():
        yield f"{name} alone", replace(cohort, omics={name: omic})
    yield "half the features", keeping(0.5)
    yield "2% of the features", keeping(0.02)
    yield (
        "permuted feature names",
        with_values(lambda values: values.take(random.permutation(values.shape[1]), 1)),
    )
    yield "noise", with_values(lambda values: random.random(values.shape, np.float32) * np.nanmax(values))


BLOCKS = {
    "defaults": (defaults, TASKS),
    "external": (external, tuple(EXTERNAL)),
    "robustness": (robustness, ("molecular_class",)),
    "foreign": (foreign, ("molecular_class", SURVIVAL)),
    "denoising": (denoising, ("molecular_class",)),
    "harder": (harder, ("molecular_class",)),
    "omics": (more_inputs.omics, ("molecular_class", SURVIVAL)),
    "clinical": (more_inputs.clinical, (SURVIVAL,)),
    "discovery": (discovery, ("molecular_class",)),
    "merged": (merged, ("molecular_class", SURVIVAL)),
    "explanations": (explanations.explanations, explanations.TASKS),
    "presets": (presets, tuple(PRESETS)),
}
