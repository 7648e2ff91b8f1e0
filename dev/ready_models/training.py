"""Train the ready models with the suite's own commands."""

from pathlib import Path

import pandas as pd
from deepautoglioma.cohort import Cohort
from deepautoglioma.io.text.tsv import write_tsv
from deepautoglioma.model import Model
from deepautoglioma.ready import READY_MODELS
from deepautoglioma.store.cohort_file import load_cohort
from deepautoglioma.store.model_file import load_model

from benchmarks.accuracy.bench import EVENT, TIME, suite

CLASSES, SURVIVAL = READY_MODELS
WHO_2021 = {
    "IDHwt": "IDH-wildtype",
    "IDHmut-non-codel": "Astrocytoma, IDH-mutant",
    "IDHmut-codel": "Oligodendroglioma, IDH-mutant and 1p/19q-codeleted",
}
LABEL = "WHO 2021 type"
SURVIVAL_COLUMNS = {TIME: "overall survival in days", EVENT: "vital status"}
"""The model's card prints these names."""
PENALTY = 1
"""The inner folds choose 3, which ranks TCGA's mix of all grades no better, and the high-grade tumours of
the array cohorts worse."""
OUTCOMES = {
    CLASSES: {"label": LABEL},
    SURVIVAL: {"time": SURVIVAL_COLUMNS[TIME], "event": SURVIVAL_COLUMNS[EVENT]},
}
STAGES: dict[str, dict[str, dict[str, object]]] = {
    CLASSES: {"encode": {}, "classify": {}},
    SURVIVAL: {
        "encode": {},
        "survival": {},
        "cluster": {"clinical_features": "age,grade", "penalty": PENALTY},
        "classify": {},
    },
}
"""The stages after prepare and pair, with their options. No screen is needed: all features fit the budget."""


def train(name: str, data: Path, work: Path) -> tuple[Model, Cohort]:
    """Fit one model on all of TCGA's gliomas, in an empty folder."""
    tcga, out = data / "tcga-glioma", work / name
    clinical = pd.read_csv(tcga / "clinical.tsv", sep="\t", dtype=str)
    clinical[LABEL] = clinical["molecular_class"].map(WHO_2021)
    clinical = clinical[["patient", LABEL, TIME, EVENT, "age", "grade"]].rename(columns=SURVIVAL_COLUMNS)
    write_tsv(clinical, work / "clinical.tsv")
    omics = {omic: tcga / f"{omic}.tsv.gz" for omic in ("expression", "methylation")}
    suite("prepare", out=out, clinical=work / "clinical.tsv", **omics, **OUTCOMES[name])
    naming_cpgs = {"pair": {"annotation": data / "annotation/hm450-probe-gene-region.tsv.gz"}}
    for stage, options in (naming_cpgs | STAGES[name]).items():
        suite(stage, out=out, cohort=out / "cohort.h5mu", model=out / "model.zip", **options)
    return load_model(out / "model.zip"), load_cohort(out / "cohort.h5mu")
