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

    def fit_folder(self, task: str, paper: bool) -> Path:
        return self.folder("paper-models" if paper else "default-models", task)

    def fitted(self, task: str, preset: str = "default") -> Path:
        """The folder of the whole workflow run on all patients, without evaluation."""
        out = self.fit_folder(task, preset != "default")
        if not out.exists():
            expression = (
                self.data / ("tcga-gbm" if task == ALL_GENES else "tcga-glioma") / "expression.tsv.gz"
            )
            outcome = {} if task == SURVIVAL else {"label": task.removesuffix("_all_genes")}
            suite(
                "run", kind_of(task), out=out, expression=expression, preset=preset, seed=self.seed, folds=0,
                methylation=self.data / "tcga-glioma/methylation.tsv.gz",
                clinical=self.data / "tcga-glioma/clinical.tsv",
                annotation=self.data / "annotation/hm450-probe-gene-region.tsv.gz",
                time=TIME, event=EVENT, **outcome,
            )  # fmt: skip
        return out

    def evaluate(self, task: str, preset: str, repeats: int, out: Path) -> None:
        fit = self.fitted(task, preset)
        covariates = {"covariates": "age,grade"} if task == SURVIVAL else {}
        suite(
            "evaluate", out=out, cohort=fit / "cohort.h5mu", model=fit / "model.zip",
            protocol="cv", folds=self.folds, repeats=repeats, **covariates,
        )  # fmt: skip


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
