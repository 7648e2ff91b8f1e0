"""Calling one stage and saving its result. Single stages and workflows both go through here."""

from argparse import Namespace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from deepautoglioma.runtime import say

if TYPE_CHECKING:
    from deepautoglioma.result import Result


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
