"""Holding a Galaxy workflow's results equal to those of `deepautoglioma run`."""

import csv
from contextlib import contextmanager

import pytest

from dev.layout import PRODUCT_BIN
from dev.processes import running

FLAGS = {
    "Expression matrix": "--expression",
    "Methylation matrix": "--methylation",
    "Clinical table": "--clinical",
    "Subtype column": "--label",
    "Survival time column": "--time",
    "Survival event column": "--event",
    "Covariate columns": "--covariates",
    "CpG annotation": "--annotation",
    "Gene sets": "--gene-sets",
}
FILES = {
    "Samples used and left out": "samples.tsv",
    "Scores": "metrics.tsv",
    "Held-out predictions": "predictions.tsv",
    "Markers of each subtype": "stages/classify/markers.tsv",
    "Pathways in each ranking": "stages/enrich/pathways.tsv",
    "Enriched gene sets": "stages/enrich/enrichment.tsv",
}


def download_table(user, dataset):
    return parse_table(user.datasets.download_dataset(dataset))


def parse_table(content):
    rows = csv.DictReader(content.decode().splitlines(), delimiter="\t")
    return [{column: number_or_text(cell) for column, cell in row.items()} for row in rows]


def number_or_text(cell):
    try:
        return float(cell)
    except ValueError:
        return cell


@contextmanager
def run_alongside(workflow, form, folder, further_omics=()):
    """Run the command into `folder`/out while the block waits for Galaxy, which leaves a core idle."""
    options = [f"{FLAGS[label]}={answer}" for label, answer in form.items()]
    options += [f"--omic={name}={path}" for name, path in further_omics]
    log = folder / "run.log"
    with running(
        [PRODUCT_BIN / "deepautoglioma", "run", workflow, *options, "--out", folder / "out"], log
    ) as run:
        yield
        assert run.wait() == 0, log.read_text()


def assert_same_results(user, outputs, out):
    for label, file in FILES.items():
        # The jobs have other numbers of threads, which changes the order of sums.
        expected = [pytest.approx(row, abs=1e-3) for row in parse_table((out / file).read_bytes())]
        assert expected, label
        assert download_table(user, outputs[label]) == expected, label
