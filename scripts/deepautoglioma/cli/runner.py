"""Running a stage, or a chain of them, so that the output appears whole or not at all."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from deepautoglioma.cli.output_folder import OutputFolder
from deepautoglioma.commands import STAGES, WORKFLOWS
from deepautoglioma.commands.values import resolve
from deepautoglioma.runtime import say
from deepautoglioma.source import Source

if TYPE_CHECKING:
    from deepautoglioma.result import Result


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
    output = OutputFolder(out, name, [*keep, *_files_in(options)])
    with output.writing() as folder:
        result = execute(name, options, folder)
        # A chain may be run in one folder: the longer model holds every step of the one that it replaces.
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
    from deepautoglioma.cli import workflows

    options = resolve(WORKFLOWS[name], given)
    output = OutputFolder(out, name, [*keep, *_files_in(options)])
    with output.writing() as folder:
        # Now, rather than after the training.
        output.check([*workflows.MAIN_FILES, *output.written_under("stages")])
        getattr(workflows, name)(options, folder)
    with suppress(OSError):  # the results are saved, even if nobody reads the log any more
        say(f"Report: {out / 'report.pdf'}")


def execute(name: str, options: Namespace, folder: Path) -> "Result | None":
    """Call `stages.NAME.run(options, folder)`, and write the result that it returns with its origin.

    Parameters
    ----------
    name : str
        One of `STAGES`.
    options : Namespace
        Every option of the stage, converted.
    folder : Path
        An existing folder, which is written to directly.
    """
    result = import_module(f"deepautoglioma.stages.{name}").run(options, folder)
    if result is not None:
        from deepautoglioma.stages.tracing import trace
        from deepautoglioma.store.result_file import write_archived, write_files

        write_files(result, folder)
        result.origin = trace(options, folder)
        write_archived(result, folder)
        for line in result.headline or result.summary[:1]:
            say(line)
    return result


def _files_in(options: Namespace) -> Iterator[Source]:
    for value in vars(options).values():
        yield from (
            item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Source)
        )
