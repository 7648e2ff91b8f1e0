"""Flexynesis on the folds that `evaluate` uses, one cached command-line run for each fold."""

import json
import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from deepautoglioma.cohort import OMICS
from deepautoglioma.evaluation.splits import make_splits, strata_of
from deepautoglioma.runtime import THREAD_VARIABLES, say

from benchmarks.accuracy.bench import EVENT, SURVIVAL, TIME, Bench, kind_of

TUNING_ROUNDS = 5
BARCODE_LENGTH = 12


def read_paired(data: Path) -> dict[str, pd.DataFrame]:
    """The tables that Flexynesis reads, with a row for each patient who has both omics."""
    folder = data / "tcga-glioma"
    tables = {omic: pd.read_csv(folder / f"{omic}.tsv.gz", sep="\t", index_col=0).T for omic in OMICS}
    tables["clin"] = pd.read_csv(folder / "clinical.tsv", sep="\t", index_col=0)
    for table in tables.values():
        table.index = table.index.str[:BARCODE_LENGTH].str.upper()
    paired = sorted(set.intersection(*(set(table.index) for table in tables.values())))
    return {name: table.loc[paired] for name, table in tables.items()}


def patients_by_role(clinical: pd.DataFrame, task: str, seed: int, folds: int, fold: int) -> dict:
    samples = clinical.rename(columns={task: "label", TIME: "time", EVENT: "event"})
    strata = strata_of(samples, samples.index.notna(), kind_of(task)).dropna()
    split = make_splits(strata.index.to_series(), strata, "cv", folds, 1, seed)[fold - 1]
    return {"train": list(strata.index[split.train]), "test": list(strata.index[split.test])}


def prepare_run(
    program: Path, tables: dict[str, pd.DataFrame], task: str, roles: dict, scratch: Path, threads: int
) -> list[str]:
    """Write the training and test files into `scratch`, and return the command that reads them."""
    survival = task == SURVIVAL
    target = (
        ["--surv_time_var", TIME, "--surv_event_var", EVENT] if survival else ["--target_variables", task]
    )
    for role, patients in roles.items():
        (folder := scratch / role).mkdir()
        tables["clin"].loc[patients, [TIME, EVENT] if survival else [task]].to_csv(folder / "clin.csv")
        for omic in OMICS:
            tables[omic].loc[patients].T.to_csv(folder / f"{omic}.csv")
    return [
        *(
            str(program),
            "--data_path",
            str(scratch),
            "--outdir",
            str(scratch),
            "--data_types",
            ",".join(OMICS),
        ),
        *("--model_class", "DirectPred", "--hpo_iter", str(TUNING_ROUNDS), *target),
        *("--threads", str(threads), "--device", "cpu", "--disable_marker_finding"),
    ]


def run_fold(program: Path, tables: dict[str, pd.DataFrame], task: str, roles: dict) -> dict:
    with TemporaryDirectory() as scratch:
        command = prepare_run(program, tables, task, roles, Path(scratch), threads=1)
        one_thread = os.environ | dict.fromkeys(THREAD_VARIABLES, "1")
        subprocess.run(command, cwd=scratch, env=one_thread, stdout=subprocess.DEVNULL, check=True)
        labels = pd.read_csv(Path(scratch, "job.predicted_labels.csv")).query("split == 'test'")
    return {**roles, "predictions": json.loads(labels.to_json(orient="records"))}


def run_missing(program: Path, bench: Bench, tasks: list[str]) -> None:
    """The first repeat of every task, fold by fold, so that an interrupted run covers them evenly."""
    tables = read_paired(bench.data)
    for fold in range(1, bench.folds + 1):
        for task in tasks:
            if (file := bench.peer_file(task, fold)).exists():
                continue
            roles = patients_by_role(tables["clin"], task, bench.seed, bench.folds, fold)
            outcome = run_fold(program, tables, task, roles)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(json.dumps(outcome))
            say(f"Flexynesis, {task}, fold {fold}")


def calls_of(run: dict, task: str) -> pd.DataFrame:
    """`sample`, and `subtype` or `risk`, from one cached run."""
    labels = pd.DataFrame(run["predictions"]).drop_duplicates("sample_id")
    call = "risk" if task == SURVIVAL else "subtype"
    return pd.DataFrame({"sample": labels["sample_id"], call: labels["predicted_label"]})
