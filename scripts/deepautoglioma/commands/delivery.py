"""The commands that hand something to the user: calls, reports and example data."""

from dataclasses import replace

from deepautoglioma.commands.inputs import CLINICAL_FILES, OMIC_FILES
from deepautoglioma.commands.modelling import TIMES
from deepautoglioma.commands.option import MODEL, Command, Option
from deepautoglioma.ready import READY_MODELS

PREDICT = Command(
    "predict",
    "call new samples with a ready or a saved model; score them if their outcomes are given",
    (
        replace(MODEL, help=f"a model.zip, or a ready model: {' or '.join(READY_MODELS)}"),
        *OMIC_FILES,
        *CLINICAL_FILES,
        Option("threshold", "least probability for a call (default: the model's)", "float", low=0, high=1),
        TIMES,
        Option(
            "recalibrate",
            "learn the level of survival on these samples’ platform, and write model.zip",
            "yes-no",
        ),
    ),
)
REPORT = Command(
    "report",
    "gather the results of other stages into one PDF",
    (
        Option("results", "result.zip of each stage", "files", required=True),
        Option("title", "title of the report (default: the task, with its label or end point)"),
    ),
)
SIMULATE = Command(
    "simulate",
    "write a simulated cohort with known truth, to try the other commands on",
    (
        Option("patients", "number of patients (default: 120)", "int", 120, low=10, high=10_000),
        Option(
            "new_patients",
            "number of further patients to predict (default: 30)",
            "int",
            30,
            low=1,
            high=10_000,
        ),
        Option("genes", "number of genes (default: 300)", "int", 300, low=50, high=99_999),
        Option("cpgs", "number of CpGs (default: 450)", "int", 450, low=50, high=2_000_000),
        Option("subtypes", "number of subtypes (default: 3)", "int", 3, low=2, high=10),
        Option(
            "more_omics",
            "further omics to simulate (default: none)",
            "list",
            choices=("copy-number", "mutations", "mirna", "protein", "noise"),
        ),
        Option("like", "write one sample that this ready model calls, and no cohort", choices=READY_MODELS),
        Option("seed", "seed of the simulation (default: 0)", "int", 0, low=0),
    ),
)
