"""The benchmark's cohorts, and where its runs are kept."""

import shutil
from dataclasses import asdict, astuple, dataclass, field
from pathlib import Path

from deepautoglioma.simulate import simulate
from deepautoglioma.stages.simulate import write_patients

from benchmarks.accuracy.bench import EVENT, TIME
from benchmarks.speed.measure import suite


@dataclass(frozen=True)
class Size:
    patients: int
    genes: int
    cpgs: int

    @property
    def features(self) -> int:
        return self.genes + self.cpgs

    def __str__(self) -> str:
        return f"{self.patients:,} patients × {self.features:,} features"


FULL = Size(600, 20_531, 485_577)
EPIC = Size(2_000, 20_531, 937_000)
BASE = Size(200, 2_053, 48_557)
MANY = Size(20_000, 2_500, 2_500)
SMALL = Size(100, 1_000, 3_000)
SEED = 271
OUTCOMES = {"time": TIME, "event": EVENT}
BY_WORKFLOW = {"classification": {"label": "subtype"}, "prognosis": {"covariates": "age,grade"}}


def tables_in(folder: Path) -> dict[str, object]:
    return {name: folder / f"{name}.tsv" for name in ("expression", "methylation", "clinical")} | OUTCOMES


@dataclass(frozen=True)
class Inputs:
    work: Path
    small: bool
    epoch_share: float
    data: Path | None
    flexynesis: Path | None
    earlier: Path | None
    warm: set[Path] = field(default_factory=set)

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
        folder = self.work / "cohorts" / "x".join(map(str, astuple(size)))
        if not (folder / "methylation.tsv").exists():
            suite("simulate", **asdict(size), seed=SEED, out=folder)
        return folder

    def new_patients(self, size: Size) -> Path:
        """The folder of other patients with the disease of any cohort that has the same features."""
        if not (folder := self.work / "cohorts" / f"new-{size.patients}").exists():
            (unfinished := self.out("unfinished")).mkdir(parents=True)
            disease = simulate(genes=size.genes, cpgs=size.cpgs, seed=SEED)
            write_patients(disease.new_patients(size.patients), unfinished)
            unfinished.rename(folder)
        return folder

    def warm_up(self, checkout: Path) -> None:
        """Fill a checkout's caches of compiled code, which a user fills only once."""
        if checkout not in self.warm and not self.small:
            for kind in BY_WORKFLOW:
                suite(
                    "run",
                    kind,
                    **self.workflow(kind, SMALL),
                    folds=2,
                    out=self.out("warm"),
                    checkout=checkout,
                )
        self.warm.add(checkout)

    def workflow(self, kind: str, size: Size) -> dict[str, object]:
        """Every input that a workflow can use."""
        folder = self.cohort(size)
        references = {"annotation": folder / "annotation.tsv", "gene_sets": folder / "gene-sets.gmt"}
        return tables_in(folder) | references | BY_WORKFLOW[kind]

    def tcga(self) -> dict[str, object]:
        assert self.data
        return {
            "expression": self.data / "tcga-glioma/expression.tsv.gz",
            "methylation": self.data / "tcga-glioma/methylation.tsv.gz",
            "clinical": self.data / "tcga-glioma/clinical.tsv",
            "annotation": self.data / "annotation/hm450-probe-gene-region.tsv.gz",
            **OUTCOMES,
        }
