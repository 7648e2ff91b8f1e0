"""The benchmark's tasks, and the suite's runs on them. Each run is a folder in the cache."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from deepautoglioma.runtime import say

TIME, EVENT = "os_days", "os_event"
SURVIVAL = "survival"
ALL_GENES = "gbm_subtype_all_genes"
PANEL_TASKS = ("lgg_histology", "gbm_subtype", "molecular_class", SURVIVAL)
TASKS = (*PANEL_TASKS, ALL_GENES)
PRESETS = {"lgg_histology": "paper-lgg", ALL_GENES: "paper-gbm", SURVIVAL: "paper-prognosis"}
MODELS = "default-models"
BAD_INPUT = 2


@dataclass(frozen=True)
class Bench:
    data: Path
    cache: Path
    seed: int
    folds: int
    repeats: int

    def folder(self, block: str, task: str) -> Path:
        return self.cache / f"seed{self.seed}-{self.folds}x{self.repeats}" / block / task

    def peer_file(self, task: str, fold: int) -> Path:
        return self.cache / "flexynesis" / f"{task}-seed{self.seed}-fold{fold}of{self.folds}.json"

    @property
    def annotation(self) -> Path:
        return self.data / "annotation/hm450-probe-gene-region.tsv.gz"

    def inputs(self, task: str) -> dict[str, object]:
        """The options of prepare."""
        return {
            "expression": self.data
            / ("tcga-gbm" if task == ALL_GENES else "tcga-glioma")
            / "expression.tsv.gz",
            "methylation": self.data / "tcga-glioma/methylation.tsv.gz",
            "clinical": self.data / "tcga-glioma/clinical.tsv",
            "time": TIME,
            "event": EVENT,
            "seed": self.seed,
        } | ({} if task == SURVIVAL else {"label": task.removesuffix("_all_genes")})

    def fit(self, task: str, preset: str, out: Path) -> Path:
        """The whole workflow on all patients, without evaluation."""
        if not out.exists():
            suite(
                "run",
                kind_of(task),
                out=out,
                preset=preset,
                annotation=self.annotation,
                folds=0,
                **self.inputs(task),
            )
        return out

    def default_fit(self, task: str) -> Path:
        return self.fit(task, "default", self.folder(MODELS, task))

    def evaluate(self, task: str, fit: Path, repeats: int, out: Path) -> None:
        design = {"protocol": "cv", "folds": self.folds, "repeats": repeats}
        covariates = {"covariates": "age,grade"} if task == SURVIVAL else {}
        suite(
            "evaluate", out=out, cohort=fit / "cohort.h5mu", model=fit / "model.zip", **design, **covariates
        )


class RefusedError(Exception):
    """The suite ended with a message about its input."""


def suite(*command: str, **options: object) -> None:
    flags = [text for name, value in options.items() for text in (f"--{name.replace('_', '-')}", str(value))]
    say(f"deepautoglioma {' '.join(command)} -> {options['out']}")
    done = subprocess.run(
        [sys.executable, "-m", "deepautoglioma", *command, *flags], stderr=subprocess.PIPE, text=True
    )
    if done.returncode:
        raise (RefusedError if done.returncode == BAD_INPUT else RuntimeError)(done.stderr.strip())


def kind_of(task: str) -> str:
    return "prognosis" if task == SURVIVAL else "classification"


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, sep="\t")
