"""The default models with more than two omics, with an omic of noise, and with clinical features."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from deepautoglioma.evaluation.metrics import scores_of
from deepautoglioma.evaluation.scores import fold_scores

from benchmarks.accuracy.bench import SURVIVAL, Bench, kind_of, read, suite

FURTHER = ("copy-number", "mutations", "protein")
NOISE_FEATURES = 2000
GROUPS = {"all": "IDH|", "IDH-wildtype": "IDHwt", "IDH-mutant": "IDHmut"}
"""Patterns that `molecular_class` begins with."""


def omics(bench: Bench, task: str, out: Path) -> None:
    further = [f"{name}={bench.data / 'tcga-more' / name}.tsv.gz" for name in FURTHER]
    _run(bench, task, out / "five", *further)
    if task == SURVIVAL:
        patients = read(bench.inputs(task)["clinical"]).iloc[:, 0]
        values = np.random.default_rng(bench.seed).standard_normal((NOISE_FEATURES, len(patients)))
        noise = pd.DataFrame(values, columns=patients).rename(index="noise{}".format).rename_axis("feature")
        noise.to_csv(out / "noise.tsv", sep="\t", float_format="%.3f")
        _run(bench, task, out / "noise", f"noise={out / 'noise.tsv'}")


def clinical(bench: Bench, task: str, out: Path) -> None:
    _run(bench, task, out / "run", clinical_features="age,grade", repeats=bench.repeats)


def omics_table(bench: Bench) -> Iterator[list[object]]:
    yield ["Task", "Trained on", "Given", "Patients", "Score (95% interval)"]
    for task, run, title in (
        (SURVIVAL, "five", "five omics"),
        (SURVIVAL, "noise", "two omics and noise"),
        ("molecular_class", "five", "five omics"),
    ):
        if not (folder := bench.folder("omics", task) / run).exists():
            continue
        metrics, calls = read(folder / "metrics.tsv"), read(folder / "predictions.tsv")
        patients, metric = calls.groupby("split")["sample"].nunique(), _metric(task)
        yield [task, title, "all of them", patients["cv"], _score(metrics, "cv", "pipeline", metric)]
        if run == "five":
            subset = _score(metrics, "cv-subset", "pipeline", metric)
            yield ["", "", "the subset that the others have", patients["cv-subset"], subset]
            for omic in ("expression", "methylation", *FURTHER):
                yield [
                    "",
                    "",
                    f"{omic} alone",
                    patients["cv"],
                    _score(metrics, "cv", f"given-only-{omic}", metric),
                ]


def clinical_table(bench: Bench) -> Iterator[list[object]]:
    yield ["Patients", "Expression and methylation", "With age and grade"]
    folders = bench.folder("defaults", SURVIVAL), bench.folder("clinical", SURVIVAL) / "run"
    if not all(folder.exists() for folder in folders):
        return
    known = read(bench.inputs(SURVIVAL)["clinical"])
    classes = known.set_index(known.columns[0])["molecular_class"]
    runs = [read(folder / "predictions.tsv").query("split == 'cv'") for folder in folders]
    for title, pattern in GROUPS.items():
        groups = [run[run["sample"].str[:12].map(classes).fillna("").str.match(pattern)] for run in runs]
        scores = (fold_scores(own.assign(draw=0, patient=own["sample"]), "c_index").mean() for own in groups)
        yield [f"{title}, {groups[0]['sample'].nunique()}", *(f"{score:.3f}" for score in scores)]


def _run(bench: Bench, task: str, out: Path, *further: str, **options: object) -> None:
    flags = [text for omic in further for text in ("--omic", omic)]
    design = {"folds": bench.folds, "annotation": bench.annotation}
    suite("run", kind_of(task), *flags, out=out, **bench.inputs(task), **design, **options)


def _metric(task: str) -> str:
    return "c_index" if task == SURVIVAL else "accuracy"


def _score(metrics: pd.DataFrame, split: str, model: str, metric: str) -> str:
    value, low, high = scores_of(metrics, split, model).loc[metric]
    return f"{value:.3f} ({low:.3f} to {high:.3f})"
