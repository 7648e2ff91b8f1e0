"""Score a ready model on samples that no fitted step has seen, the glioma reference included."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from deepautoglioma import read_tables
from deepautoglioma.cohort import Cohort
from deepautoglioma.evaluation.design import Design
from deepautoglioma.evaluation.records import records_of
from deepautoglioma.evaluation.scores import score_of
from deepautoglioma.evaluation.splits import Split
from deepautoglioma.model import Model
from deepautoglioma.runtime import in_threads

from benchmarks.accuracy.bench import read
from benchmarks.accuracy.foreign import sources_in, without_cohort
from dev.ready_models.training import WHO_2021
from dev.reference import FILES, Source, fit_reference

FOLDS = 5
CPGS_KEPT = 0.8
BOTH, RNA_SEQ, BETAS, ARRAY = "RNA-seq and betas", "RNA-seq", "27K and 450K betas", "expression array"
FEWER_BETAS = f"betas, {CPGS_KEPT:.0%} of the CpGs"
TCGA, UCSF, GLEIZE = "TCGA", "UCSF", "Gleize"
ANAPLASTIC = "anaplastic glioma"
WITH_SURVIVAL = ("Freije", "Nutt", "Ducray")
NOT_GLIOMA = {"pomeroy": "Pomeroy", "debont": "de Bont", "lambert": "Lambert"}
CLINICAL = {"c_index": [], "c_index_with_age": ["age"], "c_index_with_age_and_grade": ["age", "grade"]}
"""By score, the clinical columns that the model is given."""

Row = dict[str, Any]
"""The scores of one group of samples on one platform, as plain JSON."""


def held_out_scores(model: Model, cohort: Cohort, data: Path) -> list[Row]:
    """TCGA is cross-validated. Every other cohort is called with a reference that was fitted without it."""
    sources = sources_in(data)
    splits = Design(folds=FOLDS).splits(model, cohort)
    tables = list(in_threads(lambda split: pd.concat(_in_fold(model, cohort, sources, split)), splits))
    for name in (UCSF, GLEIZE, *WITH_SURVIVAL):
        tables.append(_gliomas(without_cohort(model, cohort, sources, name.lower()), name, data))
    for source in sources:
        if source.name in NOT_GLIOMA:
            given = read_tables(training=False, expression=data / FILES["expression"][source.name])
            records = _records(without_cohort(model, cohort, sources, source.name), given)
            kinds = records["sample"].map(source.kinds)
            tables.append(records.assign(cohort=NOT_GLIOMA[source.name], platform=ARRAY, kind=kinds))
    groups = pd.concat(tables).fillna({"kind": ""}).groupby(["cohort", "platform", "kind"], sort=False)
    return [
        {"cohort": name, "platform": platform, "kind": kind} | _scores(records, model)
        for (name, platform, kind), records in groups
    ]


def _in_fold(model: Model, cohort: Cohort, sources: list[Source], split: Split) -> Iterator[pd.DataFrame]:
    reference = fit_reference(sources, lambda _: cohort.samples.index[split.test])
    key = (split.repeat, split.fold)
    fitted = model.edit("controls", reference=reference).fit(cohort, split.train, key=key)
    expression, betas = cohort.omics["expression"], cohort.omics["methylation"]
    kept = np.random.default_rng(key).random(len(betas.features)) < CPGS_KEPT
    fewer = replace(betas, values=np.ascontiguousarray(betas.values[:, kept]), features=betas.features[kept])
    for platform, omics in {
        BOTH: cohort.omics,
        RNA_SEQ: {"expression": expression},
        BETAS: {"methylation": betas},
        FEWER_BETAS: {"methylation": fewer},
    }.items():
        rows = split.test[np.all([omic.present[split.test] for omic in omics.values()], axis=0)]
        records = _records(fitted, replace(cohort, omics=omics), rows)
        yield records.assign(cohort=TCGA, platform=platform, split="cv", fold=split.fold)


def _gliomas(model: Model, name: str, data: Path) -> pd.DataFrame:
    file = data / f"external/{name.lower()}-clinical.tsv"
    options = {"time": "survival", "event": "status", "time_unit": "months"} if name in WITH_SURVIVAL else {}
    given = read_tables(
        training=False, expression=data / FILES["expression"][name.lower()], clinical=file, **options
    )
    records = _records(model, given).assign(cohort=name, platform=RNA_SEQ if name == UCSF else ARRAY)
    if model.get("risk"):
        return records
    clinical = read(file).rename(columns=str.lower).set_index("sample").reindex(records["sample"])
    if name == UCSF:
        return records.assign(truth=clinical["molecular_class"].map(WHO_2021).to_numpy())
    if name == GLEIZE:
        return records.assign(truth=WHO_2021["IDHmut-codel"])
    # Histology is no truth, but it shows what is plausible. Ducray's table lacks four of its glioblastomas.
    is_glioblastoma = clinical["histology"].fillna("GBM") == "GBM"
    return records.assign(kind=np.where(is_glioblastoma, "glioblastoma", ANAPLASTIC))


def _records(model: Model, cohort: Cohort, rows: np.ndarray | None = None) -> pd.DataFrame:
    """Each sample's call and outcome, and its risk with each set of clinical columns that the cohort has."""
    clinical = cohort.clinical.rename(columns=str.lower).dropna(axis="columns", how="all")
    predictions = {
        score: model.predict(replace(cohort, clinical=clinical[columns]), rows)
        for score, columns in CLINICAL.items()
        if not columns or (model.get("risk") and set(columns) <= set(clinical))
    }
    alone = predictions["c_index"]
    risks = {score: prediction.table.get("risk") for score, prediction in predictions.items()}
    records = records_of(alone, cohort, rows)
    return records.assign(recognised=alone.recognised, split="external", repeat=1, fold=1, **risks)


def _scores(records: pd.DataFrame, model: Model) -> Row:
    records = records.dropna(axis="columns", how="all")
    calls = records[records["called"]]
    row: Row = {"samples": len(records), "recognised": int(records["recognised"].sum()), "called": len(calls)}
    if not model.get("risk"):
        row["calls"] = {name: int((calls["subtype"] == name).sum()) for name in WHO_2021.values()}
        if "truth" in records:
            row["right"] = int((calls["subtype"] == calls["truth"]).sum())
            row["mean_probability"] = round(float(calls["probability"].mean()), 4)
    elif "time" in records:
        for score in records.filter(CLINICAL):
            scored = records.assign(risk=records[score]).dropna(subset=["risk", "time", "event"])
            found = score_of(scored, "c_index").interval()
            row[score] = [round(float(value), 4) for value in (found.value, found.low, found.high)]
    return row
