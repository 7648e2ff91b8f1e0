"""The benchmark's cohorts, and where its runs are kept."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from benchmarks.accuracy.bench import EVENT, TIME
from benchmarks.speed.measure import suite


class Size(NamedTuple):
    patients: int
    genes: int
    cpgs: int

    def __str__(self) -> str:
        return f"{self.patients:,} patients × {self.genes + self.cpgs:,} features"


FULL = Size(600, 20_531, 485_577)
EPIC = Size(2_000, 20_531, 937_000)
BASE = Size(300, 2_053, 48_557)
SMALL = Size(100, 1_000, 3_000)
OUTCOMES = {"time": TIME, "event": EVENT}
BY_WORKFLOW = {"classification": {"label": "subtype"}, "prognosis": {"covariates": "age,grade"}}


@dataclass(frozen=True)
class Inputs:
    work: Path
    small: bool
    epoch_share: float
    data: Path | None
    flexynesis: Path | None

    @property
    def full(self) -> Size:
        return SMALL if self.small else FULL

    @property
    def folds(self) -> int:
        return 2 if self.small else 10

    def out(self, name: str) -> Path:
        """An empty place for a run's output."""
        shutil.rmtree(out := self.work / "runs" / name, ignore_errors=True)
        return out

    def cohort(self, size: Size) -> Path:
        """The folder of a simulated cohort, written on first use."""
        folder = self.work / "cohorts" / "x".join(map(str, size))
        if not (folder / "methylation.tsv").exists():
            suite("simulate", **size._asdict(), out=folder)
        return folder

    def tables(self, size: Size) -> dict[str, object]:
        folder = self.cohort(size)
        return {name: folder / f"{name}.tsv" for name in ("expression", "methylation", "clinical")} | OUTCOMES

    def workflow(self, kind: str, size: Size) -> dict[str, object]:
        """Every input that a workflow can use."""
        folder = self.cohort(size)
        references = {"annotation": folder / "annotation.tsv", "gene_sets": folder / "gene-sets.gmt"}
        return self.tables(size) | references | BY_WORKFLOW[kind]

    def tcga(self) -> dict[str, object]:
        assert self.data
        return {
            "expression": self.data / "tcga-glioma/expression.tsv.gz",
            "methylation": self.data / "tcga-glioma/methylation.tsv.gz",
            "clinical": self.data / "tcga-glioma/clinical.tsv",
            "annotation": self.data / "annotation/hm450-probe-gene-region.tsv.gz",
            **OUTCOMES,
        }
