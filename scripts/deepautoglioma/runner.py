"""Running a stage, or a chain of them, so that the output appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from deepautoglioma.commands import STAGES, WORKFLOWS
from deepautoglioma.commands.values import resolve
from deepautoglioma.errors import InputError
from deepautoglioma.runtime import say


def run_stage(name: str, given: dict[str, Any], out: Path) -> None:
    """Run `stages.NAME.run(options, folder)` and write the result that it returns."""
    options = resolve(STAGES[name], given)
    with _all_or_nothing(out) as folder:
        result = import_module(f"deepautoglioma.stages.{name}").run(options, folder)
        if result is not None:
            from deepautoglioma.io.result_file import write_result

            write_result(result, folder)
            for line in result.headline or result.summary[:1]:
                say(line)


def run_workflow(name: str, given: dict[str, Any], out: Path) -> None:
    from deepautoglioma import workflows

    options = resolve(WORKFLOWS[name], given)
    with _all_or_nothing(out) as folder:
        getattr(workflows, name)(options, folder)
    say(f"Report: {out / 'report.pdf'}")


@contextmanager
def _all_or_nothing(out: Path) -> Iterator[Path]:
    created = not out.exists()
    try:
        out.mkdir(parents=True, exist_ok=True)
        scratch = TemporaryDirectory(dir=out, prefix=".unfinished-")
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}. Give --out a folder that you can write to.") from error
    try:
        with scratch as folder:
            yield Path(folder)
            _move_files(Path(folder), out)
    finally:
        if created and not any(out.iterdir()):
            out.rmdir()


def _move_files(folder: Path, out: Path) -> None:
    for file in [path for path in folder.rglob("*") if path.is_file()]:
        target = out / file.relative_to(folder)
        target.parent.mkdir(parents=True, exist_ok=True)
        file.replace(target)
