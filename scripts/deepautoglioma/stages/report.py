"""Gather the results of other stages into one PDF."""

from argparse import Namespace
from pathlib import Path

from deepautoglioma.io.result_file import read_result
from deepautoglioma.pdf.report import write_report


def run(options: Namespace, out: Path) -> None:
    results, software = zip(*map(read_result, options.results), strict=True)
    versions = sorted({name for names in software for name in names}, key=str.lower)
    write_report(out / "report.pdf", options.title, results, versions)
