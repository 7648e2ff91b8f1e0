"""Running a stage, or a chain of them, so that the output appears whole or not at all."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from deepautoglioma.cli.execution import execute
from deepautoglioma.cli.output_folder import OutputFolder
from deepautoglioma.commands import STAGES, WORKFLOWS
from deepautoglioma.commands.values import resolve
from deepautoglioma.runtime import say
from deepautoglioma.source import Source


def run_stage(name: str, given: dict[str, Any], out: Path, keep: Sequence[Source] = ()) -> None:
    """Run one stage.

    Parameters
    ----------
    name : str
        One of `STAGES`.
    given : dict
        Its options, as text or as values.
    out : Path
        The folder for its files.
    keep : sequence of Source
        Files to guard as the inputs are, such as the config file.
    """
    options = resolve(STAGES[name], given)
    output = OutputFolder(out, name, [*keep, *_files_in(vars(options))])
    with output.writing() as folder:
        result = execute(name, options, folder)
        # Stages may share a folder: the new model may replace its input, since it holds all of its steps.
        if result and "model" in options and not result.origin.refitted:
            output.supersede("model.zip")


def run_workflow(name: str, given: dict[str, Any], out: Path, keep: Sequence[Source] = ()) -> None:
    """Run a chain of stages.

    Parameters
    ----------
    name : str
        One of `WORKFLOWS`.
    given, out, keep
        As for `run_stage`.
    """
    from deepautoglioma.cli import workflows  # loads NumPy, which --help must not

    options = resolve(WORKFLOWS[name], given)
    output = OutputFolder(out, name, [*keep, *_files_in(vars(options))])
    with output.writing() as folder:
        # Look for files that are in the way now, rather than after the training.
        output.check([*workflows.MAIN_FILES, *workflows.COPIED[name], *output.written_under("stages")])
        getattr(workflows, name)(options, folder)
    with suppress(OSError):  # the results are saved, even if nobody reads the log any more
        say(f"Report: {out / 'report.pdf'}")


def _files_in(value: Any) -> Iterator[Source]:
    if isinstance(value, Source):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _files_in(item)
