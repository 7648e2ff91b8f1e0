"""Gather the results of other stages into one PDF, and a short summary."""

from argparse import Namespace
from pathlib import Path

from deepautoglioma.errors import InputError
from deepautoglioma.origin import check_one_model
from deepautoglioma.pdf.report import write_report
from deepautoglioma.reporting.front_page import front_page
from deepautoglioma.reporting.summary_files import write_summary
from deepautoglioma.result import Result
from deepautoglioma.store.result_file import read_result

UNTRACED = (
    "The table that this section started from was not written by any stage in this report, so it may "
    "belong to another cohort or model."
)


def run(options: Namespace, out: Path) -> None:
    results, software = zip(*map(read_result, options.results), strict=True)
    named = [(f"{file} ({r.stage})", r) for file, r in zip(options.results, results, strict=True)]
    check_one_model([(name, result.origin) for name, result in named])
    _check_tables(named)
    versions = sorted({name for names in software for name in names}, key=str.lower)
    write_report(out / "report.pdf", options.title, results, versions)
    write_summary(out, front_page(results, options.title))


def _check_tables(named: list[tuple[str, Result]]) -> None:
    """Sections that started from a table, not a model, are matched to the stage that wrote it."""
    written = {digest for _, result in named for digest in result.origin.wrote.values()}
    evaluations = [name for name, result in named if "folds.tsv" in result.origin.wrote]
    has_model = any(result.origin.lineage for _, result in named)
    for name, result in named:
        origin = result.origin
        if not origin.read or origin.read in written:
            continue
        # Only evaluate's folds are compared with a cohort, which is what gives covariates a run.
        if result.stage == "covariates" and origin.run and not origin.lineage and evaluations:
            raise InputError(
                f"{name} did not start from the folds of {evaluations[0]}. Run covariates on that "
                "evaluation's calls in each fold, or leave one of them out."
            )
        if has_model:
            result.summary.insert(0, UNTRACED)
