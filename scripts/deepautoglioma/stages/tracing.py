"""Work out a result's origin from the files that its stage read and wrote."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from deepautoglioma.errors import InputError
from deepautoglioma.origin import Origin, lineage_of, table_digest
from deepautoglioma.source import Source
from deepautoglioma.stages.open_cohort import OpenCohort
from deepautoglioma.store.model_file import load_model
from deepautoglioma.store.result_file import read_result

TRACED_TABLES = ("genes.tsv", "folds.tsv", "predictions.tsv")
TABLE_OPTIONS = ("genes", "predictions")


def trace(options: Namespace, out: Path) -> Origin:
    """The origin of the result of a stage that has run.

    Parameters
    ----------
    options : Namespace
        The stage's options.
    out : Path
        The folder with the model and the tables that it wrote.

    Raises
    ------
    InputError
        If the stage was given a table of one run and the cohort of another.
    """
    given, written = vars(options), out / "model.zip"
    origin = Origin()
    if written.exists() or given.get("model"):
        model = load_model(written if written.exists() else options.model)
        origin = Origin(model.run, lineage_of(model))
        if given.get("grid") or given.get("merge"):
            origin.lineage, origin.refitted = lineage_of(load_model(options.model)), origin.lineage
            if origin.refitted == origin.lineage:
                origin.refitted = []
        if genes := given.get("genes"):
            origin.read = _of_table(genes, options.cohort).read
    elif table := next(filter(None, map(given.get, TABLE_OPTIONS)), None):
        origin = _of_table(table, given.get("cohort"))
    origin.wrote = {name: table_digest(out / name) for name in TRACED_TABLES if (out / name).exists()}
    return origin


def _of_table(table: Source, cohort: Source | None) -> Origin:
    """A table has the origin of the result that lies beside it, if that result wrote it."""
    origin = Origin(read=table_digest(table.path))
    beside = table.path.with_name("result.zip")
    with suppress(InputError):  # there is none in Galaxy, or beside a user's own table
        writer = read_result(beside)[0].origin
        if origin.read in writer.wrote.values():
            origin = Origin(writer.run, writer.lineage)
    if cohort and (run := OpenCohort.of(cohort).cohort.run):
        if origin.run not in ("", run):
            raise InputError(
                f"{table} and {cohort} come from different runs of prepare. Give the cohort that the table "
                "was made from."
            )
        origin.run = run
    return origin
