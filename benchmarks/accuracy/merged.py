"""Cohorts of several platforms, merged: with the correction for batch, and without it."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from deepautoglioma import Classify, Cluster, Encode, Model, Prepare, Survival, read_tables
from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation.design import Design
from deepautoglioma.io.text.tsv import write_tsv
from sklearn.metrics import adjusted_rand_score

from benchmarks.accuracy.bench import EVENT, SURVIVAL, TIME, Bench, read

CLASSES, CODELETED = "molecular_class", "IDHmut-codel"
DAYS_IN_MONTH = 365.25 / 12
GLEIZE_FOLDS = 5
BATCH = {"corrected": None, "uncorrected": "none"}


def merged(bench: Bench, task: str, out: Path) -> None:
    measure = _glioblastomas if task == SURVIVAL else _one_class
    rows = [(*row, name) for name, batch in BATCH.items() for row in measure(bench, batch)]
    out.mkdir(parents=True)
    write_tsv(pd.DataFrame(rows, columns=["measure", "value", "batches"]), out / "records.tsv")


def table(bench: Bench) -> Iterator[list[object]]:
    yield ["Merged cohorts", *map(str.title, BATCH)]
    for task in (SURVIVAL, CLASSES):
        if (folder := bench.folder("merged", task)).exists():
            wide = read(folder / "records.tsv").pivot_table("value", "measure", "batches", sort=False)
            for measure, row in wide.iterrows():
                yield [measure, *(f"{round(row[name], 3):g}" for name in BATCH)]


def _glioblastomas(bench: Bench, batch: str | None) -> Iterator[tuple[str, float]]:
    tables = {"tcga": _tcga(bench).query("study == 'GBM'")}
    for name in ("ducray", "freije"):
        own = _external(bench, name).query("Histology == 'GBM'")
        tables[name] = pd.DataFrame({TIME: own["survival"] * DAYS_IN_MONTH, EVENT: own["status"]})
    cohort = _cohort(bench, "tcga-gbm", tables, time=TIME, event=EVENT, batch=batch)
    for k in (0, 3):
        model = Model([Prepare(), Encode(), Survival(), Cluster(k=k)], seed=bench.seed)
        subtypes = model.fit_transform(cohort, recognise=False).subtypes
        yield (
            f"TCGA, Ducray and Freije glioblastomas: adjusted Rand index with cohort, k {k or 'chosen'}",
            adjusted_rand_score(cohort.clinical["cohort"], subtypes),
        )


def _one_class(bench: Bench, batch: str | None) -> Iterator[tuple[str, float]]:
    gleize = _external(bench, "gleize")[[]].assign(**{CLASSES: CODELETED})
    cohort = _cohort(
        bench, "tcga-glioma", {"tcga": _tcga(bench), "gleize": gleize}, label=CLASSES, batch=batch
    )
    model = Model([Prepare(), Encode(method="pca"), Classify(method="ridge")], seed=bench.seed)
    calls = pd.concat(
        model.recipe()
        .fit(cohort, split.train, (1, split.fold))
        .predict(cohort, split.test)
        .for_scoring()
        .table
        for split in Design(folds=GLEIZE_FOLDS).splits(model, cohort)
    )
    yield (
        f"TCGA and Gleize: of Gleize’s {len(gleize)}, held out as codeleted (ridge on principal axes)",
        calls.loc[calls["sample"].isin(gleize.index), "subtype"].eq(CODELETED).sum(),
    )
    ducray = read_tables(expression=bench.data / "external/ducray-expression.tsv.gz", training=False)
    yield (
        f"The same model: of Ducray’s {len(ducray)} glioblastomas, from arrays too, given as IDH-wildtype",
        model.fit(cohort).predict(ducray).table["subtype"].eq("IDHwt").sum(),
    )


def _cohort(bench: Bench, tcga: str, tables: dict[str, pd.DataFrame], **options: str | None) -> Cohort:
    arrays = [bench.data / f"external/{name}-expression.tsv.gz" for name in tables if name != "tcga"]
    clinical = pd.concat(own.assign(cohort=name) for name, own in tables.items()).rename_axis("sample")
    return read_tables(
        expression=[bench.data / tcga / "expression.tsv.gz", *arrays], clinical=clinical, **options
    )


def _tcga(bench: Bench) -> pd.DataFrame:
    return read(bench.data / "tcga-glioma/clinical.tsv").set_index("patient")


def _external(bench: Bench, name: str) -> pd.DataFrame:
    return read(bench.data / f"external/{name}-clinical.tsv").set_index("Sample")
